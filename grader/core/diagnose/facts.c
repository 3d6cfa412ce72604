/* What is true of a wrong output, for when its cause has not been found. */
#include "core/diagnose/remarks.h"

#include <math.h>

enum {
    MOST_COMPARED = 400 /* elements */
};

/* One output of a case that returned, as numbers. */
struct output {
    const struct probe *probe;
    size_t arg, count;
    double want[MOST_COMPARED], got[MOST_COMPARED];
};

static bool read_output(const struct probe *probe, size_t arg, struct output *output)
{
    const struct test *test = probe->test;
    enum type type = test->call.function->args[arg].type;
    if (probe->fault || type == TYPE_CHAR || !test->call.function->args[arg].writes ||
        outcome_difference(&test->call, &test->expected, &probe->got, arg) == SIZE_MAX)
        return false;
    output->probe = probe;
    output->arg = arg;
    output->count = outcome_count(&test->call, &test->expected, arg);
    if (output->count > MOST_COMPARED ||
        output->count != outcome_count(&test->call, &probe->got, arg))
        return false;
    for (size_t i = 0; i < output->count; i++) {
        if (value_is_unset(probe->got.out[arg], type, i))
            return false;
        output->want[i] = value_number(test->expected.out[arg], type, i);
        output->got[i] = value_number(probe->got.out[arg], type, i);
    }
    return true;
}

static bool about(double a, double b)
{
    return a == b || (isfinite(a) && fabs(a - b) <= 1e-5 * fmax(fabs(a), 1e-3));
}

/* A way in which an output can be made from the expected one, and a number. */
enum relation {
    TIMES,
    OVER,
    PLUS,
    MINUS,
    FROM, /* the number, less the expected value */
    REVERSED,
    LOGARITHM,
    EXPONENTIAL,
    SHIFTED_ON,
    SHIFTED_BACK
};

static bool is_related(const struct output *output, enum relation relation, double number)
{
    size_t count = output->count;
    for (size_t i = 0; i < count; i++) {
        double want = output->want[i];
        const double made[] = {want * number,
                               want / number,
                               want + number,
                               want - number,
                               number - want,
                               output->want[count - 1 - i],
                               log(want),
                               exp(want),
                               i > 0 ? output->want[i - 1] : output->got[i],
                               i + 1 < count ? output->want[i + 1] : output->got[i]};
        if (!about(made[relation], output->got[i]))
            return false;
    }
    return relation < SHIFTED_ON || count > 3;
}

/* A relation is told only if it holds on every case that this output is wrong on, and on two at
 * least. input is the argument that gives the number, or -1. */
static bool always_related(const struct subject *subject, size_t arg, enum relation relation,
                           int input, double number)
{
    int count = 0;
    FOR_EACH (const struct probe, probe, subject->probes) {
        struct output output;
        if (!read_output(probe, arg, &output))
            continue;
        number = input < 0 ? number
                           : value_number(probe->test->call.in[input],
                                          subject->function->args[input].type, 0);
        if (!is_related(&output, relation, number))
            return false;
        count++;
    }
    return count >= 2;
}

static char *find_relation(const struct subject *subject, const struct output *output)
{
    static const char *const words[] = {"times", "divided by", "plus", "minus"};
    static const struct {
        enum relation relation;
        double number;
        const char *text;
    } plain[] = {{TIMES, -1, "the expected value with the opposite sign"},
                 {FROM, 1, "1 minus the expected value"},
                 {REVERSED, 0, "the expected values in reverse order"},
                 {LOGARITHM, 0, "the logarithm of the expected value"},
                 {EXPONENTIAL, 0, "e to the power of the expected value"},
                 {SHIFTED_ON, 0, "the expected values, each one place too late"},
                 {SHIFTED_BACK, 0, "the expected values, each one place too early"}};
    const struct function *function = subject->function;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (always_related(subject, output->arg, plain[i].relation, -1, plain[i].number))
            return g_strdup(plain[i].relation == FROM &&
                                    function->args[output->arg].type == TYPE_BOOL
                                ? "the opposite of what is expected"
                                : plain[i].text);
    size_t at = 0;
    while (at + 1 < output->count && about(output->want[at], output->got[at]))
        at++;
    double want = output->want[at];
    double got = output->got[at];
    const double numbers[] = {got / want, want / got, got - want, want - got};
    for (enum relation relation = TIMES; relation <= MINUS; relation++)
        if (isfinite(numbers[relation]) && numbers[relation] > (relation <= OVER) &&
            always_related(subject, output->arg, relation, -1, numbers[relation]))
            return g_strdup_printf("the expected value %s %.6g", words[relation],
                                   numbers[relation]);
    for (enum relation relation = TIMES; relation <= MINUS; relation++)
        for (int input = 0; input < (int)function->count; input++)
            if (function->args[input].reads && !function->args[input].array &&
                always_related(subject, output->arg, relation, input, 0))
                return g_strdup_printf("the expected value %s `%s`", words[relation],
                                       function->args[input].label);
    return NULL;
}

