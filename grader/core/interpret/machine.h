/* Running a syntax tree. Every access is checked, so the code can do nothing but compute, and what
 * C leaves undefined stops it with a fault that says where and why. Work is counted and not timed,
 * so a run ends alike on every machine. */
#ifndef CORE_INTERPRET_MACHINE_H
#define CORE_INTERPRET_MACHINE_H

#include "core/interpret/syntax.h"

#include <setjmp.h>

enum fault_kind {
    FAULT_NONE,
    FAULT_UNSUPPORTED, /* the interpreter cannot tell what would happen */
    FAULT_OUT_OF_FUEL,
    FAULT_OUTSIDE, /* an access outside a block */
    FAULT_NULL,
    FAULT_STALE, /* a block that has been freed, or whose scope has ended */
    FAULT_UNSET,
    FAULT_BAD_FREE,
    FAULT_OVERLAP,
    FAULT_DIVISION,
    FAULT_OVERFLOW,
    FAULT_CONVERSION, /* a double that no integer of that type can hold */
    FAULT_NO_RETURN,
    FAULT_TOO_LARGE, /* an allocation */
    FAULT_TOO_DEEP,
    FAULT_CHANGED_INPUT,
    FAULT_STOPPED, /* by exit, abort or a false assertion */
    FAULT_REFUSED, /* by the harness */
    FAULT_BLANK,
    FAULT_UNANSWERED /* a helper was asked what is not on record */
};

enum block_kind {
    BLOCK_ARGUMENT,
    BLOCK_STATIC,
    BLOCK_LOCAL,
    BLOCK_HEAP
};

/* An object in memory. Beside each byte stands another, which is 1 until the first is set. */
struct block {
    unsigned char *data, *unset;
    uint32_t size;
    uint32_t ready; /* the bytes from here on have not yet been given their fill */
    enum block_kind kind;
    unsigned char fill; /* with 0 they count as set */
    bool live;
    const struct node *made_at, *first_write;
};

/* An address is the number of a block, and below it an offset from the middle of 32 bits. */
#define ADDRESS_MIDDLE (UINT64_C(1) << 31)
#define ROUTINE_BLOCK UINT32_MAX

static inline uint64_t address_of(uint64_t block, int64_t offset)
{
    return (block << 32) + ADDRESS_MIDDLE + (uint64_t)offset;
}

static inline int64_t address_offset(uint64_t address)
{
    return (int64_t)(address & UINT32_MAX) - (int64_t)ADDRESS_MIDDLE;
}

/* Move by count items. An address that would leave its block's range stays at the edge of it. */
static inline uint64_t address_add(uint64_t address, int64_t count, size_t size)
{
    const int64_t far = INT32_MAX;
    int64_t offset =
        address_offset(address) + CLAMP(count, -far, far) * (int64_t)MIN(size, (size_t)far);
    return address_of(address >> 32, CLAMP(offset, -far - 1, far));
}

struct fault {
    enum fault_kind kind;
    const struct node *node;
    uint64_t address; /* of an access */
    size_t size;      /* of that access, or of an allocation */
};

struct slot {
    union value value; /* or the address of a variable in memory */
    bool set;
};

struct frame {
    const struct routine *routine;
    const struct node *call, *statement;
    struct slot *slots;
    uint64_t returned; /* where a struct is to be returned to, or 0 */
};

enum event_kind {
    EVENT_STATEMENT, /* is about to run */
    EVENT_PASS,      /* of a loop begins */
    EVENT_LOOP_END,
    EVENT_TEST,  /* a condition has given the result */
    EVENT_STORE, /* an assignment or a declaration has stored the result, at `address` or in a slot
                  */
    EVENT_OPERATION,  /* an operator or a maths function has made the result of a and b */
    EVENT_TRUNCATION, /* a has become an integer, and lost its fraction */
    EVENT_CALLED,     /* a call has returned the result */
    EVENT_RETURN,
    EVENT_FAULT /* the frames are still there to look at */
};

struct event {
    enum event_kind kind;
    const struct node *node;
    union value result, a, b;
    uint64_t address;
};

enum {
    MAX_FRAMES = 1200,
    MAX_SLOTS = 1 << 16,
    MAX_BLOCKS = 1 << 20
};

