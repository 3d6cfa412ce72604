#include "core/oracle/input.h"

#include <math.h>

enum {
    MAX_REPEAT = 1000
};

/* A number, or text such as "n-1" or "-inf". */
#define AMOUNT (KEY_NUMBER | KEY_TEXT)
#define LENGTH KEY_WHOLE | KEY_TEXT, 0, MAX_ELEMENTS
/* clang-format off */
#define COUNT {"count", LENGTH}
#define DRAWN {"masked", KEY_NUMBER, 0, 1}, {"row", LENGTH}, COUNT
#define ANY_KIND {"first", LENGTH}, {"add", KEY_NUMBER, 0, 0}, {"shuffle", KEY_FLAG, 0, 0}
/* clang-format on */

/* The first key of a row names its kind. A "call" also takes its function's inputs. */
static const struct json_key kinds[][9] = {
    [INPUT_CALL] = {{"call", KEY_TEXT, 0, 0}, {"output", KEY_TEXT, 0, 0}, ANY_KIND},
    [INPUT_DATA] = {{"data", KEY_TEXT, 0, 0},
                    {"column", KEY_TEXT, 0, 0},
                    {"after", KEY_LIST, 0, 0},
                    COUNT,
                    ANY_KIND},
    [INPUT_FIGURE] = {{"figure", KEY_TEXT, 0, 0}, ANY_KIND},
    [INPUT_JOIN] = {{"join", KEY_LIST, 0, 0}, {"pad", AMOUNT | KEY_FLAG, 0, 0}, ANY_KIND},
    [INPUT_ONE_OF] = {{"one_of", KEY_LIST, 1, INFINITY},
                      {"pieces", KEY_LIST, 2, 2},
                      COUNT,
                      ANY_KIND},
    [INPUT_FILL] = {{"fill", AMOUNT | KEY_FLAG, 0, 0}, COUNT, ANY_KIND},
    [INPUT_STREAM] = {{"stream", KEY_WHOLE | KEY_TEXT, 0, 0x1p53}, COUNT, ANY_KIND},
    [INPUT_BETWEEN] = {{"between", KEY_LIST, 2, 2},
                       {"step", KEY_NUMBER, 1e-300, INFINITY},
                       DRAWN,
                       ANY_KIND},
    [INPUT_RANDOM] = {{"random", KEY_TEXT, 0, 0}, DRAWN, ANY_KIND},
};

static void input_free(void *data)
{
    struct input *input = data;
    if (!input)
        return;
    struct input *parts[] = {input->count, input->first, input->row, input->pad, input->pieces};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        input_free(parts[i]);
    g_ptr_array_unref(input->items);
    g_free(input);
}

/* *input is set even on failure, and stays NULL if json is. */
static bool read_input(json_t *json, struct input **input, GError **error);

/* Add the input that json holds or, if that is a list, each of its elements. */
static bool read_items(json_t *json, GPtrArray *items, GError **error)
{
    bool list = json_is_array(json), fine = true;
    for (size_t i = 0; fine && i < (list ? json_array_size(json) : json != NULL); i++) {
        struct input *item = NULL;
        fine = read_input(list ? json_array_get(json, i) : json, &item, error);
        g_ptr_array_add(items, item);
    }
    return fine;
}

/* Add each member of an object as an argument, except those that are in `own`, which may be NULL.
 */
static bool read_args(json_t *json, const json_t *own, GPtrArray *args, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (json, name, value) {
        if (json_object_get(own, name))
            continue;
        struct input *arg = NULL;
        bool fine = read_input(value, &arg, error);
        arg->name = name;
        g_ptr_array_add(args, arg);
        if (!fine) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
    }
    return true;
}

static bool read_kind(const json_t *json, enum input_kind *kind, GError **error)
{
    const char *found = NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *name = kinds[i][0].name;
        g_string_append_printf(names, " %s", name);
        if (!json_object_get(json, name))
            continue;
        if (found)
            return fail_with(error, "an input cannot be both \"%s\" and \"%s\"", found, name);
        found = name;
        *kind = (enum input_kind)i;
        if (i == INPUT_CALL) /* whose arguments may have any name */
            break;
    }
    return found || fail_with(error, "this is no kind of input; it needs one of:%s", names->str);
}

static bool read_after(json_t *after, struct input *input, GError **error)
{
    for (size_t i = 0; i < json_array_size(after); i++) {
        const json_t *step = json_array_get(after, i);
        if (!json_is_string(step) && !(json_is_integer(step) && json_integer_value(step) >= 0))
            return fail_with(error, "\"after\" must list tokens, as ranks from 0 or as strings");
    }
    return read_items(after, input->items, error);
}

static bool read_random(const json_t *json, struct input *input, GError **error)
{
    static const char *const names[] = {"probs", "logprobs", "fractions", "mask"};
    for (input->random = 0; strcmp(names[input->random], input->text) != 0; input->random++)
        if (input->random == RANDOM_MASK)
            return fail_with(error, "\"random\" is probs, logprobs, fractions or mask, not \"%s\"",
                             input->text);
    if (input->random == RANDOM_MASK && !json_object_get(json, "masked"))
        input->masked = 0.5;
    return true;
}

