#include "core/cases/suite.h"

static void clear_test(void *record)
{
    struct test *test = record;
    call_clear(&test->call);
    outcome_clear(&test->expected);
    g_clear_pointer(&test->mistaken, g_hash_table_unref);
}

DEFINE_SCHEMA(name_list_schema, struct name_list, {"name", TEXT_AT(struct name_list, name)},
              {"", TEXTS_AT(struct name_list, names), MEMBER_ALWAYS});

DEFINE_SCHEMA_WITH(test_schema, struct test, clear_test, {"name", TEXT_AT(struct test, name)},
                   {"topic", TEXT_AT(struct test, topic)}, {"prompt", TEXT_AT(struct test, prompt)},
                   {"names", NAMED_AT(struct test, lists, name_list_schema)},
                   {"from_data", FLAG_AT(struct test, from_data)});

DEFINE_SCHEMA(mistake_schema, struct mistake, {"id", TEXT_AT(struct mistake, id), MEMBER_NEEDED},
              {"function", TEXT_AT(struct mistake, function), MEMBER_NEEDED},
              {"explanation", TEXT_AT(struct mistake, explanation), MEMBER_NEEDED},
              {"edits", JSON_AT(struct mistake, edits)});

struct test *test_new(const struct function *function)
{
    struct test *test = record_new(&test_schema);
    test->call.function = function;
    return test;
}

size_t test_size(const struct test *test)
{
    size_t longest = 0;
    for (size_t i = 0; i < test->call.function->count; i++) {
        /* Text reads about five times as fast as numbers, and room for it is not read at all. */
        const struct arg *arg = &test->call.function->args[i];
        size_t count = test->call.counts[i];
        longest = MAX(longest, arg->type != TYPE_CHAR ? count : arg->reads ? count / 5 : 0);
    }
    return longest;
}

const GPtrArray *test_names(const struct test *test, const char *list)
{
    const struct name_list *found = records_find(test->lists, list);
    return found ? found->names : NULL;
}

const char *test_name_of(const struct test *test, const char *list, uint64_t i)
{
    const GPtrArray *names = test_names(test, list);
    return names && i < names->len ? names->pdata[i] : NULL;
}

void test_set_outcome_of(struct test *test, const char *mistake, const struct outcome *outcome)
{
    if (!test->mistaken)
        test->mistaken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, outcome_free);
    struct outcome *copy = g_new(struct outcome, 1);
    outcome_copy(copy, outcome);
    g_hash_table_replace(test->mistaken, g_strdup(mistake), copy);
}

const struct outcome *test_outcome_of(const struct test *test, const char *mistake)
{
    const struct outcome *wrong =
        test->mistaken ? g_hash_table_lookup(test->mistaken, mistake) : NULL;
    return wrong ? wrong : &test->expected;
}