/* What is true of an array on this one case. */
static char *describe_array(struct output *output, const char *name, enum type type)
{
    double want = 0;
    double got = 0;
    size_t wrong = 0;
    size_t last_wrong = 0;
    bool level = true;
    for (size_t i = 0; i < output->count; i++) {
        want += output->want[i];
        got += output->got[i];
        level = level && output->got[i] == output->got[0];
        if (!about(output->want[i], output->got[i]))
            wrong++, last_wrong = i;
    }
    if (!isfinite(got) || output->count < 2)
        return NULL;
    if (type == TYPE_BOOL && want != got)
        return g_strdup_printf("%s is true in %.0f place%s, where it should be in %.0f.", name, got,
                               got == 1 ? "" : "s", want);
    if (level)
        return g_strdup_printf("every element of %s is %.6g.", name, output->got[0]);
    bool in_proportion = want != 0 && is_related(output, TIMES, got / want);
    if (!about(want, got) && (about(want, 1) || in_proportion))
        return g_strdup_printf("%s adds up to %.6g, and should add up to %.6g.%s", name, got, want,
                               in_proportion ? " Its proportions are right." : "");
    if (wrong == 1 && output->count > 2 && (last_wrong == 0 || last_wrong == output->count - 1))
        return g_strdup_printf("only the %s element of %s is wrong.", last_wrong ? "last" : "first",
                               name);
    qsort(output->want, output->count, sizeof(double), compare_numbers);
    qsort(output->got, output->count, sizeof(double), compare_numbers);
    return is_related(output, TIMES, 1)
               ? g_strdup_printf("%s holds the right values, but in the wrong places.", name)
               : NULL;
}

/* An input that has one value on all the cases that fail, and on none that passes. */
static char *describe_failing(const struct subject *subject)
{
    const struct function *function = subject->function;
    for (size_t i = 0; i < function->count; i++) {
        const struct arg *arg = &function->args[i];
        if (!arg->reads || arg->array)
            continue;
        double value = value_number(subject->failing->test->call.in[i], arg->type, 0);
        bool divides = true;
        int failing = 0;
        FOR_EACH (const struct probe, probe, subject->probes) {
            divides = divides && probe->passed !=
                                     (value_number(probe->test->call.in[i], arg->type, 0) == value);
            failing += !probe->passed;
        }
        if (divides && (failing >= 2 || value == 0) && failing < (int)subject->probes->len)
            return g_strdup_printf("It fails just those cases in which `%s` is %.6g.", arg->label,
                                   value);
    }
    return NULL;
}

char *output_fact(struct subject *subject)
{
    FOR_EACH (struct probe, probe, subject->probes)
        (void)subject_run(subject, probe, probe->allowance);
    g_autofree char *failing = describe_failing(subject);
    for (size_t arg = 0; arg < subject->function->count; arg++) {
        const struct arg *given = &subject->function->args[arg];
        struct output output;
        if (!read_output(subject->failing, arg, &output) || output.count == 0)
            continue;
        g_autofree char *name = strcmp(given->label, "return") == 0
                                    ? g_strdup("your result")
                                    : g_strdup_printf("your `%s`", given->label);
        g_autofree char *relation = find_relation(subject, &output);
        g_autofree char *fact = relation ? g_strdup_printf("%s is %s.", name, relation)
                                         : describe_array(&output, name, given->type);
        g_autofree char *where =
            g_strdup_printf("On the case \"%s\"", subject->failing->test->name);
        if (fact)
            return g_strdup_printf("%s, %s%s%s", relation ? "Wherever it is wrong" : where, fact,
                                   failing ? " " : "", failing ? failing : "");
    }
    return g_steal_pointer(&failing);
}

static bool gives_not_finite(const struct probe *probe)
{
    for (size_t arg = 0; arg < probe->test->call.function->count; arg++) {
        struct output output;
        bool wrong = read_output(probe, arg, &output);
        for (size_t i = 0; wrong && i < output.count; i++)
            if (!isfinite(output.got[i]) && output.got[i] != output.want[i])
                return true;
    }
    return probe->fault == FAULT_CONVERSION;
}

static void add_origin(GString *text, const char *start, const struct event *event)
{
    g_autofree char *code = node_text(event->node);
    g_autofree char *sum = event_text(event);
    bool by_zero = event->node->op == OP_DIVIDE && event->b.f == 0;
    g_string_append_printf(text, "%s line %d, where `%s` %s %s.", start, event->node->line, code,
                           by_zero ? "divides by zero:" : "works out", sum);
}

struct remark remark_on_not_finite(const struct observation *seen)
{
    const struct event *nan = seen->not_a_number.node ? &seen->not_a_number : NULL;
    const struct event *infinite =
        seen->infinite.node && (!nan || isinf(nan->a.f) || isinf(nan->b.f)) ? &seen->infinite
                                                                            : NULL;
    if ((!nan && !infinite) || !gives_not_finite(seen->probe))
        return (struct remark){0};
    GString *text = g_string_new(NULL);
    if (nan)
        add_origin(text, "The NaN (not a number) starts on", nan);
    if (infinite)
        add_origin(text, nan ? " The infinity comes from" : "The infinity comes from", infinite);
    return (struct remark){
        g_string_free(text, FALSE),
        {(infinite ? infinite : nan)->node->line, infinite && nan ? nan->node->line : 0}};
}

struct remark remark_on_leak(const struct observation *seen)
{
    const struct machine *machine = seen->subject->exercise->machine;
    for (uint32_t i = 1; !seen->probe->fault && i < machine->block_count; i++) {
        const struct block *block = &machine->blocks[i];
        if (block->kind != BLOCK_HEAP || !block->live || !block->made_at->own)
            continue;
        int line = block->made_at->line;
        if (seen->last_return && seen->last_return->kind == NODE_RETURN)
            return (struct remark){g_strdup_printf("The memory that line %d allocates has not been "
                                                   "freed when the function returns, on line %d.",
                                                   line, seen->last_return->line),
                                   {seen->last_return->line, line}};
        return (struct remark){
            g_strdup_printf(
                "The memory that line %d allocates has not been freed when the function ends.",
                line),
            {line, node_last_line(machine->unit, seen->subject->routine->body)}};
    }
    return (struct remark){0};
}
