/* The visible cases of a lesson, with what is expected of each. The CSV file has a column for each
 * argument, and every digit. The table for reading has the start of each value. */
#include "export/item.h"

#include "core/base/text.h"
#include "core/cases/suite.h"
#include "export/credits.h"

/* How much of a value is given. */
struct detail {
    size_t elements, bytes;
    int digits;
};
static const struct detail in_full = {SIZE_MAX, SIZE_MAX, 0};
static const struct detail in_brief = {8, 72, 7};

/* A string as C would have it, except that letters outside ASCII stay. */
static void add_string(GString *out, const char *string, size_t most)
{
    g_autofree char *cut = g_strndup(string, MIN(strlen(string), most));
    const char *end = cut + strlen(cut);
    bool is_cut = strlen(string) > most;
    if (is_cut && g_utf8_validate(string, -1, NULL))
        g_utf8_validate(cut, -1, &end);
    g_autoptr(GString) quoted = g_string_new_len(cut, end - cut);
    const char *const swaps[][2] = {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\t", "\\t"}};
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++)
        g_string_replace(quoted, swaps[i][0], swaps[i][1], 0);
    g_autofree char *safe = text_safe(quoted->str);
    g_string_append_printf(out, "\"%s\"", safe);
    if (is_cut)
        g_string_append_printf(out, "… (%zu bytes)", strlen(string));
}

static void close_list(GString *out, size_t count, const struct detail *detail)
{
    if (count > detail->elements)
        g_string_append_printf(out, ", … (%zu in all)", count);
    g_string_append_c(out, '}');
}

static char *value_text(const struct arg *arg, GBytes *value, size_t count,
                        const struct detail *detail)
{
    GString *out = g_string_new(NULL);
    if (arg->type == TYPE_CHAR) {
        g_autofree char *string = value_string(value);
        add_string(out, string, detail->bytes);
        return g_string_free(out, FALSE);
    }
    size_t shown = MIN(count, detail->elements);
    g_autoptr(GBytes) start =
        shown ? g_bytes_new_from_bytes(value, 0, shown * type_size(arg->type)) : NULL;
    g_autofree char *numbers = value_to_text(start, arg->type, detail->digits);
    g_string_append(out, arg->array ? "{" : "");
    for (const char *at = numbers; *at; at++) {
        if (*at == ' ')
            g_string_append(out, ", ");
        else if (arg->type == TYPE_BOOL && g_ascii_isdigit(*at))
            g_string_append(out, *at == '0' ? "false" : "true");
        else
            g_string_append_c(out, *at);
    }
    if (arg->array)
        close_list(out, count, detail);
    return g_string_free(out, FALSE);
}

/* An argument as it goes in, or as it is expected to come out; NULL if it does not. */
static char *arg_text(const struct test *test, size_t i, bool expected, const struct detail *detail)
{
    const struct arg *arg = &test->call.function->args[i];
    if (!(expected ? arg->writes : arg->reads))
        return NULL;
    GBytes *value = expected ? test->expected.out[i] : test->call.in[i];
    size_t count =
        expected ? outcome_count(&test->call, &test->expected, i) : value_count(value, arg->type);
    return value_text(arg, value, count, detail);
}

static char *names_text(const GPtrArray *names, const struct detail *detail)
{
    GString *out = g_string_new("{");
    for (size_t i = 0; i < MIN(names->len, detail->elements); i++)
        add_string(g_string_append(out, i ? ", " : ""), names->pdata[i], detail->bytes);
    close_list(out, names->len, detail);
    return g_string_free(out, FALSE);
}

static void add_assignment(cmark_node *cell, const char *name, const char *value)
{
    g_autofree char *code = g_strconcat(name, " = ", value, NULL);
    if (cmark_node_first_child(cell)) {
        paragraph_add(cell, CMARK_NODE_TEXT, ";");
        cmark_node_append_child(cell, cmark_node_new(CMARK_NODE_SOFTBREAK));
    }
    paragraph_add(cell, CMARK_NODE_CODE, code);
}

static void add_brief_side(cmark_node *cell, const struct test *test, bool expected)
{
    const struct function *function = test->call.function;
    for (size_t i = 0; i < function->count; i++) {
        g_autofree char *text = arg_text(test, i, expected, &in_brief);
        if (text)
            add_assignment(cell, function->args[i].name, text);
    }
}

