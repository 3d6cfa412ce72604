/* A C file as a typed syntax tree. The tree can be run (machine.h), and changed and run again
 * within microseconds, which no compiler allows. It covers the C that students write; a function
 * that uses anything else is left without a body. */
#ifndef CORE_INTERPRET_SYNTAX_H
#define CORE_INTERPRET_SYNTAX_H

#include "core/base/record.h"
#include "core/edit/tokens.h"

/* An integer is extended to 64 bits, a float is widened, and an array or a struct is its address.
 */
union value {
    int64_t i;
    uint64_t u;
    double f;
};

/* ---- Types ---- */

enum c_kind {
    C_VOID,
    C_BOOL,
    C_INTEGER,
    C_FLOAT,
    C_POINTER,
    C_ARRAY,
    C_STRUCT,
    C_FUNCTION
};

/* A member of a struct, a parameter of a function, or a constant of an enum. */
struct c_field {
    const char *name;
    const struct c_type *type;
    int64_t offset; /* or the constant's value */
};

struct c_type {
    enum c_kind kind;
    bool is_signed;
    size_t size, align;        /* the size is 0 for an array whose length is not a constant */
    const char *name;          /* of a number's type */
    const struct c_type *base; /* what is pointed to, held or returned */
    struct node *length;       /* of an array; NULL if it is not given */
    GPtrArray *fields;         /* of struct c_field; or NULL */
};

/* A long double takes its room in memory, but is worked with as a double. */
extern const struct c_type c_void, c_bool, c_char, c_signed_char, c_unsigned_char, c_short,
    c_unsigned_short, c_int, c_unsigned, c_long, c_size, c_float, c_double, c_long_double,
    c_void_pointer, c_string;

static inline bool c_is_integer(const struct c_type *type)
{
    return type->kind == C_BOOL || type->kind == C_INTEGER;
}

static inline bool c_is_number(const struct c_type *type)
{
    return c_is_integer(type) || type->kind == C_FLOAT;
}

static inline bool c_is_pointer(const struct c_type *type)
{
    return type->kind == C_POINTER || type->kind == C_ARRAY;
}

static inline bool c_is_aggregate(const struct c_type *type)
{
    return type->kind == C_ARRAY || type->kind == C_STRUCT;
}

/* ---- Nodes ---- */

/* The comments list each kind's kids. One that the source leaves out is a NODE_EMPTY. */
enum node_kind {
    NODE_EMPTY,
    NODE_CONSTANT,
    NODE_STRING,
    NODE_ROUTINE,
    NODE_VARIABLE,
    NODE_INDEX,       /* array, index */
    NODE_DEREFERENCE, /* pointer */
    NODE_MEMBER,      /* a struct, or a pointer to one */
    NODE_LITERAL,     /* a list in braces: its parts */
    NODE_PART,        /* value; it is stored at an offset in the literal */
    NODE_ADDRESS,     /* place */
    NODE_UNARY,       /* operand */
    NODE_BINARY,      /* left, right */
    NODE_LOGIC,       /* left, right */
    NODE_COMMA,       /* left, right */
    NODE_CHOICE,      /* condition, if true, if false */
    NODE_ASSIGN,      /* place, value; with an operator for += and ++ */
    NODE_CAST,        /* operand */
    NODE_SIZEOF,      /* operand, which is empty for a type */
    NODE_CALL,        /* function, arguments... */
    /* Statements. */
    NODE_EXPRESSION, /* expression */
    NODE_DECLARE,    /* first value, an array's length */
    NODE_BLOCK,      /* statements... */
    NODE_SEQUENCE,   /* statements... that open no scope */
    NODE_IF,         /* condition, then, else */
    NODE_LOOP,       /* see enum loop_part */
    NODE_SWITCH,     /* value, block */
    NODE_LABEL,      /* the value of a case */
    NODE_GOTO,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN /* value */
};

enum loop_part {
    LOOP_START,
    LOOP_CONDITION,
    LOOP_STEP,
    LOOP_BODY
};

enum op {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_LEFT,
    OP_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_XOR,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT
};

static inline bool op_compares(enum op op)
{
    return op >= OP_LESS && op <= OP_UNEQUAL;
}

