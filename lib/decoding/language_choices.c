/* One of a list of strings. The automaton is their trie, and a state is one of its nodes. */
#include "trie.h"

#include <nextok/constraint.h>
#include <stdlib.h>
#include <string.h>

static nt_move step(const void *context, uint64_t state, uint8_t byte)
{
    uint32_t child = nt_trie_child(context, (uint32_t)state, byte);
    return (nt_move){.kind = child ? NT_MOVE_GO : NT_MOVE_REFUSE, .state = child};
}

static bool is_final(const void *context, uint64_t state)
{
    const nt_trie *trie = context;
    return trie->nodes[state].id != NT_NO_ID;
}

static void release(void *context)
{
    nt_trie_close(context);
    free(context);
}

static nt_status index_choices(nt_trie *trie, const char *const *choices, size_t count)
{
    nt_trie_key *keys = calloc(count, sizeof *keys);
    nt_status status = keys ? NT_OK : NT_NO_MEMORY;
    for (size_t i = 0; i < count && status == NT_OK; i++) {
        size_t length = choices[i] ? strlen(choices[i]) : SIZE_MAX;
        keys[i] = (nt_trie_key){choices[i], (uint32_t)length, (int32_t)i};
        status = length < INT32_MAX ? NT_OK : NT_INVALID;
    }
    if (status == NT_OK)
        status = nt_trie_open(trie, keys, count, count);
    free(keys);
    return status;
}

nt_status nt_language_choices(const nt_vocabulary *vocabulary, const char *const *choices,
                              size_t count, nt_language **language)
{
    *language = NULL;
    if (!choices || count == 0 || count > INT32_MAX)
        return NT_INVALID;
    nt_trie *trie = calloc(1, sizeof *trie);
    if (!trie)
        return NT_NO_MEMORY;
    nt_status status = index_choices(trie, choices, count);
    if (status != NT_OK) {
        release(trie);
        return status;
    }
    /* Few states are prepared. A list often serves only one request, and after its first byte or
     * two so few choices are left that a mask is quick to work out.
     */
    nt_automaton automaton = {
        .step = step, .is_final = is_final, .context = trie, .release = release, .max_prepared = 2};
    return nt_language_new(vocabulary, &automaton, language);
}
