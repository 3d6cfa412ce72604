/* Finding an exercise among someone's files, by what they define. docs/class.md states the rule. */
#ifndef CORE_VERDICT_LOCATE_H
#define CORE_VERDICT_LOCATE_H

#include "core/course/course.h"

enum file_form {
    FORM_OTHER,    /* holds no code */
    FORM_SOURCE,   /* plain text that could be compiled, whatever its name */
    FORM_BACKUP,   /* an editor's copy, or that of `make reset` */
    FORM_WRAPPED,  /* may hold code that cannot be compiled as it is: a header, HTML or the like */
    FORM_DOCUMENT, /* may show code, and cannot be searched: a PDF or the like */
    FORM_PICTURE
};

/* A file's form, by its name. */
enum file_form locate_form(const char *path);

/* Whether a path lies in a copy of one of the course's own folders, such as lessons/. */
bool locate_is_material(const char *path);

/* Whether the choice depends on what a file holds. */
bool locate_reads(const struct course *course, const char *path);

struct work_file {
    char *path;    /* from the top of the submission */
    GBytes *bytes; /* NULL if it was not read */
    bool is_text;
    char *code; /* see outline_code; "" if it is no text */
    enum file_form form;
    guint64 upload;     /* higher for a later upload; 0 where that is unknown */
    const char *reason; /* why it was last passed over, if it was; never freed */
};

GPtrArray *work_files_new(void);

/* Add a file, which takes bytes over. */
struct work_file *work_files_add(GPtrArray *files, const char *path, GBytes *bytes);

/* The files at some paths under top, with the first `most` bytes of those that matter. */
GPtrArray *work_files_read(const struct course *course, const char *top, const GPtrArray *paths,
                           size_t most);

typedef struct location {
    struct work_file *file; /* the one to grade; NULL if there is none, or no telling which */
    bool renamed;           /* it does not have the exercise's name */
    /* Different work that was passed over. With it, a score is not final. */
    GPtrArray *rivals;
    bool rivals_are_copies; /* they all have the file's name, while it is in the usual place */
    char *note;             /* tells of the rivals, or else of the renaming; NULL with neither */
    char *absence;          /* why there is no file */
} Location;

/* Choose a lesson's exercise. stub is the text of its stub, or NULL to have that read if needed. */
struct location *locate_exercise(const struct course *course, const struct lesson *lesson,
                                 const char *stub, const GPtrArray *files);
void location_free(struct location *location);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Location, location_free)

/* Whether a change to a file could change a lesson's location. */
bool locate_concerns(const struct course *course, const struct lesson *lesson,
                     const struct work_file *file);

/* The regular files under a folder, as relative paths in byte order. Links, hidden folders and
 * build/ are passed over. NULL if a folder cannot be read, or past 100,000 entries. */
GPtrArray *locate_files(const char *folder, GError **error);

#endif
