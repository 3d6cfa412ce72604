#include "author/equivalent.h"

DEFINE_SCHEMA(mutant_schema, struct mutant, {"line", TEXT_AT(struct mutant, line), MEMBER_NEEDED},
              {"becomes", TEXT_AT(struct mutant, becomes), MEMBER_ALWAYS},
              {"reason", TEXT_AT(struct mutant, reason), MEMBER_NEEDED});

GPtrArray *equivalent_read(const struct lesson *lesson, GError **error)
{
    g_autofree char *path = lesson_path(lesson, "solutions", "equivalent.json");
    json_auto_t *list = g_file_test(path, G_FILE_TEST_EXISTS)
                            ? json_read_list(path, "equivalent", error)
                            : json_array();
    if (!list)
        return NULL;
    g_autoptr(GPtrArray) mutants = records_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        g_ptr_array_add(mutants, record_from_json(&mutant_schema, entry, error));
        if (!mutants->pdata[i] || !(json_object_get(entry, "becomes") ||
                                    fail_with(error, "it needs \"becomes\": text"))) {
            g_prefix_error(error, "%s: entry %zu: ", path, i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&mutants);
}
