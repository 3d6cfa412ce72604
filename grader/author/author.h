/* The commands for whoever writes lessons, and their parts. */
#ifndef AUTHOR_AUTHOR_H
#define AUTHOR_AUTHOR_H

#include "core/edit/solution.h"
#include "core/run/solver.h"
#include "core/verdict/command.h"
#include "core/verdict/grader.h"

int command_tables(struct grader *grader, const struct settings *settings);
int command_current(struct grader *grader, const struct settings *settings);
int command_check(struct grader *grader, const struct settings *settings);
int command_mutants(struct grader *grader, const struct settings *settings);

/* tables.c: the text that each generated file of these lessons should have, by path. Nothing is
 * written. NULL on failure. */
json_t *tables_compute(struct grader *grader, const GPtrArray *lessons, GError **error);

/* Whether the file holds this text, line ends aside. */
bool tables_is_current(const char *path, const char *text);

/* check.c: fail if anything in the lesson's tree.c, hidden.json or equivalent.json is amiss, or a
 * list of names is never given or never used. figures holds the texts of the figures by name. */
bool lesson_files_check(const struct grader *grader, struct solver *solver,
                        const struct lesson *lesson, const struct suite *visible,
                        const json_t *figures, GError **error);

/* mutants.c: the checked list of a lesson's equivalent.json; empty if there is no such file. */
json_t *mutants_read_equivalent(const struct lesson *lesson, GError **error);

/* mistakes.c */
/* Add a line to notes for each mistake that an edit of a data set could hide, or make a twin of. */
void mistakes_note_data(const struct suite *suite, json_t *notes);

/* Run the mistakes and the right answers on the visible cases, and record in the suite what the
 * mistakes give and what the harness asks of its helpers. */
bool mistakes_record(struct solver *solver, const struct lesson *lesson, struct suite *suite,
                     GError **error);

/* figures.c: run a lesson's figures.c, adding to texts by name and to files by path. */
bool figures_make(const char *home, const struct lesson *lesson, json_t *texts, json_t *files,
                  GError **error);

/* Add a picture to files. One that was drawn from the same DOT is kept as it is, since versions of
 * Graphviz and fonts lay it out differently. */
bool figures_add_picture(json_t *files, const char *path, const char *dot, GError **error);

/* bars.c */
struct bars;
char *bars_svg(const struct bars *bars);

/* wording.c: a token as code with its spaces shown, any text as one line of plain prose, and a
 * count as "five" or "49,152". All are safe in Markdown. */
char *wording_token(const char *token);
char *wording_plain(const char *text);
char *wording_count(size_t count);

/* facts.c: the text of a data set's built-in figure, such as parcel:prompt. */
char *facts_text(const char *name, GError **error);

/* stale.c: fail, naming each line, if a lesson still says what has left a data set. Doubtful lines
 * are added to notes. Returns the new text of WORDS_FILE. */
#define WORDS_FILE "data/tables/words.json"
char *stale_check(const struct course *course, GString *notes, GError **error);

/* readme.c: the number, from 1, of the line of text that holds place. */
int readme_line(const char *text, const char *place);

/* A lesson's text with each figure brought up to date. */
char *readme_fill(const char *path, const char *text, const json_t *figures, const char *stub,
                  GError **error);

#endif
