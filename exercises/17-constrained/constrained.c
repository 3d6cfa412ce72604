/* Write your answers in exercises/17-constrained/constrained.c. */
#include "constrained.h"

/* The examples use the lesson's automaton for lists such as [x,x]. The tests write it as its
 * arrows, "0[1 1x2 1]4 2,3 2]4 3x2", where 0[1 leads from state 0 to state 1 on the byte [. Only
 * state 4 is accepting. constrained.h describes the structs. */

/* The state that the automaton is in after a token, or DEAD if any of its bytes is refused.
 *
 * state is where the text before the token has led, and may itself be DEAD, from which nothing
 * leads back. An empty token changes nothing. The new state need not be accepting.
 *
 * From state 1, the token "x," gives 3, and "x,]" gives DEAD. */
int state_after(const struct state *automaton, int state, struct token token)
{
    ____;
}

/* Set keep[i] to whether token i may come next, for all n tokens. Return how many may.
 *
 * state is not DEAD, and end is below n. A token may come next if the automaton refuses none of its
 * bytes. There are two exceptions. The end token, whose id is `end`, may come just when state is
 * accepting: its bytes, if it has any, are only a name. Any other token that is empty may never
 * come.
 *
 * In state 2, the tokens {"x", ",x", ",]", "]", "<end>"} give {false, true, false, true, false}. */
size_t token_mask(const struct state *automaton, int state, const struct token *tokens, size_t n,
                  size_t end, bool *keep)
{
    ____;
}

/* Fill keep exactly as token_mask does, but from a trie. Return how many nodes had to be tried.
 *
 * The trie has `nodes` nodes, at least the root; you need that number only to size an array. It
 * holds all n tokens but the end token and the empty ones, and no two of them have the same bytes.
 * To try a node is to ask the automaton about its byte. The root is never tried, and its children
 * always are. Any other node is tried just when its parent was tried and not refused. A node counts
 * as tried whatever the answer is.
 *
 * In state 2, with the tokens {"x", "x,", ",x", ",]", "<end>"}, the nodes that spell "x", ",", ",x"
 * and ",]" are tried, and "x," is not. So this returns 4, and keeps only ",x". */
size_t trie_mask(const struct state *automaton, int state, const struct trie_node *trie,
                 size_t nodes, size_t n, size_t end, bool *keep)
{
    ____;
}

/* Set distance[s] to the fewest bytes that lead from state s to any accepting state.
 *
 * The automaton has `states` states, from 1 to a few hundred, numbered in no special order. An
 * accepting state has distance 0. A state from which no accepting one can be reached has NONE.
 *
 * The automaton for lists gives {2, 1, 1, 2, 0}. */
void bytes_to_finish(const struct state *automaton, size_t states, int *distance)
{
    ____;
}