static bool read_object(json_t *json, struct input *input, GError **error)
{
    if (!read_kind(json, &input->kind, error))
        return false;
    const struct json_key *keys = kinds[input->kind];
    json_auto_t *own = json_object();
    for (const struct json_key *key = keys; key->name; key++)
        json_object_set(own, key->name, json_object_get(json, key->name));
    if (!json_check(input->kind == INPUT_CALL ? own : json, keys, error))
        return false;
    input->text = json_text(own, keys->name);
    input->output = json_text(own, "output");
    input->column = json_text(own, "column");
    input->add = json_number(own, "add");
    input->step = json_number(own, "step");
    input->masked = json_number(own, "masked");
    input->shuffle = json_flag(own, "shuffle");
    if (!read_input(json_object_get(own, "count"), &input->count, error) ||
        !read_input(json_object_get(own, "first"), &input->first, error) ||
        !read_input(json_object_get(own, "row"), &input->row, error) ||
        !read_input(json_object_get(own, "pad"), &input->pad, error) ||
        !read_input(json_object_get(own, "pieces"), &input->pieces, error))
        return false;
    switch (input->kind) {
    case INPUT_CALL:
        return read_args(json, own, input->items, error);
    case INPUT_DATA:
        return read_after(json_object_get(own, "after"), input, error);
    case INPUT_RANDOM:
        return read_random(own, input, error);
    default:
        return read_items(json_object_get(own, keys->name), input->items, error);
    }
}

static bool read_input(json_t *json, struct input **input, GError **error)
{
    if (!json)
        return true;
    *input = g_new0(struct input, 1);
    (*input)->items = g_ptr_array_new_with_free_func(input_free);
    if (json_is_object(json))
        return read_object(json, *input, error);
    if (json_is_array(json)) {
        (*input)->kind = INPUT_LIST;
        return read_items(json, (*input)->items, error);
    }
    (*input)->kind = json_is_string(json)    ? INPUT_TEXT
                     : json_is_boolean(json) ? INPUT_FLAG
                                             : INPUT_NUMBER;
    (*input)->text = json_string_value(json);
    double number = (*input)->number = json_is_true(json) ? 1 : json_number_value(json);
    json_int_t integer = json_integer_value(json);
    if (fabs(number) < 0x1p63 && json_is_integer(json) && (json_int_t)number != integer)
        return fail_with(error, "%" JSON_INTEGER_FORMAT " has more digits than a case can keep",
                         integer);
    return !json_is_null(json) || fail_with(error, "expected a number");
}

static bool read_lists(json_t *json, GPtrArray *lists, GError **error)
{
    const char *name;
    json_t *names;
    json_object_foreach (json, name, names) {
        json_auto_t *one = json_pack("{sO}", name, names);
        if (!json_check(one, (const struct json_key[]){{name, KEY_TEXTS, 0, 0}, {0}}, error))
            return false;
        json_auto_t *list = json_pack("{ss sO}", "name", name, "", names);
        g_ptr_array_add(lists, record_from_json(&name_list_schema, list, NULL));
    }
    return true;
}

void recipe_free(void *data)
{
    struct recipe *recipe = data;
    g_ptr_array_unref(recipe->lists);
    g_ptr_array_unref(recipe->args);
    json_decref(recipe->entry);
    g_free(recipe);
}

void recipe_blame(const struct recipe *recipe, GError **error)
{
    g_prefix_error(error, "%s, case %zu (%s): ", recipe->function->name, recipe->index + 1,
                   recipe->topic);
}

bool recipe_read(const struct function *function, json_t *entry, size_t index,
                 struct recipe **recipe, GError **error)
{
    static const struct json_key keys[] = {
        {"topic", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"name", KEY_TEXT, 0, 0},
        {"names", KEY_OBJECT, 0, 0},
        {"prompt", KEY_STRING, 0, 0},
        {"repeat", KEY_WHOLE, 1, MAX_REPEAT},
        {"args", KEY_OBJECT | KEY_NEEDED, 0, 0},
        {0},
    };
    *recipe = g_new(struct recipe, 1);
    **recipe = (struct recipe){
        .function = function,
        .index = index,
        .topic = json_text(entry, "topic"),
        .name = json_text(entry, json_object_get(entry, "name") ? "name" : "topic"),
        .prompt = json_string_value(json_object_get(entry, "prompt")),
        .lists = records_new(),
        .repeat = (int)CLAMP(json_number(entry, "repeat"), 1, MAX_REPEAT),
        .args = g_ptr_array_new_with_free_func(input_free),
        .entry = json_incref(entry),
    };
    return json_check(entry, keys, error) &&
           read_args(json_object_get(entry, "args"), NULL, (*recipe)->args, error) &&
           read_lists(json_object_get(entry, "names"), (*recipe)->lists, error);
}

static bool read_function(const struct function *function, const json_t *entries,
                          GPtrArray *recipes, GError **error)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        struct recipe *recipe = NULL;
        bool fine = recipe_read(function, json_array_get(entries, i), i, &recipe, error);
        g_ptr_array_add(recipes, recipe);
        if (!fine) {
            recipe_blame(recipe, error);
            return false;
        }
    }
    return json_array_size(entries) > 0 ||
           fail_with(error, "\"%s\" must be a list of its cases", function->name);
}

GPtrArray *recipes_read(const struct lesson *lesson, const char *path, GError **error)
{
    json_auto_t *file = json_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func(recipe_free);
    g_autoptr(GString) keys = g_string_new("format");
    bool fine = true;
    FOR_EACH (const struct function, function, lesson->functions) {
        g_string_append_printf(keys, " %s", function->name);
        fine =
            fine && read_function(function, json_object_get(file, function->name), recipes, error);
    }
    if (fine && json_check_keys(file, keys->str, error))
        return g_steal_pointer(&recipes);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
