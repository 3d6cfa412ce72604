#include "class/student_result.h"

const char *const state_names[] = {"error", "missing", "review", "graded", "excused", NULL};

DEFINE_SCHEMA(listed_file_schema, struct listed_file,
              {"path", TEXT_AT(struct listed_file, path), MEMBER_ALWAYS},
              {"graded_as", TEXT_AT(struct listed_file, graded_as)},
              {"reason", TEXT_AT(struct listed_file, reason)});

static void history_clear(void *history)
{
    g_bytes_unref(((struct history *)history)->kept);
}

DEFINE_SCHEMA_WITH(history_schema, struct history, history_clear,
                   {"lesson", TEXT_AT(struct history, lesson)},
                   {"graded", TEXT_AT(struct history, graded), MEMBER_ALWAYS},
                   {"seen", TEXTS_AT(struct history, seen), MEMBER_ALWAYS},
                   {"upload", JSON_AT(struct history, upload)},
                   {"modified", NUMBER_AT(struct history, modified), MEMBER_ALWAYS},
                   {"mended", FLAG_AT(struct history, mended), MEMBER_ALWAYS},
                   {"unnumbered", FLAG_AT(struct history, unnumbered), MEMBER_ALWAYS},
                   {"doubt", TEXT_AT(struct history, doubt)});

static void student_result_clear(void *result)
{
    json_decref(((struct student_result *)result)->as_read);
}

DEFINE_SCHEMA_WITH(student_result_schema, struct student_result, student_result_clear,
                   {NULL, INLINE_AT(struct student_result, total, result_schema)},
                   {"student", RECORD_AT(struct student_result, student, student_schema)},
                   {"doubts", TEXTS_AT(struct student_result, doubts), MEMBER_ALWAYS},
                   {"files", RECORDS_AT(struct student_result, files, listed_file_schema),
                    MEMBER_ALWAYS},
                   {"history", NAMED_AT(struct student_result, histories, history_schema)},
                   {"assignment", TEXT_AT(struct student_result, assignment)},
                   {NULL, INLINE_AT(struct student_result, standing, standing_schema)},
                   {"final_score", NUMBER_AT(struct student_result, final_score),
                    MEMBER_ALWAYS | MEMBER_NULLABLE},
                   {"state", CHOICE_AT(struct student_result, state, state_names), MEMBER_ALWAYS});

struct student_result *student_result_read(const char *path, bool *is_result, GError **error)
{
    json_auto_t *json = json_read(path, error);
    bool has_lessons = json_array_size(json_object_get(json, "lessons")) > 0;
    if (is_result)
        *is_result = has_lessons;
    if (!json)
        return NULL;
    g_autorecord struct student_result *result =
        has_lessons || fail_with(error, "not a result")
            ? record_from_json(&student_result_schema, json, error)
            : NULL;
    bool valid = result != NULL;
    FOR_EACH (const struct history, history, result ? result->histories : NULL)
        valid =
            valid && (json_is_integer(history->upload) ||
                      fail_with(error, "%s: \"upload\" must be a whole number", history->lesson));
    if (!valid) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    result->as_read = json_incref(json);
    return g_steal_pointer(&result);
}

bool student_result_repeats(const struct student_result *result,
                            const struct student_result *earlier)
{
    json_auto_t *json = record_to_json(result);
    return json_equal(json, earlier->as_read);
}
