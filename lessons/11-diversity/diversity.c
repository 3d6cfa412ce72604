/* Write your answers in exercises/11-diversity/diversity.c. */
#include "diversity.h"

/* How many different texts there are among `count` texts of `length` token ids, row after row.
 *
 * Two texts are the same only if they have the same id in every position. A text counts once,
 * however often and wherever it appears. count and length are at least 1, and ids may be large.
 * There are at most a few hundred texts, so it is fine to compare every pair.
 *
 * The texts {1, 2}, {2, 1}, {1, 2} give 2. */
size_t count_distinct(const size_t *texts, size_t count, size_t length)
{
    size_t distinct = 0;
    /* 1: count each different text once */
    ____;
    return distinct;
}

/* How many of the texts follow the grammar: every word is allowed in the position where it stands.
 *
 * allowed has one row of `vocab` entries for each of the `length` positions, and every id in texts
 * is below vocab. A text that appears twice counts twice.
 *
 * If position 0 allows only word 0, and position 1 words 1 and 2, then of {0, 2}, {1, 0} and
 * {0, 2}, two follow the grammar. */
size_t count_grammatical(const size_t *texts, size_t count, size_t length, const bool *allowed,
                         size_t vocab)
{
    size_t good = 0;
    /* 2: count the texts that have no word out of place */
    ____;
    return good;
}

/* How many different texts the grammar allows.
 *
 * allowed is as above; length and vocab are at least 1. A position may allow no word at all, and
 * then no text follows the grammar. The answer may need more than 32 bits, so work it out without
 * listing the texts.
 *
 * Three positions that allow 2, 1 and 4 words give 8. */
uint64_t count_sentences(const bool *allowed, size_t length, size_t vocab)
{
    uint64_t sentences = 1; /* before the first position there is one text: the empty one */
    /* 3: take in the positions, one at a time */
    ____;
    return sentences;
}
