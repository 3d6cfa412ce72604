/* The files in a folder or an archive, as a list. Nothing is unpacked under its own name and no
 * link is followed, so no path in a submission can reach outside it. */
#ifndef CLASS_ENTRIES_H
#define CLASS_ENTRIES_H

#include "core/verdict/grader.h"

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
    guint64 upload;     /* Canvas's number for the upload that it came in, or 0 */
    gint64 modified;    /* the time of the file, or of the outermost archive that holds it */
};

#define GRADESCOPE_NAMES "submission_metadata.yml"

/* Marks a folder of results. It holds the choice of lessons, and the last finished run's scores. */
#define RECORD_FILE "class.json"

GPtrArray *entries_new(void);

/* Add a file, which takes path over. */
struct entry *entries_add(GPtrArray *entries, char *path);

/* Add a copy of entry under another path, which it takes over. */
struct entry *entries_add_as(GPtrArray *entries, const struct entry *entry, char *path);

/* All that is in a folder or an archive, in the order of the paths, but for folders of results.
 * codepage is that of a zip's names, or NULL for UTF-8. An archive that cannot be read to its end
 * is a failure, since people would be missing. */
GPtrArray *entries_list(const struct grader *grader, const char *from, const char *codepage,
                        GError **error);

/* Add the contents of each archive among entries. One that cannot be read becomes ENTRY_REFUSED. */
void entries_open_archives(const struct grader *grader, GPtrArray *entries);

/* The first `most` bytes of a file whose contents were kept. */
GBytes *entry_read(const struct entry *entry, size_t most, GError **error);

/* The last step of an entry's path. */
const char *entry_name(const struct entry *entry);

/* A name without its archive's ending; NULL if it is no archive's name. */
char *archive_stem(const char *name);

/* Whether some lesson's exercise has this name, in any letter case. */
bool is_exercise_name(const struct course *course, const char *name);

/* For archives.c. Add an entry for a path as it was stored, or for the clutter that holds it. */
struct entry *entries_add_stored(GPtrArray *entries, const char *within, const char *stored);

/* What one submission's archives, or a whole download, may still unpack to. */
struct allowance {
    gint64 bytes, files;
};

/* Add what an archive holds, under its own path. On failure, what could be read has been added. */
bool archive_list(const struct grader *grader, const struct entry *archive, const char *codepage,
                  struct allowance *allowance, GPtrArray *entries, GError **error);

#endif
