/* Write your answers in exercises/15-tokens/tokens.c. */
#include "tokens.h"

/* Find the pair of neighbouring ids that occurs most often in ids[0..n-1].
 *
 * Set pair[0] and pair[1] to its left and right id, and return how often it occurs. Every place at
 * which it starts counts, so {7, 7, 7} holds (7, 7) twice. BREAK is part of no pair, and the ids on
 * its two sides are not neighbours. Of equally common pairs, the one that first occurs earliest
 * wins. If there is no pair at all, set both to BREAK and return 0.
 *
 * n is from 0 to 4,000, and an id from 0 to 200,000. It is fine to take n * n steps.
 *
 * {5, 1, 2, BREAK, 1, 2} gives the pair (1, 2), and returns 2. */
size_t commonest_pair(const int *ids, size_t n, int *pair)
{
    ____;
}

/* Wherever `left` is followed by `right` in ids[0..n-1], put the one id `merged` for the two.
 *
 * Work in place, and return the new length; what lies beyond it does not matter. Where occurrences
 * overlap, the leftmost is merged. All else keeps its order, BREAK too. n may be 0. None of left,
 * right and merged is BREAK, and merged differs from the other two.
 *
 * Merging (7, 7) into 9 turns {7, 7, 7, 1, 7, 7} into {9, 7, 1, 9}, and returns 4. */
size_t merge_pair(int *ids, size_t n, int left, int right, int merged)
{
    ____;
}

/* Turn the n bytes of one piece into tokens. Write their ids, and return how many there are.
 *
 * A piece starts as one token for each byte. For as long as any two neighbours have a merge, the
 * merge of lowest rank is made next; where its pair overlaps itself, the leftmost goes first.
 * tokens.h describes the tokenizer. Look every id up there: a byte's id need not be its value, nor
 * a merge's 256 plus its rank. A merge always has a higher rank than those that made its halves.
 *
 * ids has room for n, which is from 0 to 4,000. The bytes do not end with a zero.
 *
 * With the merges a+n, b+an and an+a, in that order, "cabana" becomes c, a, ban, a. */
size_t encode_piece(const struct tokenizer *tokenizer, const unsigned char *bytes, size_t n,
                    int *ids)
{
    ____;
}

/* How many bytes at the end of bytes[0..n-1] are a UTF-8 character that is not yet complete?
 *
 * A byte's top bits alone say what it is. 110xxxxx, 1110xxxx and 11110xxx begin a character of 2, 3
 * and 4 bytes, and each of its other bytes is 10xxxxxx. The answer is 0 unless the text ends with
 * such a first byte and then fewer of the others than it needs, perhaps none.
 *
 * A model may write any bytes at all. What no further byte could complete is not held back: a
 * 10xxxxxx that belongs to no character, a 11111xxx, or a character that was broken off. n may be
 * 0.
 *
 * 41 E2 82 gives 2, and 41 E2 82 AC gives 0. So does E2 41. */
size_t unfinished_bytes(const unsigned char *bytes, size_t n)
{
    ____;
}
