/* One text in a language. To roll back, a constraint keeps a second position that trails the text
 * by up to max_rollback tokens, and runs the tokens that stay from there. Where it can, it starts
 * instead from where the last rollback ended, so that a draft costs the same however long the text
 * is. */
#include "language.h"

#include <stdlib.h>
#include <string.h>

typedef struct progress {
    nt_position position;
    bool has_ended;
} progress;

struct nt_constraint {
    const nt_language *language;
    nt_scratch *scratch;
    progress now, trailing, resumed;
    size_t resumed_at; /* how many recent tokens come before `resumed`; 0 if it is of no use */
    int32_t *recent;   /* a ring of the tokens between the two */
    size_t max_rollback, oldest, recent_count;
};

nt_status nt_constraint_new(const nt_language *language, size_t max_rollback,
                            nt_constraint **constraint)
{
    *constraint = NULL;
    if (!language || max_rollback > INT32_MAX)
        return NT_INVALID;
    nt_constraint *made = calloc(1, sizeof *made);
    if (!made)
        return NT_NO_MEMORY;
    size_t depth = language->automaton.max_depth;
    made->language = language;
    made->max_rollback = max_rollback;
    made->scratch = nt_scratch_new(language);
    made->now.position.stack = calloc(depth + 1, sizeof(uint64_t));
    made->trailing.position.stack = calloc(max_rollback ? depth + 1 : 1, sizeof(uint64_t));
    made->resumed.position.stack = calloc(max_rollback ? depth + 1 : 1, sizeof(uint64_t));
    made->recent = calloc(max_rollback + 1, sizeof *made->recent);
    if (!made->scratch || !made->now.position.stack || !made->trailing.position.stack ||
        !made->resumed.position.stack || !made->recent) {
        nt_constraint_free(made);
        return NT_NO_MEMORY;
    }
    *constraint = made;
    return NT_OK;
}

void nt_constraint_free(nt_constraint *constraint)
{
    if (!constraint)
        return;
    free(constraint->recent);
    free(constraint->resumed.position.stack);
    free(constraint->trailing.position.stack);
    free(constraint->now.position.stack);
    free(constraint->scratch);
    free(constraint);
}

static void copy_progress(progress *to, const progress *from)
{
    uint64_t *stack = to->position.stack;
    memcpy(stack, from->position.stack, from->position.depth * sizeof *stack);
    *to = *from;
    to->position.stack = stack;
}

static void jump_to(nt_constraint *constraint, const progress *text)
{
    copy_progress(&constraint->now, text);
    constraint->scratch->is_current = false;
}

/* The token that is i after the oldest. */
static int32_t *recent_token(const nt_constraint *constraint, size_t i)
{
    return constraint->recent + (constraint->oldest + i) % (constraint->max_rollback + 1);
}

nt_status nt_constraint_copy(nt_constraint *to, const nt_constraint *from)
{
    if (to->language != from->language || to->max_rollback != from->max_rollback)
        return NT_INVALID;
    if (to == from)
        return NT_OK;
    jump_to(to, &from->now);
    copy_progress(&to->trailing, &from->trailing);
    copy_progress(&to->resumed, &from->resumed);
    to->resumed_at = from->resumed_at;
    to->recent_count = from->recent_count;
    for (size_t i = 0; i < from->recent_count; i++)
        *recent_token(to, i) = *recent_token(from, i);
    return NT_OK;
}

nt_status nt_constraint_clone(const nt_constraint *constraint, nt_constraint **clone)
{
    nt_status status = nt_constraint_new(constraint->language, constraint->max_rollback, clone);
    return status == NT_OK ? nt_constraint_copy(*clone, constraint) : status;
}

void nt_constraint_reset(nt_constraint *constraint)
{
    constraint->trailing = (progress){.position.stack = constraint->trailing.position.stack};
    jump_to(constraint, &constraint->trailing);
    constraint->recent_count = constraint->resumed_at = 0;
}

static bool is_complete(const nt_language *language, const nt_position *position)
{
    return position->depth == 0 &&
           language->automaton.is_final(language->automaton.context, position->state);
}

bool nt_constraint_is_complete(const nt_constraint *constraint)
{
    return is_complete(constraint->language, &constraint->now.position);
}

void nt_constraint_mask(nt_constraint *constraint, uint32_t *mask)
{
    const nt_vocabulary *vocabulary = constraint->language->vocabulary;
    if (constraint->now.has_ended)
        memset(mask, 0, NT_MASK_WORDS(vocabulary->size) * sizeof *mask);
    else
        nt_language_mask(constraint->language, constraint->scratch, &constraint->now.position,
                         mask);
    if (nt_constraint_is_complete(constraint))
        for (size_t i = 0; i < vocabulary->end_count; i++)
            nt_mask_allow(mask, vocabulary->end_tokens[i]);
}

static bool advance(const nt_constraint *constraint, progress *text, int32_t token)
{
    const nt_language *language = constraint->language;
    for (size_t i = 0; i < language->vocabulary->end_count; i++) {
        if (token == language->vocabulary->end_tokens[i]) {
            text->has_ended = is_complete(language, &text->position);
            return text->has_ended;
        }
    }
    return !text->has_ended &&
           nt_language_advance(language, constraint->scratch, &text->position, token);
}

nt_status nt_constraint_accept(nt_constraint *constraint, int32_t token)
{
    if (token < 0 || (size_t)token >= constraint->language->vocabulary->size ||
        !advance(constraint, &constraint->now, token))
        return NT_INVALID;
    if (constraint->max_rollback == 0)
        return NT_OK;
    *recent_token(constraint, constraint->recent_count++) = token;
    if (constraint->recent_count > constraint->max_rollback) {
        advance(constraint, &constraint->trailing, *recent_token(constraint, 0));
        constraint->oldest = (constraint->oldest + 1) % (constraint->max_rollback + 1);
        constraint->recent_count--;
        constraint->resumed_at -= constraint->resumed_at > 0;
    }
    return NT_OK;
}

nt_status nt_constraint_rollback(nt_constraint *constraint, size_t count)
{
    if (count > constraint->recent_count)
        return NT_INVALID;
    if (count == 0)
        return NT_OK;
    constraint->recent_count -= count;
    size_t start = constraint->resumed_at <= constraint->recent_count ? constraint->resumed_at : 0;
    jump_to(constraint, start > 0 ? &constraint->resumed : &constraint->trailing);
    for (size_t i = start; i < constraint->recent_count; i++)
        advance(constraint, &constraint->now, *recent_token(constraint, i));
    copy_progress(&constraint->resumed, &constraint->now);
    constraint->resumed_at = constraint->recent_count;
    return NT_OK;
}
