/* The description of an exercise's function. Calling, comparing and printing all work from it. */
#ifndef COURSE_FUNCTION_H
#define COURSE_FUNCTION_H

#include "base/json.h"
#include "worker/wire.h"

enum type {
    TYPE_DOUBLE,
    TYPE_SIZE,
    TYPE_UINT64,
    TYPE_INT,
    TYPE_BOOL,
    TYPE_CHAR
};

/* A parameter, or the returned value. Texts that were not given are "". */
struct arg {
    char *name;
    enum type type;
    bool array;
    bool reads, writes; /* whether the function takes a value from it, and leaves one in it */
    char *length;       /* an array's, such as "beams*vocab"; "" for a string */
    const char *label, *index, *value, *filled, *either_if_zero; /* see docs/writing-a-lesson.md */
};

enum {
    HINT_STEPS = 3
};

struct function {
    json_t *json;     /* the description, with its "hints" and "helpers" */
    const char *name; /* what the student defines */
    char *entry;      /* what a case calls: the same, or a function of the harness */
    size_t count;     /* of args, where the returned value comes last, named "return" */
    bool returns;
    struct arg args[MAX_ARGS];
};

struct function *function_parse(json_t *json, GError **error);
void function_free(void *data);

/* The position of an argument; -1 if there is none of that name. */
int function_arg(const struct function *function, const char *name);

/* Whether its harness may ask for that exercise. */
bool function_has_helper(const struct function *function, const char *name);

/* Whether an argument is labelled from the list of names so called. */
bool function_uses_list(const struct function *function, const char *list);

const char *type_name(enum type type);
size_t type_size(enum type type);

#endif
