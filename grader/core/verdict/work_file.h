/* The files that someone hands in: listing them, telling their kinds apart, and reading them. */
#ifndef CORE_VERDICT_WORK_FILE_H
#define CORE_VERDICT_WORK_FILE_H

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

/* Whether a path lies in a folder of that name, which ends in a slash, at any depth. */
bool locate_is_under(const char *path, const char *folder);

/* Whether a file's name holds the exercise's, as "My Top-P.pdf" holds that of top_p.c. */
bool locate_has_like_name(const struct lesson *lesson, const char *path);

/* Whether a file may hold code, so that it must be read before an exercise is chosen. */
bool locate_reads(const struct course *course, const char *path);

const char *locate_base_name(const char *path);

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

/* The regular files under a folder, as relative paths in byte order. Links, hidden folders and
 * build/ are passed over. NULL if a folder cannot be read, or past 100,000 entries. */
GPtrArray *locate_files(const char *folder, GError **error);

#endif