/* A part of memory that blocks are cut from, in order. */
struct region {
    unsigned char *start;
    size_t size, used;
};

typedef struct machine {
    struct unit *unit;
    int64_t fuel;       /* about the number of nodes that may still be evaluated */
    int64_t extra_work; /* that no change of the code could have saved, so takes no fuel */
    struct fault fault;
    void (*watch)(struct machine *machine, const struct event *event); /* or NULL */
    void *watcher;
    builtin *ask; /* answers harness_ask */
    void *asker;

    struct frame *frame, *frames; /* the innermost, and all; the first is the caller's */
    struct slot *slots, *free_slots, *statics;
    struct block *blocks;
    uint32_t block_count;
    uint32_t *locals, local_count; /* the blocks on the stack */
    struct region stack, heap;
    bool initializing; /* a static variable, so new blocks must last */
    union value result;
    const char *label; /* that a goto is on its way to */
    uint64_t random;
    /* Calls a function by its address. Expressions and qsort reach execute.c through this. */
    union value (*call)(struct machine *machine, const struct node *site, uint64_t function,
                        const union value *args, size_t count);
    uintptr_t host_stack; /* where the interpreter's own stack stood at the start */
    jmp_buf stop;
} Machine;

/* ---- memory.c ---- */

/* NULL if there is no room for its memory. */
struct machine *machine_new(struct unit *unit);
void machine_free(struct machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Forget all blocks and the values of static variables. */
void machine_reset(struct machine *machine);

/* Make a block of the caller's bytes. unset has room for as many. */
uint64_t machine_lend(struct machine *machine, void *data, void *unset, size_t size, bool set);

/* The block that an address was made from; NULL if there is none. */
const struct block *machine_block(const struct machine *machine, uint64_t address);

/* Read a number or a pointer without a fault. False if it is not there, or not set. */
bool machine_peek(const struct machine *machine, uint64_t address, const struct c_type *type,
                  union value *value);

/* Where a variable of a frame, or a static one, is kept. */
static inline struct slot *machine_slot(const struct machine *machine, const struct frame *frame,
                                        const struct variable *variable)
{
    return (variable->is_static ? machine->statics : frame->slots) + variable->slot;
}

/* The rest of these are for the code that runs, and may end the run with a fault at `node`. */
_Noreturn void machine_fail(struct machine *machine, struct fault fault);
#define MACHINE_FAIL(machine, ...) machine_fail(machine, (struct fault){.kind = __VA_ARGS__})

static inline void machine_spend(struct machine *machine, const struct node *node, int64_t work)
{
    if (G_UNLIKELY((machine->fuel -= work) < 0))
        MACHINE_FAIL(machine, FAULT_OUT_OF_FUEL, .node = node);
}

uint64_t memory_allocate(struct machine *machine, const struct node *node, enum block_kind kind,
                         size_t size, unsigned char fill);
void memory_release(struct machine *machine, const struct node *node, uint64_t address);

/* End the locals made since there were `count`. */
void memory_close_scope(struct machine *machine, uint32_t count);

/* The bytes at an address, which must be set; and bytes to be written, which then are. */
const void *memory_read(struct machine *machine, const struct node *node, uint64_t address,
                        size_t size);
void *memory_write(struct machine *machine, const struct node *node, uint64_t address, size_t size);

/* Copy bytes, set or not. They may overlap. */
void memory_copy(struct machine *machine, const struct node *node, uint64_t to, uint64_t from,
                 size_t size);

/* The characters up to a terminator, but `most` at most. *length does not count the terminator. */
const char *memory_string(struct machine *machine, const struct node *node, uint64_t address,
                          size_t most, size_t *length);

union value memory_load(struct machine *machine, const struct node *node, uint64_t address,
                        const struct c_type *type);
void memory_store(struct machine *machine, const struct node *node, uint64_t address,
                  const struct c_type *type, union value value);

/* ---- execute.c ---- */

/* Call a routine with arguments of its parameters' types. Returns the fault that ended it, if one
 * did. The caller sets the fuel. */
enum fault_kind machine_call(struct machine *machine, const struct routine *routine,
                             const union value *args, union value *result);

#endif
