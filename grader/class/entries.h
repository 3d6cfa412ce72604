/* The files in a folder or an archive, as a list. Nothing is unpacked under its own name and no
 * link is followed, so no path in a submission can reach outside it. */
#ifndef CLASS_ENTRIES_H
#define CLASS_ENTRIES_H

#include "core/verdict/grader.h"
#include "core/verdict/work_file.h"

enum entry_kind {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_CLUTTER, /* a hidden file, or a whole folder such as .git, build or __MACOSX */
    ENTRY_REFUSED  /* a link, a damaged file or the like */
};

struct entry {
    enum entry_kind kind;
    char *path;         /* safe text, with / between its steps */
    char *disk;         /* where a file lies, if it is in no archive */
    GBytes *bytes;      /* of a file in an archive, if it may hold code or is an archive itself */
    const char *reason; /* why it is not graded, where that is known; never freed */
    bool hides_work;    /* clutter in which the work may lie, such as build/ with a C file in it */
    guint64 upload;     /* higher for a later upload, as in download_name.h; or 0 */
    gint64 modified;    /* the time of the file, or of the outermost archive that holds it */
};

#define GRADESCOPE_NAMES "submission_metadata.yml"

GPtrArray *entries_new(void);

/* Add a file, which takes path over. */
struct entry *entries_add(GPtrArray *entries, char *path);

/* Add a copy of entry under another path, which it takes over. */
struct entry *entries_add_as(GPtrArray *entries, const struct entry *entry, char *path);

/* The first `most` bytes of a file whose contents were kept. */
GBytes *entry_read(const struct entry *entry, size_t most, GError **error);

/* A name without its archive's ending; NULL if it is no archive's name. */
char *archive_stem(const char *name);

/* Whether some lesson's exercise has this name, in any letter case. */
bool is_exercise_name(const struct course *course, const char *name);

/* Whether a file directly in build/ may be a student's own: a C file or an archive. */
bool is_work_in_build(const char *path);

/* Add an entry for a path as it was stored, or for the clutter that holds it. */
struct entry *entries_add_stored(GPtrArray *entries, const char *within, const char *stored);

#endif
