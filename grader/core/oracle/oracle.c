#include "core/oracle/oracle.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/oracle/recipe.h"

enum {
    MAX_REPEAT = 1000,
    MAX_SHIFTS = 8
};

/* Each case has a stream of its own, so adding one leaves those before it as they were. */
static void seed_case(nt_rng *rng, const char *seed, const char *function, size_t entry, int copy)
{
    g_autofree char *identity = g_strdup_printf("%s\n%s\n%zu\n%d", seed, function, entry, copy);
    g_autofree char *hash = text_hash(identity);
    hash[16] = '\0';
    nt_rng_seed(rng, g_ascii_strtoull(hash, NULL, 16));
}

/* Each list is of texts, and fills whole rows of the arrays that it labels. */
static bool check_names(json_t *lists, const struct call *call, GError **error)
{
    const char *list;
    json_t *names;
    json_object_foreach (lists, list, names) {
        json_auto_t *one = json_pack("{sO}", list, names);
        if (!json_check(one, (const struct json_key[]){{list, KEY_TEXTS, 0, 0}, {0}}, error))
            return false;
        size_t count = json_array_size(names);
        for (size_t i = 0; count && i < call->function->count; i++) {
            const struct arg *arg = &call->function->args[i];
            if (strcmp(arg->index, list) == 0 && !*arg->filled && call->counts[i] % count != 0)
                return fail_with(error, "\"%s\" has %zu names, and %s has %zu elements", list,
                                 count, arg->name, call->counts[i]);
        }
    }
    return true;
}

static bool make_test(struct kitchen *kitchen, const json_t *entry, int copy, struct test *test,
                      GError **error)
{
    const char *topic = json_text(entry, "topic");
    const char *name = *json_text(entry, "name") ? json_text(entry, "name") : topic;

    record_printf(&test->name, copy ? "%s (%d)" : "%s", name, copy + 1);
    record_set(&test->topic, topic);
    json_auto_t *about = json_object();
    json_object_set(about, "prompt", json_object_get(entry, "prompt"));
    json_object_set_new(about, "names", json_deep_copy(json_object_get(entry, "names")));
    if (!recipe_make_call(kitchen, json_object_get(entry, "args"), &test->call, about, error) ||
        !check_names(json_object_get(entry, "names"), &test->call, error) ||
        !solver_call(kitchen->solver, &test->call, &test->expected, error))
        return false;
    g_autorecord struct test *labels = record_from_json(&test_schema, about, error);
    if (!labels)
        return false;
    g_free(test->prompt);
    test->prompt = g_strdup(labels->prompt);
    g_ptr_array_unref(test->lists);
    test->lists = g_ptr_array_ref(labels->lists);
    const struct outcome *outcome = &test->expected;
    return outcome->ending == ENDING_RETURNED ||
           fail_with(error, "the solution ends with \"%s\": %s", ending_names[outcome->ending],
                     outcome->detail ? outcome->detail : "");
}

/* A data set may put a case where right answers differ by their rounding. Such a case is made again
 * from slightly moved numbers. One that no move frees is on its boundary by design, and stays. */
static bool make_fair_test(struct kitchen *kitchen, const json_t *entry, int copy,
                           struct test **test, GError **error)
{
    kitchen->shift = 0;
    bool fair = true;
    if (!make_test(kitchen, entry, copy, *test, error) ||
        (json_object_size(kitchen->sources) && !test_is_fair(kitchen->solver, *test, &fair, error)))
        return false;
    for (int shifts = 1; !fair && shifts <= MAX_SHIFTS; shifts++) {
        struct test *moved = test_new((*test)->call.function);
        kitchen->shift = 1e-5 * shifts;
        fair = make_test(kitchen, entry, copy, moved, NULL) &&
               test_is_fair(kitchen->solver, moved, &fair, NULL) && fair;
        record_free(fair ? *test : moved);
        *test = fair ? moved : *test;
    }
    (*test)->from_data = json_object_size(kitchen->sources) > 0;
    return true;
}

