#include "class/class_file.h"

DEFINE_SCHEMA(row_lesson_schema, struct row_lesson,
              {"id", TEXT_AT(struct row_lesson, id), MEMBER_NEEDED},
              {"status", CHOICE_AT(struct row_lesson, status, status_names), MEMBER_NEEDED},
              {"score", NUMBER_AT(struct row_lesson, score), MEMBER_ALWAYS | MEMBER_NULLABLE},
              {"grader_score", NUMBER_AT(struct row_lesson, grader_score), MEMBER_NULLABLE},
              {"sha256", TEXT_AT(struct row_lesson, sha256)},
              {"cases_version", TEXT_AT(struct row_lesson, cases_version)},
              {"note", TEXT_AT(struct row_lesson, note)},
              {"failures", TEXTS_AT(struct row_lesson, failures)},
              {"mistakes", TEXTS_AT(struct row_lesson, mistakes)},
              {"from_earlier_run", FLAG_AT(struct row_lesson, from_earlier_run)});

DEFINE_SCHEMA(row_schema, struct row,
              {"student", RECORD_AT(struct row, student, student_schema), MEMBER_NEEDED},
              {"state", CHOICE_AT(struct row, state, state_names), MEMBER_NEEDED},
              {"score", NUMBER_AT(struct row, score), MEMBER_ALWAYS | MEMBER_NULLABLE},
              {"max_score", NUMBER_AT(struct row, max_score), MEMBER_ALWAYS},
              {"grader_score", NUMBER_AT(struct row, grader_score), MEMBER_NULLABLE},
              {"deduction", NUMBER_AT(struct row, deduction)},
              {NULL, INLINE_AT(struct row, standing, standing_schema)},

              {"doubts", TEXTS_AT(struct row, doubts), MEMBER_ALWAYS},
              {"error", TEXT_AT(struct row, error)}, {"comment", TEXT_AT(struct row, comment)},
              {"lessons", RECORDS_AT(struct row, lessons, row_lesson_schema), MEMBER_ALWAYS});

static DEFINE_SCHEMA(upgraded_schema, struct row,
                     {"student", RECORD_AT(struct row, student, student_schema), MEMBER_NEEDED},
                     {"score", NUMBER_AT(struct row, score), MEMBER_NEEDED},
                     {"max_score", NUMBER_AT(struct row, max_score), MEMBER_NEEDED});

DEFINE_SCHEMA(move_schema, struct move,
              {"regrade", INT_AT(struct move, regrade), MEMBER_NEEDED, .least = 0,
               .most = INT_MAX - 1},
              {"student", TEXT_AT(struct move, student)}, {"lesson", TEXT_AT(struct move, lesson)},
              {"before", NUMBER_AT(struct move, before), MEMBER_ALWAYS | MEMBER_NULLABLE},
              {"after", NUMBER_AT(struct move, after), MEMBER_ALWAYS | MEMBER_NULLABLE},
              {"cause", TEXT_AT(struct move, cause)});

DEFINE_SCHEMA(cell_history_schema, struct cell_history, {"id", TEXT_AT(struct cell_history, id)},
              {"scores", JSON_AT(struct cell_history, scores), MEMBER_NEEDED},
              {"arrived", FLAG_AT(struct cell_history, arrived), MEMBER_ALWAYS},
              {"run", INT_AT(struct cell_history, run), MEMBER_ALWAYS, .least = 0,
               .most = INT_MAX - 1},
              {"over", TEXT_AT(struct cell_history, over)},
              {"sheet", TEXT_AT(struct cell_history, sheet)},
              {"by_hand", TEXT_AT(struct cell_history, by_hand)},
              {"typed", TEXT_AT(struct cell_history, typed)},
              {"comments", TEXTS_AT(struct cell_history, comments)},
              {"typed_comment", TEXT_AT(struct cell_history, typed_comment)});

DEFINE_SCHEMA(seen_sheet_schema, struct seen_sheet, {"hash", TEXT_AT(struct seen_sheet, hash)},
              {"", FLAG_AT(struct seen_sheet, seen)});

DEFINE_SCHEMA(
    column_history_schema, struct column_history, {"key", TEXT_AT(struct column_history, key)},
    {"runs", INT_AT(struct column_history, runs), MEMBER_ALWAYS, .least = 0, .most = INT_MAX - 1},
    {"sheets", NAMED_AT(struct column_history, sheets, seen_sheet_schema), MEMBER_ALWAYS},
    {"cells", NAMED_AT(struct column_history, cells, cell_history_schema), MEMBER_ALWAYS});

static DEFINE_SCHEMA(upload_history_schema, struct upload_history,
                     {"columns", NAMED_AT(struct upload_history, columns, column_history_schema),
                      MEMBER_ALWAYS},
                     {"upgraded", RECORDS_AT(struct upload_history, upgraded, upgraded_schema),
                      MEMBER_ALWAYS},
                     {"title", TEXT_AT(struct upload_history, title)});

DEFINE_SCHEMA(class_file_schema, struct class_file, FORMAT_MEMBER,
              {"graded_with", TEXT_AT(struct class_file, graded_with), MEMBER_NEEDED},
              {"entered", RECORD_AT(struct class_file, entered, upload_history_schema)},
              {"grades.csv", TEXT_AT(struct class_file, grades_hash)},
              {"gradebook.csv", TEXT_AT(struct class_file, gradebook_hash)},
              {"repairs.csv", TEXT_AT(struct class_file, repairs_hash)},
              {"students", RECORDS_AT(struct class_file, rows, row_schema)},
              {"moved", RECORDS_AT(struct class_file, moves, move_schema), MEMBER_ALWAYS});

static bool check_scores(const struct upload_history *entered, GError **error)
{
    FOR_EACH (const struct column_history, column, entered->columns)
        FOR_EACH (const struct cell_history, cell, column->cells) {
            bool numbers = json_is_array(cell->scores);
            for (size_t i = 0; i < json_array_size(cell->scores); i++)
                numbers &= json_is_number(json_array_get(cell->scores, i));
            if (!numbers)
                return fail_with(error, "%s: \"scores\" must be a list of numbers", cell->id);
        }
    return true;
}

static void upgrade(struct class_file *file)
{
    FOR_EACH (const struct row, row, file->rows) {
        if (row->state != STATE_GRADED)
            continue;
        struct row *copy = record_new(&upgraded_schema);
        student_assign(&copy->student, &row->student);
        copy->score = row->score;
        copy->max_score = row->max_score;
        g_ptr_array_add(file->entered.upgraded, copy);
    }
}

struct class_file *class_file_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CLASS_FILE, NULL);
    json_auto_t *json = json_read(path, error);
    if (!json)
        return NULL;
    g_autorecord struct class_file *file = record_from_json(&class_file_schema, json, error);
    if (!file || !check_scores(&file->entered, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    if (*file->gradebook_hash && !json_object_get(json, "entered"))
        upgrade(file);
    return g_steal_pointer(&file);
}

bool class_file_write(const struct class_file *file, const char *folder, GError **error)
{
    /* Until a run has finished, the file has only its format and the choice of lessons. */
    struct schema schema = class_file_schema;
    schema.count = file->rows->len > 0 ? schema.count : 2;
    g_autofree char *path = g_build_filename(folder, CLASS_FILE, NULL);
    json_auto_t *json = struct_to_json(&schema, file);
    return json_write(path, json, error);
}

bool class_file_marks(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CLASS_FILE, NULL);
    json_auto_t *json = json_read(path, NULL);
    return json_object_get(json, "graded_with") != NULL;
}
