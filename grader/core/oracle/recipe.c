#include "core/oracle/recipe.h"

#include "core/course/expression.h"

#include <math.h>

/* An input as it is put together. Text is held as the numbers of its bytes. */
typedef struct dish {
    GArray *numbers;
    json_t *labels; /* one for each number, or fewer if they are not all known */
    json_t *about;  /* of the case, to receive a prompt */
} Dish;

static struct dish dish_new(json_t *about)
{
    return (struct dish){g_array_new(FALSE, TRUE, sizeof(double)), json_array(), about};
}

static void dish_clear(struct dish *dish)
{
    g_array_unref(dish->numbers);
    json_decref(dish->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dish, dish_clear)

static void dish_append(struct dish *dish, const struct dish *part)
{
    if (json_array_size(dish->labels) == dish->numbers->len)
        json_array_extend(dish->labels, part->labels);
    g_array_append_vals(dish->numbers, part->numbers->data, part->numbers->len);
}

static bool make(struct kitchen *kitchen, const json_t *input, struct order order,
                 struct dish *dish, GError **error);

static void add_computed(const struct kitchen *kitchen, struct dish *dish, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (kitchen->for_table && isfinite(number) && number != floor(number))
        number = g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", number), NULL);
    g_array_append_val(dish->numbers, number);
}

static json_t *valid_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

/* With "count", the column is cut, or starts again, to give that many numbers. */
static bool make_data(const struct kitchen *kitchen, const json_t *input, struct order order,
                      struct dish *dish, GError **error)
{
    json_object_set_new(kitchen->sources, json_text(input, "data"), json_string("data set"));
    nt_column column;
    if (!recipe_column(input, kitchen->shift, &column, error))
        return false;
    size_t count = json_object_get(input, "count") && column.n ? order.count : column.n;
    for (size_t i = 0; i < count; i++) {
        add_computed(kitchen, dish, column.values[i % column.n]);
        if (column.labels && kitchen->for_table)
            json_array_append_new(dish->labels, valid_text(column.labels[i % column.n]));
    }
    if (column.prompt && !json_object_get(dish->about, "prompt"))
        json_object_set_new(dish->about, "prompt", valid_text(column.prompt));
    nt_column_free(&column);
    return true;
}

static bool make_call(struct kitchen *kitchen, const json_t *input, struct dish *dish,
                      GError **error)
{
    const char *name = json_text(input, "call");
    g_auto(Call) call = {.function = course_function(kitchen->solver->course, name, NULL)};
    if (!call.function)
        return fail_with(error, "no lesson has a function called %s", name);
    int output = function_arg(call.function, json_text(input, "output"));
    if (json_object_get(input, "output") && (output < 0 || !call.function->args[output].writes))
        return fail_with(error, "%s has no output called %s", name, json_text(input, "output"));
    json_auto_t *args = recipe_call_args(input);
    json_auto_t *about = json_object();
    g_auto(Outcome) outcome = {0};
    if (!recipe_make_call(kitchen, args, &call, about, error) ||
        !solver_call(kitchen->solver, &call, &outcome, error))
        return false;

    for (size_t i = 0; output < 0 && i < call.function->count; i++)
        output = call.function->args[i].writes ? (int)i : -1;
    if (output < 0 || !outcome.out[output])
        return fail_with(error, "the solution's %s gave no such output", name);
    const struct arg *arg = &call.function->args[output];
    for (size_t i = 0; i < outcome_count(&call, &outcome, (size_t)output); i++)
        add_computed(kitchen, dish, value_number(outcome.out[output], arg->type, i));
    json_array_extend(dish->labels, json_object_get(json_object_get(about, "names"),
                                                    *arg->index ? arg->index : "tokens"));
    json_object_del(about, "names");
    json_object_update_missing(dish->about, about);
    return true;
}

static bool make_figure(const struct kitchen *kitchen, const char *name, struct dish *dish,
                        GError **error)
{
    json_object_set_new(kitchen->sources, name, json_string("figure"));
    const char *text = json_text(kitchen->figures, name);
    if (!*text)
        return fail_with(error, "there is no figure called %s", name);
    for (char *end; *(text += strspn(text, " \n")); text = end) {
        add_computed(kitchen, dish, g_ascii_strtod(text, &end));
        if (end == text)
            return fail_with(error, "the figure %s is not a list of numbers", name);
    }
    return true;
}

static bool make_choices(struct kitchen *kitchen, const json_t *input, struct order order,
                         struct dish *dish, GError **error)
{
    const json_t *choices = json_object_get(input, "one_of");
    const json_t *pieces = json_object_get(input, "pieces");
    if (json_object_get(input, "count") && (pieces || order.type == TYPE_CHAR))
        return fail_with(error, "\"count\" does not go with text or with \"pieces\"");
    /* Try every choice on a copy of the stream, so that no fault waits for the seed that draws it.
     */
    struct kitchen trial = *kitchen;
    json_auto_t *about = json_object();
    g_auto(Dish) all = dish_new(about);
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (!make(&trial, json_array_get(choices, i), order, &all, error))
            return false;
    if (!recipe_check_numbers(order.arg, all.numbers, error))
        return false;

    size_t picks = order.count == SIZE_MAX || order.type == TYPE_CHAR ? 1 : order.count;
    if (pieces) {
        size_t least, most;
        if (!recipe_count(order.call, json_array_get(pieces, 0), &least, error) ||
            !recipe_count(order.call, json_array_get(pieces, 1), &most, error))
            return false;
        if (least > most)
            return fail_with(error, "\"pieces\" goes from %zu down to %zu", least, most);
        picks = least + random_below(&kitchen->rng, most - least + 1);
    }
    for (size_t i = 0; i < picks && (pieces || dish->numbers->len < picks); i++) {
        const json_t *pick =
            json_array_get(choices, random_below(&kitchen->rng, json_array_size(choices)));
        if (!make(kitchen, pick, order, dish, error))
            return false;
    }
    return true;
}

static bool make_list(struct kitchen *kitchen, const json_t *list, struct order order,
                      struct dish *dish, GError **error)
{
    order.count = 1;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!make(kitchen, json_array_get(list, i), order, dish, error))
            return false;
    return true;
}