static struct grid *brief_grid(const GPtrArray *tests)
{
    struct grid *grid = grid_new();
    grid->is_long = true;
    grid_add_column(grid, "Case");
    grid_add_column(grid, "Given");
    grid_add_column(grid, "Expected");
    FOR_EACH (const struct test, test, tests) {
        grid_add_cell(grid, *test->name ? test->name : test->topic);
        cmark_node *given = grid_add_cell(grid, "");
        FOR_EACH (const struct name_list, each, test->lists) {
            g_autofree char *names = names_text(each->names, &in_brief);
            add_assignment(given, each->name, names);
        }
        add_brief_side(given, test, false);
        add_brief_side(grid_add_cell(grid, ""), test, true);
    }
    return grid;
}

/* The lists of names that any of the cases has. The texts stay the cases'. */
static GPtrArray *lists_of(const GPtrArray *tests)
{
    GPtrArray *lists = g_ptr_array_new();
    FOR_EACH (const struct test, test, tests)
        FOR_EACH (const struct name_list, each, test->lists)
            if (!words_have(lists, each->name))
                g_ptr_array_add(lists, each->name);
    return lists;
}

static void add_whole_row(struct grid *grid, const struct test *test, const GPtrArray *lists)
{
    grid_add_cell(grid, test->name);
    grid_add_cell(grid, test->topic);
    grid_add_cell(grid, test->prompt);
    FOR_EACH (const char, each, lists) {
        const GPtrArray *names = test_names(test, each);
        g_autofree char *text = names ? names_text(names, &in_full) : g_strdup("");
        grid_add_cell(grid, text);
    }
    for (int expected = 0; expected < 2; expected++)
        for (size_t i = 0; i < test->call.function->count; i++) {
            g_autofree char *text = arg_text(test, i, expected, &in_full);
            if (text)
                grid_add_cell(grid, text);
        }
}

static struct grid *whole_grid(const struct function *function, const GPtrArray *tests)
{
    struct grid *grid = grid_new();
    g_autoptr(GPtrArray) lists = lists_of(tests);
    grid_add_column(grid, "case");
    grid_add_column(grid, "topic");
    grid_add_column(grid, "prompt text");
    FOR_EACH (const char, each, lists) {
        g_autofree char *title = g_strconcat("names of ", each, NULL);
        grid_add_column(grid, title);
    }
    for (size_t i = 0; i < function->count; i++)
        if (function->args[i].reads)
            grid_add_column(grid, function->args[i].name);
    for (size_t i = 0; i < function->count; i++) {
        g_autofree char *title = g_strconcat("expected ", function->args[i].name, NULL);
        if (function->args[i].writes)
            grid_add_column(grid, title);
    }
    FOR_EACH (const struct test, test, tests)
        add_whole_row(grid, test, lists);
    return grid;
}

/* The sets that a function's recipes name, or all of the lesson's if they only use its figures. */
static void credit_cases(const struct chapter *chapter, struct item *item, const json_t *recipes)
{
    g_autofree char *text = recipes ? json_format(recipes) : g_strdup("");
    credits_add_named(item->sets, chapter->sets, text);
    if (item->sets->len == 0)
        item_credit_all(item, chapter);
}

bool chapter_add_cases(struct chapter *chapter, const struct lesson *lesson, GError **error)
{
    g_autorecord struct suite *visible = suite_read(lesson, lesson->table, error);
    if (!visible)
        return false;
    g_autofree char *path = lesson_path(lesson, "lessons", "cases.json");
    json_auto_t *recipes = json_read(path, NULL);
    FOR_EACH (const struct function, function, lesson->functions) {
        g_autoptr(GPtrArray) tests = g_ptr_array_new();
        bool from_data = false;
        FOR_EACH (struct test, test, visible->tests)
            if (test->call.function == function) {
                g_ptr_array_add(tests, test);
                from_data |= test->from_data;
            }
        g_autofree char *name = g_strconcat("cases-", function->name, NULL);
        g_autofree char *title = g_strconcat("The visible cases of ", function->name, NULL);
        struct item *item = chapter_add(chapter, name, title);
        item->table = brief_grid(tests);
        item->whole = whole_grid(function, tests);
        if (from_data)
            credit_cases(chapter, item, json_object_get(recipes, function->name));
    }
    return true;
}
