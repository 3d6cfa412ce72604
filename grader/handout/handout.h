/* The instructor's commands that write a course for someone else, and their parts. */
#ifndef HANDOUT_HANDOUT_H
#define HANDOUT_HANDOUT_H

#include "core/pack/bundle.h"
#include "core/pack/place.h"
#include "core/verdict/command.h"
#include "core/verdict/grader.h"

#define TEMPLATES "grader/handout/templates/"

/* The settings that only these commands take. */
extern struct handout_options {
    char *out, *assignment;
    gboolean decoding, new_seed;
} options;

int command_handout(struct grader *grader, const struct settings *settings);
int command_gradescope(struct grader *grader, const struct settings *settings);
int command_lesson(struct grader *grader, const struct settings *settings);

/* contents.c: add the files that contents.txt lists for these groups, which end with NULL. */
bool contents_add(GTree *bundle, const char *const *groups, const GPtrArray *lessons,
                  GError **error);

/* Fail unless the generated files of these lessons are what `make tables` would write. */
bool require_current_tables(struct grader *grader, const GPtrArray *lessons, GError **error);

/* text with each @name@ replaced by that member of values. A value is never searched in turn. */
char *template_fill(const char *text, const json_t *values);

/* Add a file of TEMPLATES, filled in, as path. */
bool template_add(GTree *bundle, const char *path, const char *template, const json_t *values,
                  GError **error);

/* pages.c: add the course file and the README of a handout that has these lessons. */
bool pages_add(GTree *bundle, const struct course *course, const GPtrArray *lessons,
               GError **error);

/* Take the comments out of the bundle's Markdown, and make plain text of links that leave it. */
void pages_tidy(GTree *bundle);

/* release.c: the manifest of a folder that may receive a handout, which is an empty object if it
 * has had none. NULL for any other folder. */
json_t *release_open(const char *folder, GError **error);

/* Add the stubs, and the exercises as that folder is to have them; see update/stubs.h. */
bool release_add_stubs(GTree *bundle, const char *folder, const GPtrArray *lessons, GError **error);

/* Give the folder, whose manifest is `before`, the bundle as its next release. */
bool release_write(const struct course *course, const char *folder, const json_t *before,
                   GTree *bundle, const GPtrArray *lessons, GError **error);

/* seed.c: see that the private seed is this term's, making it if nothing has gone out yet. Returns
 * the record of course/term.h as it is to be, with the "course" and "seed_mark" for a manifest;
 * NULL on failure. manifest is that of the folder about to be written, or NULL. */
json_t *term_begin(const struct course *course, const json_t *manifest, GError **error);
bool term_save(const json_t *record, GError **error);

#endif