static bool add_entry(struct kitchen *kitchen, const char *seed, const struct function *function,
                      const json_t *entries, size_t index, GPtrArray *tests, GError **error)
{
    const json_t *entry = json_array_get(entries, index);
    static const struct json_key keys[] = {
        {"topic", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"name", KEY_TEXT, 0, 0},
        {"names", KEY_OBJECT, 0, 0},
        {"prompt", KEY_STRING, 0, 0},
        {"repeat", KEY_WHOLE, 1, MAX_REPEAT},
        {"args", KEY_OBJECT | KEY_NEEDED, 0, 0},
        {0},
    };
    if (!json_check(entry, keys, error))
        return false;
    int copies = (int)MAX(json_number(entry, "repeat"), 1);
    for (int copy = 0; copy < copies; copy++) {
        struct test *test = test_new(function);
        json_auto_t *sources = kitchen->sources = json_object();
        seed_case(&kitchen->rng, seed, function->name, index, copy);
        bool made = make_fair_test(kitchen, entry, copy, &test, error);
        kitchen->sources = NULL;
        g_ptr_array_add(tests, test);
        if (made)
            continue;
        const char *name;
        const json_t *kind;
        json_object_foreach (sources, name, kind)
            g_prefix_error(error, "with the %s %s: ", json_string_value(kind), name);
        return false;
    }
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    size_t x = test_size(*(struct test *const *)a);
    size_t y = test_size(*(struct test *const *)b);
    return (x > y) - (x < y);
}

static bool add_function(struct kitchen *kitchen, const char *seed, const struct function *function,
                         const json_t *entries, struct suite *suite, GError **error)
{
    if (json_array_size(entries) == 0)
        return fail_with(error, "\"%s\" must be a list of its cases", function->name);
    GPtrArray *tests = g_ptr_array_new_with_free_func(record_free);
    bool made = true;
    for (size_t i = 0; made && i < json_array_size(entries); i++) {
        made = add_entry(kitchen, seed, function, entries, i, tests, error);
        if (!made)
            g_prefix_error(error, "%s, case %zu (%s): ", function->name, i + 1,
                           json_text(json_array_get(entries, i), "topic"));
    }
    g_ptr_array_sort(tests, compare_sizes); /* stable, so the author's order breaks ties */
    g_ptr_array_extend_and_steal(suite->tests, tests);
    return made;
}

static struct suite *make_suite(struct kitchen *kitchen, const struct lesson *lesson,
                                const char *path, const char *seed, GError **error)
{
    json_auto_t *recipes = json_read(path, error);
    if (!recipes)
        return NULL;
    g_autorecord struct suite *suite = suite_new();
    g_autoptr(GString) keys = g_string_new("format");
    bool made = true;
    for (guint i = 0; made && i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        g_string_append_printf(keys, " %s", function->name);
        made = add_function(kitchen, seed, function, json_object_get(recipes, function->name),
                            suite, error);
    }
    if (made && json_check_keys(recipes, keys->str, error))
        return g_steal_pointer(&suite);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

json_t *oracle_figures(void)
{
    json_t *figures = json_object();
    g_autoptr(GPtrArray) paths = files_matching(FIGURES_FILE, "*");
    for (guint i = 0; i < paths->len; i++) {
        json_auto_t *file = json_read(paths->pdata[i], NULL);
        json_object_update(figures, json_object_get(file, "figures"));
    }
    return figures;
}

static struct suite *make_hidden(struct solver *solver, const struct lesson *lesson,
                                 const json_t *figures, GError **error)
{
    struct kitchen kitchen = {.solver = solver, .figures = figures};
    g_autofree char *path = lesson_path(lesson, "solutions", "hidden.json");
    return make_suite(&kitchen, lesson, path, solver->course->seed, error);
}

bool oracle_check_hidden(struct solver *solver, const struct lesson *lesson, const json_t *figures,
                         GError **error)
{
    g_autorecord struct suite *suite = make_hidden(solver, lesson, figures, error);
    return suite != NULL;
}

struct suite *oracle_hidden_suite(const struct course *course, struct sandbox *sandbox,
                                  const struct lesson *lesson, GError **error)
{
    g_autoptr(Solver) solver = solver_new(course, sandbox);
    json_auto_t *figures = oracle_figures();
    return make_hidden(solver, lesson, figures, error);
}

struct suite *oracle_visible_suite(struct solver *solver, const struct lesson *lesson,
                                   const json_t *figures, GError **error)
{
    struct kitchen kitchen = {.solver = solver, .figures = figures, .for_table = true};
    g_autofree char *path = lesson_path(lesson, "lessons", "cases.json");
    return make_suite(&kitchen, lesson, path, "the visible cases", error);
}
