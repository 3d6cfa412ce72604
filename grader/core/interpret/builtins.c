/* The functions of stdlib.h, string.h, stdio.h and the course, on the machine's memory. */
#include "core/interpret/library.h"

#include "core/base/wire.h"

#include <math.h>
#include <nextok/rank.h>
#include <stdlib.h>

#define BUILTIN(name)                                              \
    static union value name(G_GNUC_UNUSED struct machine *machine, \
                            G_GNUC_UNUSED const struct node *call, \
                            G_GNUC_UNUSED const union value *args)
#define NOTHING ((union value){0})
#define NUMBER(number) ((union value){.i = (int64_t)(number)})

static size_t product(size_t a, size_t b)
{
    size_t result;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

static bool is_called(const struct node *call, const char *name)
{
    return strcmp(call->kids[0]->routine->name, name) == 0;
}

/* Room in the machine's own memory, so that a fault leaks nothing. */
static void *scratch(struct machine *machine, const struct node *call, size_t size,
                     uint64_t *address)
{
    *address = memory_allocate(machine, call, BLOCK_STATIC, size, 0);
    return memory_write(machine, call, *address, size);
}

/* ---- Memory ---- */

BUILTIN(run_malloc)
{
    return NUMBER(memory_allocate(machine, call, BLOCK_HEAP, args[0].u, GARBAGE_BYTE));
}

BUILTIN(run_calloc)
{
    unsigned char fill = is_called(call, "calloc") ? 0 : UNSET_BYTE;
    return NUMBER(memory_allocate(machine, call, BLOCK_HEAP, product(args[0].u, args[1].u), fill));
}

BUILTIN(run_free)
{
    if (args[0].u)
        memory_release(machine, call, args[0].u);
    return NOTHING;
}

BUILTIN(run_realloc)
{
    union value moved = run_malloc(machine, call, args + 1);
    const struct block *old = machine_block(machine, args[0].u);
    if (old)
        memory_copy(machine, call, moved.u, args[0].u, MIN(old->size, args[1].u));
    run_free(machine, call, args);
    return moved;
}

BUILTIN(run_memcpy)
{
    uint64_t gap = MAX(args[0].u, args[1].u) - MIN(args[0].u, args[1].u);
    memory_copy(machine, call, args[0].u, args[1].u, args[2].u);
    if (gap > 0 && gap < args[2].u && is_called(call, "memcpy"))
        MACHINE_FAIL(machine, FAULT_OVERLAP, .node = call);
    return args[0];
}

BUILTIN(run_memset)
{
    memset(memory_write(machine, call, args[0].u, args[2].u), (int)args[1].i, args[2].u);
    return args[0];
}

static union value sign_of(int order)
{
    return NUMBER((order > 0) - (order < 0));
}

BUILTIN(run_memcmp)
{
    const void *a = memory_read(machine, call, args[0].u, args[2].u);
    return sign_of(memcmp(a, memory_read(machine, call, args[1].u, args[2].u), args[2].u));
}

/* ---- Strings ---- */

static const char *whole_string(struct machine *machine, const struct node *call,
                                union value address)
{
    size_t length;
    return memory_string(machine, call, address.u, SIZE_MAX, &length);
}

static union value found_at(union value address, const char *text, const char *found)
{
    return NUMBER(found ? address.u + (uint64_t)(found - text) : 0);
}

BUILTIN(run_strlen)
{
    size_t length;
    memory_string(machine, call, args[0].u, call->count > 2 ? args[1].u : SIZE_MAX, &length);
    return NUMBER(length);
}

BUILTIN(run_strcmp)
{
    for (size_t i = 0; call->count < 4 || i < args[2].u; i++) {
        uint64_t a = memory_load(machine, call, args[0].u + i, &c_unsigned_char).u;
        uint64_t b = memory_load(machine, call, args[1].u + i, &c_unsigned_char).u;
        machine_spend(machine, call, 1);
        if (a != b || a == 0)
            return sign_of((int)a - (int)b);
    }
    return NOTHING;
}

BUILTIN(run_strcpy)
{
    size_t length;
    size_t most = call->count > 3 ? args[2].u : SIZE_MAX;
    bool appends = strstr(call->kids[0]->routine->name, "cat") != NULL;
    uint64_t to = args[0].u + (appends ? strlen(whole_string(machine, call, args[0])) : 0);
    const char *text = memory_string(machine, call, args[1].u, most, &length);
    size_t size = is_called(call, "strncpy") ? most : length + 1;
    char *target = memory_write(machine, call, to, size);
    memmove(target, text, length);
    memset(target + length, 0, size - length);
    return args[0];
}

BUILTIN(run_strdup)
{
    union value size = NUMBER(run_strlen(machine, call, args).u + 1);
    union value copy = run_malloc(machine, call, &size);
    memset(memory_write(machine, call, copy.u, size.u), 0, size.u);
    memory_copy(machine, call, copy.u, args[0].u, size.u - 1);
    return copy;
}

BUILTIN(run_strstr)
{
    const char *text = whole_string(machine, call, args[0]);
    const char *part = whole_string(machine, call, args[1]);
    return found_at(args[0], text,
                    is_called(call, "strstr") ? strstr(text, part) : strpbrk(text, part));
}

BUILTIN(run_strchr)
{
    const char *text = whole_string(machine, call, args[0]);
    return found_at(args[0], text,
                    (is_called(call, "strchr") ? strchr : strrchr)(text, (int)args[1].i));
}

BUILTIN(run_memchr)
{
    const char *bytes = memory_read(machine, call, args[0].u, args[2].u);
    return found_at(args[0], bytes, memchr(bytes, (int)args[1].i, args[2].u));
}

BUILTIN(run_strspn)
{
    const char *text = whole_string(machine, call, args[0]);
    return NUMBER(
        (is_called(call, "strspn") ? strspn : strcspn)(text, whole_string(machine, call, args[1])));
}

#define CHARACTER_BUILTIN(name)                         \
    BUILTIN(run_##name)                                 \
    {                                                   \
        return NUMBER(g_ascii_##name((char)args[0].i)); \
    }
CHARACTER_BUILTIN(isspace)
CHARACTER_BUILTIN(isdigit)
CHARACTER_BUILTIN(isalpha)
CHARACTER_BUILTIN(isalnum)
CHARACTER_BUILTIN(tolower)
CHARACTER_BUILTIN(toupper)

/* Write text at a place of a buffer, as far as there is room before the terminator. */
static void put(struct machine *machine, const struct node *call, union value buffer, size_t room,
                size_t *length, const char *text, size_t size)
{
    size_t fits = *length + 1 < room ? MIN(size, room - 1 - *length) : 0;
    memmove(memory_write(machine, call, buffer.u + *length, fits), text, fits);
    *length += size;
}

/* Only %s, %.*s, %c and plain integers, which is what joining texts takes. */
BUILTIN(run_snprintf)
{
    size_t next = is_called(call, "snprintf") ? 2 : 1;
    size_t room = next == 2 ? args[1].u : SIZE_MAX;
    size_t length = 0;
    for (const char *at = whole_string(machine, call, args[next++]); *at; at++) {
        char digits[24] = {*at};
        const char *text = digits;
        size_t size = 1;
        if (*at == '%' && *++at != '%') {
            bool limited = g_str_has_prefix(at, ".*s");
            at += limited ? 2 : strspn(at, "lz");
            if (!*at || !strchr("sdiuc", *at) || next + limited >= (size_t)call->count - 1)
                MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = call);
            size_t most = limited ? args[next++].u : SIZE_MAX;
            union value value = args[next++];
            if (*at == 's')
                text = memory_string(machine, call, value.u, most, &size);
            else if (*at == 'c')
                *digits = (char)value.i;
            else
                size = (size_t)g_snprintf(digits, sizeof digits,
                                          *at == 'u' ? "%" G_GUINT64_FORMAT : "%" G_GINT64_FORMAT,
                                          value.u);
        }
        put(machine, call, args[0], room, &length, text, size);
    }
    if (room > 0)
        memory_store(machine, call, args[0].u + MIN(length, room - 1), &c_char, NOTHING);
    return NUMBER(length);
}

/* ---- The rest of stdlib.h ---- */

/* Prints go nowhere. */
BUILTIN(run_nothing)
{
    return NOTHING;
}

BUILTIN(run_abs)
{
    return NUMBER(args[0].i < 0 ? -args[0].u : args[0].u);
}

BUILTIN(run_frexp)
{
    int exponent = 0;
    union value fraction = {.f = frexp(args[0].f, &exponent)};
    memory_store(machine, call, args[1].u, &c_int, NUMBER(exponent));
    return fraction;
}

BUILTIN(run_modf)
{
    union value whole;
    union value fraction = {.f = modf(args[0].f, &whole.f)};
    memory_store(machine, call, args[1].u, &c_double, whole);
    return fraction;
}

BUILTIN(run_fma)
{
    return (union value){.f = fma(args[0].f, args[1].f, args[2].f)};
}

/* No answer can depend on which numbers these are. */
BUILTIN(run_rand)
{
    machine->random = machine->random * UINT64_C(6364136223846793005) + 1;
    return NUMBER(machine->random >> 33);
}

struct sort {
    struct machine *machine;
    const struct node *call;
    uint64_t spare, compare;
    size_t size;
};

/* A merge sort, as glibc's is, so that ties fall as they do under the grader. */
static void merge_sort(const struct sort *sort, uint64_t items, size_t count)
{
    if (count < 2)
        return;
    uint64_t middle = items + count / 2 * sort->size;
    uint64_t end = items + count * sort->size;
    merge_sort(sort, items, count / 2);
    merge_sort(sort, middle, count - count / 2);
    union value heads[] = {{.u = items}, {.u = middle}};
    uint64_t to = sort->spare;
    for (; heads[0].u < middle; to += sort->size) {
        bool right =
            heads[1].u < end &&
            (int32_t)sort->machine->call(sort->machine, sort->call, sort->compare, heads, 2).i > 0;
        memory_copy(sort->machine, sort->call, to, heads[right].u, sort->size);
        heads[right].u += sort->size;
    }
    memory_copy(sort->machine, sort->call, items, sort->spare, to - sort->spare);
}

BUILTIN(run_qsort)
{
    size_t bytes = product(args[1].u, args[2].u);
    struct sort sort = {machine, call, 0, args[3].u, args[2].u};
    memory_copy(machine, call, args[0].u, args[0].u, bytes);
    scratch(machine, call, bytes, &sort.spare);
    merge_sort(&sort, args[0].u, bytes ? args[1].u : 0);
    return NOTHING;
}

BUILTIN(run_bsearch)
{
    for (size_t low = 0, high = args[2].u; low < high;) {
        size_t middle = low + (high - low) / 2;
        const union value pair[] = {args[0],
                                    {.u = address_add(args[1].u, (int64_t)middle, args[3].u)}};
        int32_t order = (int32_t)machine->call(machine, call, args[4].u, pair, 2).i;
        if (order == 0)
            return pair[1];
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return NOTHING;
}

BUILTIN(run_stop)
{
    bool passes = is_called(call, "assert") && args[0].u;
    if (!passes)
        MACHINE_FAIL(machine,
                     is_called(call, "harness_fail")   ? FAULT_REFUSED
                     : is_called(call, "course_blank") ? FAULT_BLANK
                                                       : FAULT_STOPPED,
                     .node = call);
    return NOTHING;
}

/* ---- The course ---- */

BUILTIN(run_rank_tokens)
{
    size_t count = args[1].u;
    size_t bytes = product(count, sizeof(double));
    const void *given = memory_read(machine, call, args[0].u, bytes);
    uint64_t address;
    double *values = memcpy(scratch(machine, call, 2 * bytes, &address), given, bytes);
    machine_spend(machine, call, 10 + (int64_t)(count * g_bit_storage(count)));
    if (nt_rank(values, count, (size_t *)(values + count)) != NT_OK)
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = call);
    memory_copy(machine, call, args[2].u, address + bytes, bytes);
    return NOTHING;
}

BUILTIN(run_ask)
{
    return machine->ask(machine, call, args);
}

static size_t bytes_left(const struct machine *machine, uint64_t address)
{
    const struct block *block = machine_block(machine, address);
    return block ? (size_t)CLAMP(block->size - address_offset(address), 0, block->size) : 1;
}

BUILTIN(run_clear)
{
    const union value all[] = {args[0], {0}, {.u = bytes_left(machine, args[0].u)}};
    return run_memset(machine, call, all);
}

BUILTIN(run_copy)
{
    memory_copy(machine, call, args[0].u, args[1].u, bytes_left(machine, args[0].u));
    return NOTHING;
}

BUILTIN(run_divide)
{
    size_t count = bytes_left(machine, args[0].u) / sizeof(double);
    machine_spend(machine, call, 2 * (int64_t)count);
    for (uint64_t at = args[0].u; count-- > 0; at += sizeof(double))
        memory_store(machine, call, at, &c_double,
                     (union value){.f = memory_load(machine, call, at, &c_double).f / args[1].f});
    return NOTHING;
}

BUILTIN(run_reduce)
{
    bool sums = is_called(call, "sum()");
    size_t count = bytes_left(machine, args[0].u) / sizeof(double);
    double result = sums ? 0 : -INFINITY;
    machine_spend(machine, call, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        double value = memory_load(machine, call, args[0].u + i * sizeof value, &c_double).f;
        result = sums ? result + value : fmax(result, value);
    }
    return (union value){.f = result};
}

const struct builtin_entry builtin_entries[] = {
    {"malloc", "pz", run_malloc},
    {"calloc harness_outputs", "pzz", run_calloc},
    {"realloc", "ppz", run_realloc},
    {"free", "vp", run_free},
    {"memcpy memmove", "pppz", run_memcpy},
    {"memset", "ppiz", run_memset},
    {"memcmp", "ippz", run_memcmp},
    {"memchr", "ppiz", run_memchr},
    {"strlen", "zs", run_strlen},
    {"strnlen", "zsz", run_strlen},
    {"strcmp", "iss", run_strcmp},
    {"strncmp", "issz", run_strcmp},
    {"strcpy strcat", "sss", run_strcpy},
    {"strncpy strncat", "sssz", run_strcpy},
    {"strdup", "ss", run_strdup},
    {"strndup", "ssz", run_strdup},
    {"strstr strpbrk", "sss", run_strstr},
    {"strchr strrchr", "ssi", run_strchr},
    {"strspn strcspn", "zss", run_strspn},
    {"isspace", "ii", run_isspace},
    {"isdigit", "ii", run_isdigit},
    {"isalpha", "ii", run_isalpha},
    {"isalnum", "ii", run_isalnum},
    {"tolower", "ii", run_tolower},
    {"toupper", "ii", run_toupper},
    {"snprintf", "iszs", run_snprintf},
    {"sprintf", "iss", run_snprintf},
    {"printf fprintf puts fputs putchar putc fputc fflush perror srand", "i", run_nothing},
    {"time clock", "l", run_nothing},
    {"abs", "ii", run_abs},
    {"labs llabs", "ll", run_abs},
    {"frexp", "ddp", run_frexp},
    {"modf", "ddp", run_modf},
    {"fma", "dddd", run_fma},
    {"bsearch", "pppzzp", run_bsearch},
    {"rand", "i", run_rand},
    {"qsort", "vpzzp", run_qsort},
    {"exit abort harness_fail", "v", run_stop},
    {"assert", "vb", run_stop},
    {"course_blank", "s", run_stop},
    {"rank_tokens", "vpzp", run_rank_tokens},
    {"harness_ask", "vspz", run_ask},
    {"clear()", "vp", run_clear},
    {"copy()", "vpp", run_copy},
    {"divide()", "vpd", run_divide},
    {"sum() largest()", "dp", run_reduce},
    {NULL, NULL, NULL},
};