/* Where each number of a row goes: under its own label, which columns gains if need be, so that an
 * id means one token in every row. A number with no label keeps its position. */
static GArray *place_row(const struct dish *row, json_t *columns)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree bool *taken = g_new0(bool, json_array_size(columns) + row->numbers->len + 1);
    for (size_t i = 0; i < row->numbers->len; i++) {
        json_t *label = json_array_get(row->labels, i);
        size_t at = label ? 0 : i;
        while (at < json_array_size(columns) &&
               (taken[at] || (label && !json_equal(label, json_array_get(columns, at)))))
            at++;
        if (at == json_array_size(columns))
            json_array_append_new(columns, label ? json_incref(label) : json_sprintf("#%zu", at));
        taken[at] = true;
        g_array_append_val(places, at);
    }
    return places;
}

/* Join the inputs as rows of one length, with "pad" wherever a row has no number. */
static bool make_rows(struct kitchen *kitchen, const json_t *input, struct order order,
                      struct dish *dish, GError **error)
{
    const json_t *list = json_object_get(input, "join");
    double pad;
    if (!recipe_element(order, json_object_get(input, "pad"), &pad, error))
        return false;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct dish));
    g_array_set_clear_func(rows, (GDestroyNotify)dish_clear);
    json_auto_t *columns = json_array();
    order.count = 1;
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct dish row = dish_new(dish->about);
        g_array_append_val(rows, row);
        if (!make(kitchen, json_array_get(list, i), order, &row, error))
            return false;
        g_array_unref(place_row(&row, columns));
    }
    for (guint i = 0; i < rows->len; i++) {
        const struct dish *row = &g_array_index(rows, struct dish, i);
        g_autoptr(GArray) places = place_row(row, columns);
        size_t start = dish->numbers->len;
        for (size_t j = 0; j < json_array_size(columns); j++)
            g_array_append_val(dish->numbers, pad);
        for (guint j = 0; j < places->len; j++)
            g_array_index(dish->numbers, double, start + g_array_index(places, size_t, j)) =
                g_array_index(row->numbers, double, j);
        if (kitchen->for_table)
            json_array_extend(dish->labels, columns);
    }
    return true;
}

/* Apply "first", "add" and "shuffle". */
static bool season(struct kitchen *kitchen, const json_t *input, const struct call *call,
                   struct dish *dish, GError **error)
{
    size_t first = dish->numbers->len;
    if (json_object_get(input, "first") &&
        !recipe_count(call, json_object_get(input, "first"), &first, error))
        return false;
    g_array_set_size(dish->numbers, (guint)MIN(first, dish->numbers->len));
    size_t count = dish->numbers->len;
    while (json_array_size(dish->labels) > count)
        json_array_remove(dish->labels, json_array_size(dish->labels) - 1);

    double *numbers = (double *)(void *)dish->numbers->data;
    for (size_t i = 0; i < count; i++)
        numbers[i] += json_number(input, "add");
    for (size_t i = count; json_flag(input, "shuffle") && i-- > 1;) {
        size_t j = random_below(&kitchen->rng, i + 1);
        double number = numbers[i];
        numbers[i] = numbers[j];
        numbers[j] = number;
        if (json_array_size(dish->labels) == count) {
            json_t *label = json_incref(json_array_get(dish->labels, i));
            json_array_set(dish->labels, i, json_array_get(dish->labels, j));
            json_array_set_new(dish->labels, j, label);
        }
    }
    return true;
}

