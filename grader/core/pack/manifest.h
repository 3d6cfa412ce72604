/* The files in which a handout describes itself. make update reads those of later releases, so keys
 * that this version does not know are accepted. */
#ifndef CORE_PACK_MANIFEST_H
#define CORE_PACK_MANIFEST_H

#include "core/base/record.h"

#define MANIFEST ".handout.json"

/* A record. The first handouts had only lessons and files. */
struct manifest {
    char *generated;
    char *course;       /* the same in all handouts of one term */
    char *seed_mark;    /* tells one private seed from another, and gives neither away */
    int release;        /* grows whenever the files change */
    GPtrArray *lessons; /* their ids */
    GTree *files;       /* the hash of each, by path, as it was handed out */
    GTree *unfinished;  /* only while a release is being written: the hashes that files will get */
    bool partial;       /* it was read with "unfinished" */
    json_t *read;       /* the file that it was read from, whose unknown keys are kept; or NULL */
};

struct manifest *manifest_new(void);
struct manifest *manifest_parse(const char *text, const char *path, GError **error);
struct manifest *manifest_read(const char *path, GError **error);
char *manifest_format(const struct manifest *manifest);

/* A hash of all the paths and hashes in files. */
char *manifest_hash(const struct manifest *manifest);

/* Whether files lists this path with this hash, which may be NULL. */
bool manifest_has(const struct manifest *manifest, const char *path, const char *hash);

/* An exercise that is out in git never changes there, so that no pull can conflict with work on it.
 * Its later stubs arrive in the lesson's table, and this file lists the earlier ones. A handout has
 * the file only once such a stub has changed. */
#define EARLIER_STUBS ".earlier-stubs.json"

struct stub_history {
    char *exercise;
    GPtrArray *stubs; /* oldest first */
};
extern const struct schema stub_history_schema;

/* A list of struct stub_history, which is empty if there is no such file. NULL on failure. */
GPtrArray *stub_histories_read(const char *path, GError **error);
char *stub_histories_format(GPtrArray *histories);

/* The stub in a lesson's table, whatever else that holds; NULL on failure. */
char *table_parse_stub(const char *text, const char *path, GError **error);
char *table_read_stub(const char *path, GError **error);

/* Whether a path lies under exercises/, and the same path under lessons/ if it does. */
bool is_exercise_path(const char *path);
char *exercise_stub_path(const char *path);

#endif
