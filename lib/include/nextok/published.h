/* Where a model's files are. "Weights" are given as the name of a published model, which `make
 * model` fetches once for all of a user's checkouts, or as a folder with the publisher's files.
 * Nothing here uses the network. */
#ifndef NEXTOK_PUBLISHED_H
#define NEXTOK_PUBLISHED_H

#include <nextok/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nt_published_file {
    const char *name;
    uint64_t size;
    const char *sha256;
} nt_published_file;

typedef struct nt_published {
    const char *name;                  /* such as "smollm2-135m" */
    const char *repository, *revision; /* on huggingface.co */
    const nt_published_file *files;
    size_t file_count;
} nt_published;

/* The model with this name or repository, in either case, or NULL. NULL or "" is the default. */
const nt_published *nt_published_named(const char *name);

/* The same, or NT_INVALID with a message that lists the names. */
nt_status nt_published_find(const char *name, const nt_published **model, nt_error *error);

/* The size of its files together, in MB, rounded. */
unsigned nt_published_megabytes(const nt_published *model);

/* Where it is kept: under $NEXTOK_MODELS, or else nextok/models in $XDG_CACHE_HOME or ~/.cache.
 * The caller frees *folder. */
nt_status nt_published_folder(const nt_published *model, char **folder, nt_error *error);

/* Whether all of its files are there, at their full sizes. */
bool nt_published_is_here(const nt_published *model);

/* The folder of a name or of a path; the caller frees it. For a model that has not been fetched,
 * returns NT_IO, and the message gives its size and what to type. */
nt_status nt_weights_folder(const char *weights, char **folder, nt_error *error);

#ifdef __cplusplus
}
#endif
#endif
