/* A place in a routine for which edits are being listed, and the pieces that they are built of. */
#ifndef CORE_DIAGNOSE_SITE_H
#define CORE_DIAGNOSE_SITE_H

#include "core/diagnose/edit.h"

/* An expression that an edit may bring in, and what that adds to the edit's cost. */
struct piece {
    struct node *node;
    int cost;
};

struct site {
    struct subject *subject;
    struct unit *unit;
    struct routine *routine;
    GPtrArray *edits;            /* found so far */
    int least, most;             /* the costs that are wanted */
    int64_t limit;               /* of the subject's work */
    int line;                    /* that an edit here is told at */
    int other_line;              /* at a gap: the line on its other side */
    int penalty;                 /* for changing a line that the stub gave */
    GPtrArray *scope;            /* the variables that can be named here */
    GHashTable *indexes;         /* the variables that count, are an index, or are indexed */
    GPtrArray *known;            /* copies of the routine's own small expressions */
    GArray *values, *conditions; /* of struct piece; those that can be used here */
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_PIECE(name, array)                                                      \
    for (const struct piece *name = (const void *)(array)->data,                     \
                            *name##_end = (array)->len ? name + (array)->len : name; \
         name != name##_end; name++)
// NOLINTEND(bugprone-macro-parentheses)

/* site.c */
void site_move(struct site *site, int line);
void site_learn(struct site *site, const struct node *tree);
void site_gather(struct site *site);

/* Whether an expression can be evaluated without changing anything. */
bool node_is_pure(const struct node *node);

/* Where an access starts: the `a` of a[i].b. */
const struct node *node_root(const struct node *node);

/* What to quote of a statement: the condition of an if or a loop, or else all of it. */
const struct node *node_head(const struct node *statement);

/* The name of the function that a node calls; "" if it is no such call. */
const char *node_callee(const struct node *node);
bool node_calls(const struct node *node, const char *names);

/* Add an edit that replaces a node, if its cost is wanted. The replacement is built only then. The
 * value is the edit, or NULL. */
#define OFFER(site, cost, phrase, shown, target, replacement) \
    (site_wants(site, cost) ? site_offer(site, cost, phrase, shown, target, replacement) : NULL)
#define OFFER_TRAP(site, trap, shown, target, replacement) \
    edit_undoes(OFFER(site, 0, "`%s`", shown, target, replacement), trap)

static inline bool site_is_full(const struct site *site)
{
    return site->edits->len >= MAX_EDITS || subject_is_spent(site->subject, site->limit);
}

static inline bool site_wants(const struct site *site, int cost)
{
    site->subject->work++;
    return cost + site->penalty >= site->least && cost + site->penalty <= site->most;
}

/* target may be NULL, for an edit whose changes are added later. */
struct edit *site_offer(const struct site *site, int cost, const char *phrase,
                        const struct node *shown, struct node *target,
                        const struct node *replacement);

/* These give the edit back, and do nothing if it is NULL or full. */
struct edit *edit_undoes(struct edit *edit, enum trap trap);
struct edit *edit_also(const struct site *site, struct edit *edit, struct node *target,
                       const struct node *replacement);
struct edit *edit_retypes(const struct site *site, struct edit *edit, const struct c_type **target,
                          const struct c_type *type);

/* New nodes. One that is to hold its own target must hold a copy, which shares the kids. */
struct node *new_copy(const struct site *site, const struct node *node);
struct node *new_node(const struct site *site, enum node_kind kind, enum op op, struct node *a,
                      struct node *b, struct node *c);
struct node *new_operation(const struct site *site, enum op op, struct node *a, struct node *b);
struct node *new_call(const struct site *site, const char *name, struct node *a, struct node *b);
struct node *new_cast(const struct site *site, const struct c_type *type, struct node *operand);
struct node *new_integer(const struct site *site, int64_t number);
struct node *new_double(const struct site *site, double number);
struct node *new_variable(const struct site *site, struct variable *variable);

struct node *new_statement(const struct site *site, struct node *expression);
struct node *new_empty(const struct site *site);
struct node *new_assignment(const struct site *site, enum op op, struct node *place,
                            struct node *value);
struct node *new_jump(const struct site *site, enum node_kind kind, struct node *value);
struct node *new_if(const struct site *site, struct node *condition, struct node *statement);

/* edit_gaps.c. Where a statement could be put: before another, after it, or in place of a missing
 * else. */
struct gap {
    struct node *anchor;
    const struct node *before; /* the statement before the anchor, or NULL */
    const struct node *test;   /* of the if whose else this would be, or NULL */
    bool after;
    int loops;        /* how many it is in */
    GPtrArray *scope; /* the variables there */
};

void edit_gap(struct site *site, const struct gap *gap);
void edit_moves(struct site *site, const GArray *all);
void edit_missing_return(struct site *site, struct node *last);

/* edit_expressions.c: the edits of an expression and of all within it. */
enum role {
    ROLE_VALUE,
    ROLE_RESULT, /* a whole value that is stored or returned */
    ROLE_PLACE,
    ROLE_INDEX,
    ROLE_CONDITION,
    ROLE_DISCARDED
};
void edit_expression(struct site *site, struct node *node, const struct node *parent,
                     enum role role);

/* edit_traps.c: those that undo a trap in one expression, and in one declaration. */
void edit_expression_traps(const struct site *site, struct node *node, enum role role);
void edit_declaration(const struct site *site, struct node *node);
void edit_signature(const struct site *site);
void edit_globals(struct site *site);

/* Whoever falls into a trap often does so each time. Join the edits from `first` on, by their trap.
 */
void edit_repeated_traps(const struct site *site, guint first);

#endif
