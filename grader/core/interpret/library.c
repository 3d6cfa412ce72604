#include "core/interpret/library.h"

#include <float.h>
#include <limits.h>
#include <math.h>

const char library_macros[] =
    "#define UINT64_C(n) n##UL\n#define INT64_C(n) n##L\n#define UINT32_C(n) n##U\n"
    "#define PRIu64 \"lu\"\n#define PRId64 \"ld\"\n#define PRIu32 \"u\"\n"
    "#define static_assert _Static_assert\n#define _Static_assert(...) int\n"
    "#define offsetof(type, member) ((size_t)&((type *)0)->member)\n";

const struct c_type *library_type(const char *name)
{
    static const struct {
        const char *names;
        const struct c_type *type;
    } types[] = {
        {"size_t uint64_t uintptr_t uintmax_t uint_fast64_t uint_least64_t", &c_size},
        {"ssize_t ptrdiff_t int64_t intptr_t intmax_t int_fast64_t time_t clock_t", &c_long},
        {"uint32_t", &c_unsigned},
        {"int32_t", &c_int},
        {"uint16_t", &c_unsigned_short},
        {"int16_t", &c_short},
        {"uint8_t", &c_unsigned_char},
        {"int8_t", &c_signed_char},
        {"double_t", &c_double},
    };
    for (size_t i = 0; g_str_has_suffix(name, "_t") && i < G_N_ELEMENTS(types); i++)
        if (text_is_among(name, types[i].names))
            return types[i].type;
    return NULL;
}

