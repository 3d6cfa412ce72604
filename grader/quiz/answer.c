/* Each value is wrapped in <span data-of="name">, which lets a program read the printed page. */
#include "quiz/answer.h"

#include "core/base/text.h"
#include "quiz/inputs.h"

#include <math.h>

enum {
    ANSWER_DECIMALS = 2
};

/* Two numbers are apart if they differ by both of these. Someone who keeps two decimals at every
 * step stays within half of that. */
#define LEAST_GAP 0.07
#define LEAST_SHARE 0.1

struct answer *answer_new(void)
{
    struct answer *answer = g_new(struct answer, 1);
    *answer = (struct answer){g_string_new(NULL), g_string_new(NULL),
                              g_array_new(FALSE, FALSE, sizeof(double)), .printable = true};
    return answer;
}

void answer_free(void *data)
{
    struct answer *answer = data;
    if (!answer)
        return;
    g_string_free(answer->html, TRUE);
    g_string_free(answer->exact, TRUE);
    g_array_unref(answer->numbers);
    g_free(answer);
}

int number_decimals(double number)
{
    int decimals = 0;
    while (decimals < INPUT_DECIMALS && fabs(remainder(number * pow(10, decimals), 1)) > 1e-7)
        decimals++;
    return decimals;
}

void html_add_number(GString *html, double number, int decimals, bool as_c)
{
    /* A half rounds away from zero, as it does on paper, even if its double lies just short. */
    double scale = pow(10, decimals), size = round(fabs(number) * scale + 1e-7) / scale;
    if (number < 0 && size > 0)
        g_string_append(html, as_c ? "-" : "\u2212");
    if (isinf(size))
        g_string_append(html, as_c ? "INFINITY" : "\u221e");
    else
        g_string_append_printf(html, "%.*f", decimals, size);
}

/* A token loses the space before it, unless that is all that tells it from another. */
static void add_name(GString *html, const GPtrArray *names, size_t index)
{
    const char *name = names->pdata[index];
    bool bare = name[0] == ' ' && name[1];
    FOR_EACH (const char, other, names)
        bare = bare && strcmp(other, name + 1) != 0;
    g_autofree char *safe = text_safe(name + bare);
    g_autoptr(GString) visible = g_string_new(safe);
    g_string_replace(visible, " ", "\u2423", 0);
    g_string_replace(visible, "\n", "\\n", 0);
    g_string_replace(visible, "\t", "\\t", 0);
    html_add(html, "<code>%s</code>", visible->str);
}

/* A case writes a list of texts as one string, with | between them. */
static void add_string(struct answer *answer, GBytes *value)
{
    g_autofree char *raw = value_string(value);
    g_autofree char *text = text_safe(raw);
    g_auto(GStrv) parts = g_strsplit(text, "|", -1);
    html_add(answer->html, "<code>\"%s\"</code>", *parts ? *parts : "");
    for (size_t i = 1; *parts && parts[i]; i++)
        html_add(answer->html, ", <code>\"%s\"</code>", parts[i]);
    g_string_append_printf(answer->exact, "%s\n", text);
}

/* One argument of the call, on its way to the page. */
struct shown {
    const struct arg *arg;
    GBytes *value;
    size_t count;
    bool is_output, as_c;
    int decimals;
};

static struct shown find_shown(struct values values, size_t index)
{
    const struct call *call = &values.test->call;
    struct shown shown = {&call->function->args[index], call->in[index], call->counts[index],
                          .as_c = values.question->kind != QUESTION_RESULT};
    shown.is_output = values.outcome && shown.arg->writes;
    if (shown.is_output) {
        shown.value = values.outcome->out[index];
        shown.count = shown.value ? outcome_count(call, values.outcome, index) : 0;
        shown.decimals = shown.arg->type == TYPE_DOUBLE ? ANSWER_DECIMALS : 0;
    }
    for (size_t i = 0; !shown.is_output && shown.value && i < shown.count; i++)
        shown.decimals =
            MAX(shown.decimals, number_decimals(value_number(shown.value, shown.arg->type, i)));
    return shown;
}

static void note_value(struct answer *answer, const struct shown *shown, size_t i,
                       const struct question *question)
{
    enum type type = shown->arg->type;
    double number = answer->last = value_number(shown->value, type, i);
    if (type == TYPE_DOUBLE)
        g_array_append_val(answer->numbers, number);
    else
        g_string_append_printf(answer->exact, "%.0f ", number);
    if (shown->is_output && (value_is_unset(shown->value, type, i) || !(fabs(number) < 1e9) ||
                             number < question->least || number > question->most))
        answer->printable = false;
}

static void add_element(struct answer *answer, const struct shown *shown, size_t i,
                        struct values values)
{
    static const char *const flags[2][2] = {{"no", "yes"}, {"false", "true"}};
    note_value(answer, shown, i, values.question);
    double number = answer->last;
    const GPtrArray *names = shown->as_c ? NULL : test_names(values.test, shown->arg->value);
    if (shown->arg->type == TYPE_BOOL)
        g_string_append(answer->html, flags[shown->as_c][number != 0]);
    else if (!names)
        html_add_number(answer->html, number, shown->decimals, shown->as_c);
    else if (number >= 0 && number < names->len)
        add_name(answer->html, names, (size_t)number);
    else
        answer->printable = false;
}