struct node {
    enum node_kind kind;
    enum op op;
    int count;
    int weight; /* about how many nodes one run of this evaluates, without statements within */
    struct node **kids;
    const struct c_type *type;
    /* What both operands are converted to; or the type named in a cast, a sizeof or a literal. */
    const struct c_type *operand;
    union value value; /* a constant's; the offset of a member or a part */
    union {
        struct variable *variable; /* also of a string, which is stored as a static array */
        const struct routine *routine;
        const char *name; /* of a member or a label; "default" and "case" are labels too */
    };
    const struct token *first, *last; /* NULL for a node that is not in the source */
    int line;
    bool own;       /* it is the student's, and not the harness's or a header's */
    bool bracketed; /* it stands in brackets of its own */
    bool postfix;   /* an assignment that gives the old value; a loop that tests after its body */
};

static inline bool node_is_place(const struct node *node)
{
    return node->kind >= NODE_VARIABLE && node->kind <= NODE_LITERAL;
}

struct variable {
    const char *name;
    const struct c_type *type;
    int slot;       /* among its routine's variables, or among the unit's statics */
    bool is_static; /* or global */
    bool in_memory; /* it is an array or a struct, or its address is taken */
    bool is_const, is_parameter;
    struct node *declaration; /* NULL for a parameter */
    struct variable *hidden;  /* the one of the same name in an outer scope, or NULL */
    GBytes *text;             /* a string's */
};

struct machine;
struct routine;
/* A function of the C library or of the course. Its arguments have been converted. */
typedef union value builtin(struct machine *machine, const struct node *call,
                            const union value *args);

struct routine {
    const char *name;
    const struct c_type *type;
    int number; /* in the unit's list */
    int line;   /* where its definition starts */
    struct node *body;
    GPtrArray *variables; /* the parameters come first */
    bool is_library;      /* then one of these three is set */
    builtin *run;
    double (*unary)(double);
    double (*binary)(double, double);
};

/* Where a line of the preprocessor's output came from. */
struct origin {
    int line;
    bool own;
};

typedef struct unit {
    char *text;
    GArray *tokens;
    GArray *origins; /* of struct origin, for each token */
    GPtrArray *routines;
    GPtrArray *statics;   /* of struct variable */
    GHashTable *library;  /* by name: the library's routines that have been asked for */
    GHashTable *pointers; /* by type: the type of a pointer to it */
    GStringChunk *names;
    GPtrArray *memory, *lists;
    size_t room; /* left in the last piece of memory */
    size_t used; /* bytes, in all the pieces */
} Unit;

/* The name under which the student's file is given to the preprocessor. */
#define OWN_FILE "exercise"

/* An empty unit for the preprocessor's output; unit_parse fills it. */
struct unit *unit_new(const char *text);
void unit_free(struct unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

/* Zeroed memory, and an empty list, that last as long as the unit. */
void *unit_alloc(struct unit *unit, size_t size);
GPtrArray *unit_list(struct unit *unit);

/* The unit's one copy of a name, so that names can be compared as pointers. */
const char *unit_name(struct unit *unit, const char *name);

/* The last routine of this name that has a body; NULL if there is none. */
struct routine *unit_routine(const struct unit *unit, const char *name);

const struct c_type *c_pointer_to(struct unit *unit, const struct c_type *base);

/* A node without a type or a place in the source. kids may be NULL, to be filled in. */
struct node *node_new(struct unit *unit, enum node_kind kind, int count, struct node *const *kids);
struct node *node_constant(struct unit *unit, const struct c_type *type, union value value);

/* A node's source on one line, cut short if it is long. The caller frees it. */
char *node_text(const struct node *node);

/* The line of a token, and that on which a node's source ends. */
int token_line(const struct unit *unit, const struct token *token);
int node_last_line(const struct unit *unit, const struct node *node);

/* Whether a tree holds a node, and whether it names a variable. */
bool node_holds(const struct node *tree, const struct node *node);
bool node_uses(const struct node *tree, const struct variable *variable);

/* Whether two expressions are written alike. */
bool nodes_alike(const struct node *a, const struct node *b);

/* Work out the types in a tree, afresh. False if C allows no such tree, or if it is too deep. */
bool node_check(struct unit *unit, struct node *tree);

#endif
