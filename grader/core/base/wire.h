/* The messages between the grader and a worker. Each is a header, then its parts end to end.
 * Part 0 is a text, or a struct request; part i + 1 is argument i. */
#ifndef CORE_BASE_WIRE_H
#define CORE_BASE_WIRE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_ARGS = 24,
    NAME_SIZE = 64,
    MAX_TEXT = 1024,
    /* Outputs are filled with UNSET_BYTE, and the stack and fresh allocations with GARBAGE_BYTE.
     * Repeated, each makes a number too large to pass for a right answer. */
    UNSET_BYTE = 0xfb,
    GARBAGE_BYTE = 0xfe
};

/* A call is capped in steps, which are the same on every machine. Only work that is not counted
 * meets the cap on processor time, which is BACKSTOP_FACTOR times as long. */
enum {
    STEPS_PER_MILLISECOND = 400000,
    BACKSTOP_FACTOR = 10
};

/* In the worker's folder: the compiled exercise. */
#define EXERCISE_OBJECT "exercise.so"

enum message_kind {
    MESSAGE_READY = 0x6e740001, /* worker: started, and confined as asked */
    MESSAGE_CALL,               /* grader: call a function */
    MESSAGE_RESULT,             /* worker: how the call ended */
    MESSAGE_ASK,                /* worker: run the helper named in the text */
    MESSAGE_ANSWER              /* grader: the helper's outputs */
};

enum ending {
    ENDING_NOT_RUN,
    ENDING_RETURNED,
    ENDING_BLANK,
    ENDING_UNDEFINED, /* the function, or one that it calls, does not exist */
    ENDING_CRASHED,
    ENDING_EXITED,
    ENDING_TIMEOUT,
    ENDING_STALLED, /* it waits for something that never comes */
    ENDING_MEMORY,
    ENDING_CHANGED_INPUT, /* line is the position of the argument */
    ENDING_REFUSED,       /* it broke a rule that the lesson's harness checks */
    ENDING_UNSTEADY,      /* two calls with the same inputs disagreed */
    ENDING_COUNT
};

struct header {
    uint32_t kind;
    uint32_t ending;
    uint32_t line;
    uint32_t parts;
    uint64_t address; /* of the fault, counted from the start of the exercise's object */
    uint64_t leaked;
    uint64_t nanoseconds;
    uint64_t sizes[MAX_ARGS + 1];
};

struct request {
    char name[NAME_SIZE];
    uint64_t sizes[MAX_ARGS]; /* in bytes */
    uint32_t counts[MAX_ARGS];
    char labels[MAX_ARGS][24];
    bool writes[MAX_ARGS];
    uint32_t milliseconds; /* the cap, as steps_allow takes it */
    bool counted;          /* whether the exercise was compiled to count its steps */
    unsigned char paint;   /* what to fill the stack with */
};

/* A lesson's glue defines one of these for each function, named GLUE_PREFIX and the name. It calls
 * function, or the harness, with args. */
#define GLUE_PREFIX "course_call_"
typedef void glue_call(void (*function)(void), void *const *args, int paint);

#endif
