/* The list of settings, with each one's place in nt_params. For this project's own programs. */
#ifndef NEXTOK_PARAMS_H
#define NEXTOK_PARAMS_H

#include "../support/settings.h"
#include "edits.h"

/* The memory behind the lists of a sampler's settings. */
typedef struct nt_lists {
    void *block;           /* to be freed; NULL if every list is empty */
    const nt_edit *biases; /* one for each token, in id order */
    size_t bias_count;
} nt_lists;

static inline bool nt_is_token(int32_t token, size_t vocab_size)
{
    return token >= 0 && (size_t)token < vocab_size;
}

static inline int32_t nt_last_token(const nt_phrase *sequence)
{
    return sequence->tokens[sequence->length - 1];
}

#pragma GCC visibility push(hidden)

extern const nt_setting nt_settings[NT_SETTING_ROWS];

/* value must fit the setting's type. A list is no number, and is left alone. */
void nt_setting_set(nt_params *params, const nt_setting *setting, double value);

/* The sequences of tokens that a setting holds, which for most is none. */
nt_phrases nt_setting_phrases(const nt_params *params, const nt_setting *setting);

/* Point params, which has been checked, at copies of its lists. DRY's breakers are put in the order
 * of their last tokens. */
nt_status nt_lists_copy(nt_params *params, nt_lists *lists);

#pragma GCC visibility pop
#endif