const struct node *library_constant(struct unit *unit, const char *name)
{
    static const struct {
        const char *names;
        const struct c_type *type;
        union value value;
    } constants[] = {
        {"true", &c_bool, {1}},
        {"false", &c_bool, {0}},
        {"EXIT_SUCCESS", &c_int, {0}},
        {"EXIT_FAILURE", &c_int, {1}},
        {"CHAR_BIT", &c_int, {8}},
        {"NULL stdout stderr __func__", &c_void_pointer, {0}},
        {"INT_MAX INT32_MAX RAND_MAX", &c_int, {INT32_MAX}},
        {"INT_MIN INT32_MIN", &c_int, {INT32_MIN}},
        {"UINT_MAX UINT32_MAX", &c_unsigned, {UINT32_MAX}},
        {"LONG_MAX LLONG_MAX INT64_MAX PTRDIFF_MAX", &c_long, {INT64_MAX}},
        {"LONG_MIN LLONG_MIN INT64_MIN", &c_long, {INT64_MIN}},
        {"SIZE_MAX ULONG_MAX ULLONG_MAX UINT64_MAX", &c_size, {-1}},
        {"INFINITY HUGE_VALF", &c_float, {.f = INFINITY}},
        {"HUGE_VAL HUGE_VALL", &c_double, {.f = INFINITY}},
        {"NAN", &c_float, {.f = NAN}},
        {"DBL_MAX LDBL_MAX", &c_double, {.f = DBL_MAX}},
        {"DBL_MIN", &c_double, {.f = DBL_MIN}},
        {"DBL_TRUE_MIN", &c_double, {.f = DBL_TRUE_MIN}},
        {"DBL_EPSILON", &c_double, {.f = DBL_EPSILON}},
        {"FLT_MAX", &c_float, {.f = FLT_MAX}},
        {"FLT_MIN", &c_float, {.f = FLT_MIN}},
        {"FLT_EPSILON", &c_float, {.f = FLT_EPSILON}},
        {"M_E", &c_double, {.f = G_E}},
        {"M_PI", &c_double, {.f = G_PI}},
        {"M_LN2", &c_double, {.f = G_LN2}},
        {"M_LN10", &c_double, {.f = G_LN10}},
        {"M_LOG2E", &c_double, {.f = 1 / G_LN2}},
        {"M_LOG10E", &c_double, {.f = 1 / G_LN10}},
        {"M_SQRT2", &c_double, {.f = G_SQRT2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (text_is_among(name, constants[i].names))
            return node_constant(unit, constants[i].type, constants[i].value);
    return NULL;
}

/* These are macros in math.h. */
static double is_nan(double x)
{
    return isnan(x) != 0;
}

static double is_infinite(double x)
{
    return isinf(x) ? copysign(1, x) : 0;
}

static double is_finite(double x)
{
    return isfinite(x) != 0;
}

static double is_normal(double x)
{
    return isnormal(x) != 0;
}

static double sign_bit(double x)
{
    return signbit(x) != 0;
}

static double scale(double x, double power)
{
    return ldexp(x, (int)fmin(fmax(power, -5000), 5000)); /* unlike CLAMP, these drop a NaN */
}

#define UNARY(name)            \
    {                          \
#name, 'd', name, NULL \
    }
#define BINARY(name)           \
    {                          \
#name, 'd', NULL, name \
    }
static const struct maths {
    const char *name;
    char result;
    double (*unary)(double);
    double (*binary)(double, double);
} maths[] = {
    UNARY(exp),
    UNARY(exp2),
    UNARY(expm1),
    UNARY(log),
    UNARY(log2),
    UNARY(log10),
    UNARY(log1p),
    UNARY(sqrt),
    UNARY(cbrt),
    UNARY(fabs),
    UNARY(floor),
    UNARY(ceil),
    UNARY(round),
    UNARY(trunc),
    UNARY(rint),
    UNARY(nearbyint),
    UNARY(sin),
    UNARY(cos),
    UNARY(tan),
    UNARY(tanh),
    UNARY(atan),
    UNARY(erf),
    UNARY(erfc),
    UNARY(tgamma),
    UNARY(lgamma),
    BINARY(pow),
    BINARY(fmax),
    BINARY(fmin),
    BINARY(fmod),
    BINARY(fdim),
    BINARY(hypot),
    BINARY(atan2),
    BINARY(copysign),
    BINARY(nextafter),
    {"ldexp", 'd', NULL, scale},
    {"scalbn", 'd', NULL, scale},
    UNARY(logb),
    UNARY(sinh),
    UNARY(cosh),
    UNARY(asin),
    UNARY(acos),
    BINARY(remainder),
    {"lround", 'l', round, NULL},
    {"llround", 'l', round, NULL},
    {"lrint", 'l', rint, NULL},
    {"isnan", 'i', is_nan, NULL},
    {"isinf", 'i', is_infinite, NULL},
    {"isfinite", 'i', is_finite, NULL},
    {"isnormal", 'i', is_normal, NULL},
    {"signbit", 'i', sign_bit, NULL},
};

static const struct c_type *lettered_type(char letter)
{
    static const char letters[] = "vbilzfdps";
    const struct c_type *const types[] = {&c_void,  &c_bool,   &c_int,          &c_long,  &c_size,
                                          &c_float, &c_double, &c_void_pointer, &c_string};
    return types[strchr(letters, letter) - letters];
}

static struct routine *new_routine(struct unit *unit, struct routine model, const char *signature)
{
    struct c_type *type = unit_alloc(unit, sizeof *type);
    *type = (struct c_type){.kind = C_FUNCTION,
                            .size = 1,
                            .base = lettered_type(*signature),
                            .fields = unit_list(unit)};
    while (*++signature) {
        struct c_field *parameter = unit_alloc(unit, sizeof *parameter);
        parameter->type = lettered_type(*signature);
        g_ptr_array_add(type->fields, parameter);
    }
    struct routine *routine = unit_alloc(unit, sizeof *routine);
    *routine = model;
    routine->name = unit_name(unit, model.name);
    routine->type = type;
    routine->number = (int)unit->routines->len;
    routine->is_library = true;
    g_ptr_array_add(unit->routines, routine);
    g_hash_table_insert(unit->library, (char *)routine->name, routine);
    return routine;
}

struct routine *library_routine(struct unit *unit, const char *name)
{
    struct routine *known = g_hash_table_lookup(unit->library, name);
    if (known)
        return known;
    for (const struct builtin_entry *entry = builtin_entries; entry->names; entry++)
        if (text_is_among(name, entry->names))
            return new_routine(unit, (struct routine){.name = name, .run = entry->run},
                               entry->signature);
    for (const struct maths *entry = maths; entry < maths + G_N_ELEMENTS(maths); entry++) {
        const char *suffix = g_str_has_prefix(name, entry->name) ? name + strlen(entry->name) : "?";
        if (*suffix && !text_is_among(suffix, "f l"))
            continue;
        char signature[4];
        g_strlcpy(signature, *suffix == 'f' ? "fff" : "ddd", entry->binary ? 4 : 3);
        if (entry->result != 'd')
            signature[0] = entry->result;
        return new_routine(
            unit, (struct routine){.name = name, .unary = entry->unary, .binary = entry->binary},
            signature);
    }
    return NULL;
}