static void add_array(struct answer *answer, const struct shown *shown, struct values values)
{
    /* In words, a mask is the names that it keeps. */
    const GPtrArray *names = test_names(values.test, shown->arg->index);
    bool as_names =
        !shown->as_c && shown->arg->type == TYPE_BOOL && names && names->len == shown->count;
    size_t listed = 0;
    g_string_append(answer->html, shown->as_c ? "{" : "");
    for (size_t i = 0; i < shown->count; i++) {
        if (as_names)
            note_value(answer, shown, i, values.question);
        if (as_names && answer->last == 0)
            continue;
        g_string_append(answer->html, listed++ ? ", " : "");
        if (as_names)
            add_name(answer->html, names, i);
        else
            add_element(answer, shown, i, values);
    }
    g_string_append(answer->html, shown->as_c ? "}" : listed ? "" : "none");
    g_string_append_printf(answer->exact, "(%zu) ", shown->count);
}

/* element is SIZE_MAX for the whole of the argument or list. */
static bool add_named(struct answer *answer, const char *name, size_t element, struct values values,
                      GError **error)
{
    int index = function_arg(values.question->function, name);
    bool is_array = index >= 0 && values.question->function->args[index].array;
    const GPtrArray *names = is_array ? NULL : test_names(values.test, name);
    if (names && element < names->len) {
        add_name(answer->html, names, element);
        return true;
    }
    if (index < 0)
        return fail_with(error, "{%s} is neither an argument nor one name of a list", name);
    struct shown shown = find_shown(values, (size_t)index);
    bool missing = !shown.value || (element != SIZE_MAX && element >= shown.count);
    if (missing && !shown.is_output)
        return fail_with(error, "{%s} is no input, or has too few elements", name);
    answer->inputs[index] |= !shown.is_output;
    if (missing)
        answer->printable = false;
    else if (shown.arg->type == TYPE_CHAR)
        add_string(answer, shown.value);
    else if (element == SIZE_MAX && shown.arg->array && strcmp(shown.arg->length, "1") != 0)
        add_array(answer, &shown, values);
    else
        add_element(answer, &shown, element == SIZE_MAX ? 0 : element, values);
    return true;
}

/* If text opens with {name} or {name[2]}, the length of that; otherwise 0. */
static size_t read_placeholder(const char *text, size_t *name_length, size_t *element)
{
    const char *at = text + 1;
    *name_length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (*name_length == 0 || g_ascii_isdigit(*at))
        return 0;
    at += *name_length;
    size_t digits = *at == '[' ? strspn(at + 1, G_CSET_DIGITS) : 0;
    *element = digits ? (size_t)g_ascii_strtoull(at + 1, NULL, 10) : SIZE_MAX;
    at += digits && at[digits + 1] == ']' ? digits + 2 : 0;
    return *at == '}' ? (size_t)(at + 1 - text) : 0;
}

bool answer_fill(struct answer *answer, const char *html, struct values values, GError **error)
{
    for (const char *at = html; *at; at++) {
        size_t name_length = 0, element = 0;
        size_t length = *at == '{' ? read_placeholder(at, &name_length, &element) : 0;
        if (length == 0) {
            g_string_append_c(answer->html, *at);
            continue;
        }
        g_autofree char *name = g_strndup(at + 1, name_length);
        if (strcmp(name, "prompt") == 0 && function_arg(values.question->function, name) < 0) {
            g_autofree char *prompt = text_safe(values.test->prompt);
            html_add(answer->html, "%s", prompt);
        } else {
            g_string_append_printf(answer->html, "<span data-of=\"%.*s\">", (int)length - 2,
                                   at + 1);
            if (!add_named(answer, name, element, values, error))
                return false;
            g_string_append(answer->html, "</span>");
        }
        at += length - 1;
    }
    return true;
}

static double number_of(const struct answer *answer, guint i)
{
    return g_array_index(answer->numbers, double, i);
}

static double least_gap(double a, double b)
{
    return fmax(LEAST_GAP, LEAST_SHARE * fmax(fabs(a), fabs(b)));
}

static bool same_shape(const struct answer *a, const struct answer *b)
{
    return g_string_equal(a->exact, b->exact) && a->numbers->len == b->numbers->len;
}

bool answers_are_apart(const struct answer *a, const struct answer *b)
{
    if (g_string_equal(a->html, b->html))
        return false;
    bool apart = !same_shape(a, b);
    for (guint i = 0; !apart && i < a->numbers->len; i++) {
        double x = number_of(a, i), y = number_of(b, i);
        apart = fabs(x - y) >= least_gap(x, y);
    }
    return apart;
}

bool answer_is_between(const struct answer *answer, const struct answer *lower,
                       const struct answer *higher)
{
    bool between = same_shape(answer, lower) && same_shape(answer, higher);
    for (guint i = 0; between && i < answer->numbers->len; i++) {
        double x = number_of(answer, i);
        between = fabs(number_of(lower, i) + number_of(higher, i) - 2 * x) < least_gap(x, x) / 2;
    }
    return between;
}
