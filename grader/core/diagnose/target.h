/* What edit_expressions.c and edit_wraps.c share. */
#ifndef CORE_DIAGNOSE_TARGET_H
#define CORE_DIAGNOSE_TARGET_H

#include "core/diagnose/site.h"

/* An expression, and how an edit of it is put to the student. */
struct target {
    const struct site *site;
    struct node *node;
    struct node *copy; /* for a replacement to hold */
    enum role role;
    const char *phrase;
    const struct node *shown, *within;
};

static inline void place_within(const struct target *target, struct edit *edit)
{
    if (edit)
        edit->within = target->within;
}

#define REPLACE(target, cost, replacement)                                              \
    place_within(target, OFFER((target)->site, cost, (target)->phrase, (target)->shown, \
                               (target)->node, replacement))

static inline struct node *with_op(const struct target *target, enum op op)
{
    struct node *node = new_copy(target->site, target->node);
    node->op = op;
    return node;
}

/* Offer the edits that keep the target, and put something round it. */
void edit_wraps(const struct target *target, const struct node *parent);

#endif
