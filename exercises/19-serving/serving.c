/* Write your answers in exercises/19-serving/serving.c. */
#include "serving.h"

/* Return the index in pool->slots of a table's token at `position`, which counts from 0. Return
 * NO_SLOT if the table has no token there. serving.h describes the structs: read it first.
 *
 * With blocks of 4 slots, a table of 6 tokens in the blocks {3, 0} has position 2 in slot 14. */
size_t slot_of(const struct pool *pool, const struct table *table, size_t position)
{
    ____;
}

/* Add a token to the end of a table, which may be empty, and return true.
 *
 * A block has room if this table's own tokens do not fill it. If the table has no block with room,
 * it gains one. If its last block has room but another table lists it too, that block must not be
 * written to: this table gives it up for a new one, with a copy of its own tokens from it. A new
 * block is always the free one with the lowest number. Keep refs, count and length true, and change
 * no other slot, except that the unused ones of a new block may hold anything. If a block is needed
 * and none is free, change nothing and return false.
 *
 * With blocks of 4 slots and refs {2, 0, 0, 2}, a table of 5 tokens in the blocks {3, 0} becomes
 * one of 6 in {3, 1}, and refs becomes {1, 1, 0, 2}. */
bool append_token(struct pool *pool, struct table *table, int token)
{
    ____;
}

/* Start a new request's table, which is empty, with as much of its prompt as is already cached.
 *
 * The prompt has `length` tokens, at least 1. Compare it with each of the n other tables, perhaps
 * none, from position 0 up to the first difference. Leave out the prompt's last token, since the
 * model must read that one to give logits. Choose the table with the longest match; on a tie, the
 * earliest. The new table gets just the matching tokens, by listing the blocks that hold them, even
 * a block of which it uses only a part. Keep refs, count and length true, and change no slot. If
 * nothing matches, the table stays empty.
 *
 * With blocks of 4 slots, if {1, 2, 3, 4, 5, 6} is cached in the blocks {3, 0}, then the prompt
 * {1, 2, 3, 4, 5, 9, 9} gets a table of 5 tokens in {3, 0}. */
void share_prefix(struct pool *pool, const struct table *others, size_t n, const int *prompt,
                  size_t length, struct table *table)
{
    ____;
}

/* Cut a table down to its first `keep` tokens, and return how many blocks that makes free.
 *
 * The table gives up each block in which it then has no token. Keep refs, count and length true,
 * and change no slot. A table with no more than `keep` tokens stays as it is. A keep of 0 ends a
 * request, and a larger one takes back a rejected draft, as in lesson 13.
 *
 * With blocks of 4 slots and refs {1, 1, 0, 2}, cutting a table of 6 tokens in the blocks {3, 1}
 * down to 0 leaves refs {1, 0, 0, 1}, and gives 1. */
size_t truncate_table(struct pool *pool, struct table *table, size_t keep)
{
    ____;
}

/* Plan one run of the model: set grants[r] to how many of request r's pending tokens it will read.
 *
 * The n requests are in order of arrival. Those with exactly 1 token pending take their turns
 * first, in that order, and then all the others do. In its turn a request gets as many of its
 * pending tokens as it can, perhaps 0, within what the earlier turns have left of two things:
 *   - budget, the most tokens in the whole run;
 *   - free_blocks, of block_size slots each. A request uses up as many as append_token would take
 *     for the tokens that it gets, copy included. Go by `shared` as it is given, even if another
 *     request's copy would end the sharing.
 * A request that gets nothing uses up nothing, and the later ones still have their turns. Set every
 * grant, even for a request with 0 pending.
 *
 * With a budget of 8, 2 free blocks of 4 slots, and unshared requests of (cached, pending) =
 * (0, 10), (4, 1) and (6, 1), the grants are {4, 1, 1}. */
void plan_step(const struct request *requests, size_t n, size_t budget, size_t free_blocks,
               size_t block_size, size_t *grants)
{
    ____;
}
