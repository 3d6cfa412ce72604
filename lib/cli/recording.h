/* The parts of `nextok record`. Each fills in a recording, and one function makes its file. */
#ifndef NEXTOK_RECORDING_H
#define NEXTOK_RECORDING_H

#include "output.h"
#include "real_model.h"
#include <nextok/data.h>

/* Start it as {0}. It owns its texts, any of which may be NULL. */
typedef struct recording {
    nt_data_kind kind;
    real_model from; /* its info also describes the source of a saved reply */
    char *prompt, *credit;
    char *date;          /* NULL for today */
    nt_branch *branches; /* a tree's, or a distribution's tokens */
    size_t branch_count;
    nt_classification *items;
    size_t item_count;
    char *logits, *vocabulary; /* the files of a whole vocabulary, relative to the data set */
} recording;

/* Add a copy of a token, and return its index. NULL text is the end token. */
size_t add_branch(recording *made, size_t parent, const char *text, double logprob);

void free_recording(recording *made);

/* The data set's text, laid out for reading and editing. The caller frees it. */
char *recording_text(const settings *set, const recording *made);

/* Start asking the real model about --prompt. The caller frees the result. */
nt_model *begin_recording(const settings *set, recording *made);

/* A token's text for a data set, or NULL for the end token. */
const char *recorded_text(const nt_model *model, int32_t id);

/* Whether a data set can hold this token, which it cannot if it has no text, or a zero byte. */
bool is_recordable(const nt_model *model, int32_t id);

/* The places in a step of at most *count recordable candidates, likeliest first. Sets *count to how
 * many there are, which is at least 1. The caller frees them. */
size_t *likeliest(const nt_model *model, const nt_next *next, size_t *count);

void record_tree(const settings *set, bool is_path, recording *made);
void record_vocabulary(const settings *set, recording *made);
void record_classifications(const settings *set, recording *made);
void import_reply(const settings *set, bool is_path, recording *made);

#endif
