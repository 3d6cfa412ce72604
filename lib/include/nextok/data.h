/* Data sets: one JSON file each, described in docs/data.md. Needs jansson. */
#ifndef NEXTOK_DATA_H
#define NEXTOK_DATA_H

#include <nextok/grammar.h>
#include <nextok/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nt_data_kind {
    NT_DATA_DISTRIBUTION,
    NT_DATA_TREE,
    NT_DATA_GRAMMAR,
    NT_DATA_CLASSIFICATIONS
} nt_data_kind;

/* As a file spells it, such as "tree". */
const char *nt_data_kind_name(nt_data_kind kind);

/* One next-token distribution, in the file's order. */
typedef struct nt_distribution {
    size_t n;
    const double *logits;      /* finite or -infinity, and at least one finite */
    const char *const *labels; /* an unnamed token has its place from 1, such as "#7" */
    bool is_logprobs;          /* the logits are logs of shares of the whole vocabulary */
    double covered;            /* then the sum of those shares; otherwise 1 */
} nt_distribution;

typedef struct nt_classification {
    const char *text;   /* the message */
    const char *label;  /* the right class */
    const char *answer; /* the class that the model gave */
    double logprob;     /* of that answer */
    bool correct;
} nt_classification;

/* A figure that must keep holding, as the text that a lesson prints. */
typedef struct nt_pin {
    const char *name, *text;
} nt_pin;

/* Read-only. Texts that the file leaves out are "", and the parts of other kinds are empty. */
typedef struct nt_data {
    nt_data_kind kind;
    const char *path;
    const char *origin; /* "recorded", "published", "fitted" or "invented" */
    const char *credit, *note, *model, *server, *date, *prompt;
    const char *separator; /* " " if the tokens are whole words; see nt_model_separator */
    size_t vocab_size;     /* of the model that it came from, or 0 if not stated */

    nt_distribution distribution;
    size_t branch_count; /* a tree, each branch before its children and siblings in file order */
    const nt_branch *branches;
    nt_grammar grammar;
    size_t classification_count;
    const nt_classification *classifications;

    size_t pin_count;
    const nt_pin *pins;
} nt_data;

/* Read dir/name.json. Returns NT_IO or NT_BAD_DATA with the file, the place and the cause. */
nt_status nt_data_load(const char *dir, const char *name, nt_data **data, nt_error *error);
nt_status nt_data_load_file(const char *path, nt_data **data, nt_error *error);
void nt_data_free(nt_data *data);

/* The text pinned under name, or NULL. */
const char *nt_data_pinned(const nt_data *data, const char *name);

/* Make the token-tree model of a tree. It does not refer to data afterwards. */
nt_status nt_data_tree_model(const nt_data *data, nt_model **model, nt_error *error);

/* Read a NumPy file that holds one row of float16, float32 or float64. The caller frees *values. */
nt_status nt_npy_read(const char *path, double **values, size_t *n, nt_error *error);

#define NT_DATA_MAX_BYTES (64 * 1024 * 1024)

#ifdef __cplusplus
}
#endif
#endif