static bool make_object(struct kitchen *kitchen, const json_t *input, struct order order,
                        struct dish *dish, GError **error)
{
    enum input_kind kind = INPUT_CALL;
    if (!recipe_kind(input, &kind, error))
        return false;
    if (kind == INPUT_CALL)
        return make_call(kitchen, input, dish, error);
    const json_t *count = json_object_get(input, "count");
    if (count && !recipe_count(order.call, count, &order.count, error))
        return false;
    if (kind == INPUT_DATA)
        return make_data(kitchen, input, order, dish, error);
    if (kind == INPUT_FIGURE)
        return make_figure(kitchen, json_text(input, "figure"), dish, error);
    if (kind == INPUT_JOIN)
        return json_object_get(input, "pad")
                   ? make_rows(kitchen, input, order, dish, error)
                   : make_list(kitchen, json_object_get(input, "join"), order, dish, error);
    if (kind == INPUT_ONE_OF)
        return make_choices(kitchen, input, order, dish, error);
    if (kind != INPUT_RANDOM)
        return recipe_make_random(&kitchen->rng, input, order, dish->numbers, error);
    g_auto(Dish) drawn = dish_new(NULL);
    bool made = recipe_make_random(&kitchen->rng, input, order, drawn.numbers, error);
    for (guint i = 0; i < drawn.numbers->len; i++)
        add_computed(kitchen, dish, g_array_index(drawn.numbers, double, i));
    return made;
}

/* Append what input stands for. */
static bool make(struct kitchen *kitchen, const json_t *input, struct order order,
                 struct dish *dish, GError **error)
{
    if (json_is_array(input))
        return make_list(kitchen, input, order, dish, error);
    if (json_is_object(input)) {
        g_auto(Dish) part = dish_new(dish->about);
        if (!make_object(kitchen, input, order, &part, error) ||
            !season(kitchen, input, order.call, &part, error))
            return false;
        dish_append(dish, &part);
        return true;
    }
    double number;
    if (order.type == TYPE_CHAR && json_is_string(input)) {
        for (const char *at = json_string_value(input); *at; at++) {
            number = (unsigned char)*at;
            g_array_append_val(dish->numbers, number);
        }
        return true;
    }
    if (!recipe_element(order, input, &number, error))
        return false;
    g_array_append_val(dish->numbers, number);
    return true;
}

static double length_at(struct call *call, const char *length, const struct arg *unknown, double x)
{
    call_set(call, unknown->name, value_from_numbers(unknown->type, &x, 1));
    double value;
    return call_evaluate(call, length, &value, NULL) ? value : NAN;
}

/* If the length grows with the unknown, set that to the least value that makes it reach count. */
static void solve_length(struct call *call, const char *length, const struct arg *unknown,
                         size_t count)
{
    double low = 0, high = unknown->type == TYPE_BOOL ? 1 : 4 * MAX_ELEMENTS;
    if (!(length_at(call, length, unknown, high) > length_at(call, length, unknown, low))) {
        call_set(call, unknown->name, NULL);
        return;
    }
    while (low < high) {
        double middle = floor((low + high) / 2);
        if (length_at(call, length, unknown, middle) < (double)count)
            low = middle + 1;
        else
            high = middle;
    }
    length_at(call, length, unknown, low);
}

/* Set any integer argument that is the one unknown in the length of an array already made. */
static void infer_lengths(struct call *call, const json_t *args)
{
    const struct function *function = call->function;
    for (size_t a = 0; a < function->count; a++) {
        size_t count = value_count(call->in[a], function->args[a].type);
        count -= count && function->args[a].type == TYPE_CHAR;
        const char *length = function->args[a].length;
        size_t known;
        for (size_t u = 0; call->in[a] && u < function->count; u++) {
            const struct arg *unknown = &function->args[u];
            if (call->in[u] || unknown->array || !unknown->reads ||
                json_object_get(args, unknown->name) || call_length(call, length, &known))
                continue;
            solve_length(call, length, unknown, count);
        }
    }
}

static bool make_arg(struct kitchen *kitchen, const json_t *input, const struct arg *arg,
                     struct call *call, json_t *about, GError **error)
{
    struct order order = {call, arg, arg->type, arg->array ? SIZE_MAX : 1};
    if (arg->array)
        (void)call_length(call, arg->length, &order.count);
    g_auto(Dish) dish = dish_new(about);
    if (!make(kitchen, input, order, &dish, error) ||
        !recipe_check_numbers(arg, dish.numbers, error))
        return false;
    const char *list = *arg->index ? arg->index : "tokens";
    if (dish.numbers->len > 0 && json_array_size(dish.labels) == dish.numbers->len) {
        if (!json_object_get(about, "names"))
            json_object_set_new(about, "names", json_object());
        json_object_update_missing_new(json_object_get(about, "names"),
                                       json_pack("{sO}", list, dish.labels));
    }
    g_array_set_size(dish.numbers, dish.numbers->len + (arg->type == TYPE_CHAR));
    call_set(call, arg->name,
             value_from_numbers(arg->type, (const double *)(void *)dish.numbers->data,
                                dish.numbers->len));
    return true;
}

bool recipe_make_call(struct kitchen *kitchen, const json_t *args, struct call *call, json_t *about,
                      GError **error)
{
    const char *name;
    const json_t *input;
    json_object_foreach ((json_t *)args, name, input) {
        int index = function_arg(call->function, name);
        if (index < 0 || !call->function->args[index].reads)
            return fail_with(error, "%s has no input called %s", call->function->name, name);
        if (!make_arg(kitchen, input, &call->function->args[index], call, about, error)) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
        infer_lengths(call, args);
    }
    return call_measure(call, error);
}
