/* Write your answers in exercises/10-stopping/stopping.c. */
#include "stopping.h"

/* Write a reply, one token at a time, and return why it ended. stopping.h describes the engine.
 *
 * tokens holds `prompt` tokens, at least 1, and has room for `limit` more; limit may be 0. For each
 * new token, run the model once, on the prompt and everything picked so far. Store every pick in
 * tokens and count it in *written, the end token too. Show every pick but the end token.
 *
 * Stop as soon as the model picks the end token, show reports a stop string, or `limit` tokens have
 * been picked. The first two reasons win if they come on the last token allowed. Before returning,
 * flush the text that is held back, unless it is a stop string that ended the reply.
 *
 * If the model picks "Yes", "." and the end token, at limit 5: STOP_END_TOKEN, with 3 written. */
enum stop_reason generate_reply(const struct engine *engine, size_t *tokens, size_t prompt,
                                size_t limit, size_t *written)
{
    enum stop_reason reason = STOP_LENGTH; /* unless something else happens first */
    size_t picked = 0;

    /* 1: pick, store and show tokens until there is a reason to stop */
    ____;

    /* 2: is the reader still owed some text? */
    ____;

    *written = picked;
    return reason;
}

/* Where to cut text: the index at which the winning stop string begins, or the length of text if
 * none of them occurs in it.
 *
 * There are `count` stop strings, perhaps none, in any order. None is empty, but text may be. Of
 * all the matches, the one that ends first wins; of several that end together, the longest.
 * Compare bytes exactly. strlen, strstr and strncmp are all at hand.
 *
 * "abcde" is cut at 2 by {"bcde", "cd"}, at 1 by {"cd", "bcd"}, and at 5 by {"x"}. */
size_t find_stop(const char *text, const char *const *stops, size_t count)
{
    size_t cut = strlen(text);
    /* 3: move cut to the start of the winning match, if there is one */
    ____;
    return cut;
}

/* How many bytes at the end of text must wait, because they may yet grow into a stop string: the
 * length of the longest ending of text with which some stop string begins, or 0 if there is none.
 *
 * No whole stop string occurs in text. As above, count may be 0 and text may be empty, and a stop
 * string may be longer than text. Count bytes, and give UTF-8 no special treatment.
 *
 * With {"assistant"}, "pleas" holds back 2, "please" 0, and "assis" all 5. */
size_t held_back(const char *text, const char *const *stops, size_t count)
{
    size_t length = strlen(text);
    size_t held = 0;
    /* 4: find the longest ending that must wait */
    ____;
    return held;
}
