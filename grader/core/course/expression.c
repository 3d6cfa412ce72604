#include "core/course/expression.h"

#include <math.h>

enum {
    MAX_DEPTH = 32
};

struct reader {
    const struct function *function;
    const double *inputs; /* or NULL */
    const char *at;
    const char *problem; /* with what stands at `at`; NULL while there is none */
    bool integers_only;
    int depth;
};

struct number {
    double value;
    bool real; /* if not, dividing drops the remainder */
};

static struct number read_sum(struct reader *reader);

/* Step over the next character and return it, if it is one of these; otherwise return 0. */
static char take(struct reader *reader, const char *characters)
{
    if (reader->problem)
        return '\0';
    reader->at += strspn(reader->at, " \t\n");
    if (!*reader->at || !strchr(characters, *reader->at))
        return '\0';
    return *reader->at++;
}

static struct number refuse(struct reader *reader, const char *problem)
{
    reader->problem = reader->problem ? reader->problem : problem;
    return (struct number){NAN, false};
}

static struct number read_constant(struct reader *reader)
{
    char *end;
    struct number number = {g_ascii_strtod(reader->at, &end), false};
    number.real = number.value != floor(number.value) ||
                  memchr(reader->at, '.', (size_t)(end - reader->at)) != NULL;
    if (reader->at[0] == '0' && g_ascii_isdigit(reader->at[1]))
        return refuse(reader, "expected a number without a leading 0");
    if (number.real && reader->integers_only)
        return refuse(reader, "expected a whole number");
    reader->at = end + strspn(end, "uUlL");
    return number;
}

static struct number read_argument(struct reader *reader)
{
    const struct function *function = reader->function;
    size_t length = strspn(reader->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    g_autofree char *name = g_strndup(reader->at, length);
    int index = function_arg(function, name);
    const struct arg *arg = index < 0 ? NULL : &function->args[index];
    if (!arg || !arg->reads || (arg->array && strcmp(arg->length, "1") != 0))
        return refuse(reader, "expected a number, or the name of an input that is one number");
    if (arg->type == TYPE_DOUBLE && reader->integers_only)
        return refuse(reader, "expected an integer argument");
    reader->at += length;
    return (struct number){reader->inputs ? reader->inputs[index] : NAN, arg->type == TYPE_DOUBLE};
}

static struct number read_factor(struct reader *reader)
{
    char opening = take(reader, "(+-");
    if (reader->problem || reader->depth == MAX_DEPTH)
        return refuse(reader, "it is nested too deeply");
    if (!opening)
        return g_ascii_isdigit(*reader->at) ? read_constant(reader) : read_argument(reader);
    reader->depth++;
    struct number number = opening == '(' ? read_sum(reader) : read_factor(reader);
    reader->depth--;
    number.value *= opening == '-' ? -1 : 1;
    return opening != '(' || take(reader, ")") ? number : refuse(reader, "expected )");
}

static struct number read_product(struct reader *reader)
{
    struct number left = read_factor(reader);
    for (char sign; (sign = take(reader, "*/%"));) {
        struct number right = read_factor(reader);
        left.real |= right.real;
        if (sign == '*')
            left.value *= right.value;
        else if (sign == '%' || right.value == 0)
            left.value = fmod(left.value, right.value);
        else
            left.value = left.real ? left.value / right.value : trunc(left.value / right.value);
    }
    return left;
}

static struct number read_sum(struct reader *reader)
{
    struct number left = read_product(reader);
    for (char sign; (sign = take(reader, "+-"));) {
        struct number right = read_product(reader);
        left.real |= right.real;
        left.value += sign == '+' ? right.value : -right.value;
    }
    return left;
}

static bool read_whole(struct reader reader, double *value, GError **error)
{
    const char *text = reader.at;
    *value = read_sum(&reader).value;
    if (*reader.at)
        refuse(&reader, "expected one of + - * / %");
    return !reader.problem || fail_with(error, "cannot read \"%s\" at character %d: %s", text,
                                        (int)(reader.at - text) + 1, reader.problem);
}

bool expression_check_length(const struct function *function, const char *text, GError **error)
{
    double value;
    return read_whole((struct reader){.function = function, .at = text, .integers_only = true},
                      &value, error);
}

bool expression_value(const struct function *function, const double *inputs, const char *text,
                      double *value, GError **error)
{
    return read_whole((struct reader){.function = function, .inputs = inputs, .at = text}, value,
                      error);
}
