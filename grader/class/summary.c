/* All that is written about the class as a whole, once every student has a row. */
#include "class/class.h"

#include "class/entered.h"
#include "core/base/files.h"

#include <stdio.h>

static void note_students(const struct run *run)
{
    const char *outcome = run->sheet ? " No score is entered in the sheet." : "";
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        const json_t *doubts = json_object_get(row, "doubts");
        if (run->due && !*json_text(json_object_get(row, "student"), "submitted"))
            note_add(run->notes, key_of(row),
                     "DUE does not apply: only Gradescope tells the time.");
        if (json_text_is(row, "state", "error"))
            note_add(run->notes, key_of(row), "The grader failed, so run it again: %s%s",
                     json_text(row, "error"), outcome);
        if (json_text_is(row, "state", "missing"))
            note_add(run->notes, key_of(row), "Handed in no exercise of this assignment.%s",
                     outcome);
        const json_t *lessons = json_object_get(row, "lessons");
        for (size_t j = 0; j < json_array_size(lessons); j++)
            if (*json_text(json_array_get(lessons, j), "note"))
                note_add(run->notes, key_of(row), "%s",
                         json_text(json_array_get(lessons, j), "note"));
        const char *status = json_text(json_object_get(row, "student"), "unsubmitted");
        if (*status && json_text_is(row, "state", "review"))
            note_add(run->notes, key_of(row),
                     "Moodle's status is \"%s\", so this may not be the work that was meant to "
                     "count.%s",
                     status, outcome);
        for (size_t j = 0; j < json_array_size(doubts); j++)
            note_add(run->notes, key_of(row), "%s%s", json_string_value(json_array_get(doubts, j)),
                     outcome);
    }
}

static void note_lessons(const struct run *run)
{
    g_autoptr(GString) absent = g_string_new(NULL);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        g_autoptr(GHashTable) versions = g_hash_table_new(g_str_hash, g_str_equal);
        bool handed_in = false;
        for (size_t j = 0; j < json_array_size(run->rows); j++) {
            const json_t *cell =
                json_array_get(json_object_get(json_array_get(run->rows, j), "lessons"), i);
            handed_in |= !json_text_is(cell, "status", "missing");
            if (*json_text(cell, "cases_version"))
                g_hash_table_add(versions, (char *)json_text(cell, "cases_version"));
        }
        if (!handed_in)
            g_string_append_printf(absent, " %s", lesson->number);
        if (g_hash_table_size(versions) > 1)
            note_add(run->notes, lesson->id,
                     "Graded with different cases. Give every machine the same course and seed.");
    }
    if (absent->len > 0)
        note_add(run->notes, "Everyone",
                 "Nobody handed in lesson%s, which counts towards every total. ASSIGNMENT= "
                 "chooses the lessons.",
                 absent->str);
}

static GString *grades_table(const struct run *run)
{
    GString *table =
        g_string_append(table_new(), "student,name,id,email,score,max_score,state,late,");
    for (guint i = 0; i < run->lessons->len; i++)
        table_add_text(table, ((const struct lesson *)run->lessons->pdata[i])->id);
    table_add_text(table, "missing");
    table_end_row(table);
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        const json_t *who = json_object_get(row, "student");
        const char *const fields[] = {"key", "name", "id", "email"};
        for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
            table_add_text(table, json_text(who, fields[field]));
        table_add_number(table, score_in(row, "score"));
        table_add_number(table, score_in(row, "max_score"));
        table_add_text(table, json_text(row, "state"));
        table_add_text(table, json_flag(who, "late") ? "late" : "");
        g_autoptr(GString) missing = g_string_new(NULL);
        for (guint j = 0; j < run->lessons->len; j++) {
            const json_t *cell = json_array_get(json_object_get(row, "lessons"), j);
            table_add_number(table, score_in(cell, "score"));
            if (json_text_is(cell, "status", "missing"))
                g_string_append_printf(missing, " %s", json_text(cell, "id"));
        }
        table_add_text(table, g_strchug(missing->str));
        table_end_row(table);
    }
    return table;
}

/* A table with a column for each of these members, which are divided by commas. */
static GString *plain_table(const json_t *items, const char *members)
{
    GString *table = table_new();
    g_string_append_printf(table, "%s\n", members);
    g_auto(GStrv) names = g_strsplit(members, ",", -1);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        for (char **name = names; *name; name++) {
            if (json_is_string(json_object_get(item, *name)))
                table_add_text(table, json_text(item, *name));
            else
                table_add_number(table, score_in(item, *name));
        }
        table_end_row(table);
    }
    return table;
}

static bool write_out(const struct run *run, const char *name, const char *text, GError **error)
{
    g_autofree char *path = run_path(run, "%s", name);
    return file_write(path, text, error);
}

static bool has_row(const struct run *run, const char *key)
{
    for (size_t i = 0; i < json_array_size(run->rows); i++)
        if (strcmp(key_of(json_array_get(run->rows, i)), key) == 0)
            return true;
    return false;
}

/* Remove the page and the files of each student whose result the instructor has deleted. */
static void sweep(const struct run *run, const json_t *record)
{
    const json_t *earlier = json_object_get(record, "students");
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        g_autofree char *key = roster_key(key_of(json_array_get(earlier, i)));
        g_autofree char *result = run_path(run, "results/%s.json", key);
        g_autofree char *page = run_path(run, "feedback/%s.html", key);
        g_autofree char *files = run_path(run, "files/%s", key);
        /* A result that could not be written is absent too, but its student has a row. */
        if (!g_file_test(result, G_FILE_TEST_EXISTS) && !has_row(run, key)) {
            files_remove(page);
            files_remove(files);
        }
    }
}

/* What JPlag and MOSS call base code. */
static bool write_stubs(const struct run *run, GError **error)
{
    g_autofree char *folder = run_path(run, "stubs");
    files_remove(folder);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        g_autofree char *name = lesson_path(lesson, "stubs", lesson->file);
        const char *stub = grader_visible(run->grader, lesson, NULL)->stub;
        if (!write_out(run, name, stub, error))
            return false;
    }
    return true;
}

/* The record has the hash of each table of scores, since the instructor may edit one. */
static bool was_edited(const json_t *record, const char *name, const char *path)
{
    g_autoptr(GBytes) old = file_read_bytes(path, SIZE_MAX, NULL);
    g_autofree char *hash = old ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, old) : NULL;
    return old && !json_text_is(record, name, hash);
}

/* Replace a table of scores, or remove it if bytes is NULL. One that was edited is copied first. */
static bool write_scores(const struct run *run, json_t *record, const char *name, GBytes *bytes,
                         GError **error)
{
    g_autofree char *path = run_path(run, "%s", name);
    if (was_edited(record, name, path)) {
        g_autofree char *copy = file_keep_copy(path, error);
        if (!copy)
            return false;
        note_add(run->notes, name, "It had been edited, and was copied to %s.", copy);
    }
    if (!bytes) {
        remove(path);
        return true;
    }
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    json_set_text(record, name, hash);
    return file_write_bytes(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* The file to upload. NULL without a sheet, since an earlier file's scores may be out of date, and
 * where the sheet or the assignment is evidently the wrong one. */
static GBytes *filled_sheet(const struct run *run, json_t *record, struct filling *filling)
{
    g_autofree char *path = run_path(run, "gradebook.csv");
    entered_upgrade(record);
    if (was_edited(record, "gradebook.csv", path))
        entered_take_edits(record, path, run->sheet, run->grader->course);
    if (!run->sheet)
        return NULL;
    g_autoptr(Entered) entered = entered_read(record, run->sheet);
    g_autoptr(GBytes) sheet = sheet_fill(run->sheet, run->rows, entered, run->notes, filling);
    if (class_totals(run).mean == 0)
        filling->matched = 0;
    if (filling->matched == 0)
        return NULL;
    entered_write(entered, run->sheet, record);
    return g_steal_pointer(&sheet);
}

/* Call each student in the notes by their name too, where the key does not show it. */
static void name_students(const struct run *run)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *who = json_object_get(json_array_get(run->rows, i), "student");
        if (json_object_get(who, "listed_as"))
            g_hash_table_insert(names, (char *)json_text(who, "key"),
                                (char *)json_text(who, "name"));
    }
    for (size_t i = 0; i < json_array_size(run->notes); i++) {
        json_t *note = json_array_get(run->notes, i);
        const char *name = g_hash_table_lookup(names, json_text(note, "about"));
        if (name)
            json_object_set_new(note, "about",
                                json_sprintf("%s (%s)", name, json_text(note, "about")));
    }
}

/* The record comes last, so that a run which is cut short still finds the same moves. */
static bool write_all(const struct run *run, json_t *record, json_t *moved, GError **error)
{
    json_auto_t *history = json_array();
    json_array_extend(history, json_object_get(record, "moved"));
    json_array_extend(history, moved);
    sweep(run, record);
    json_object_set(record, "students", run->rows);
    json_object_set(record, "moved", history);
    g_autoptr(GString) notes = plain_table(run->notes, "about,text");
    g_autoptr(GString) moves = plain_table(history, "regrade,student,lesson,before,after,cause");
    g_autofree char *page = overview_page(run, moved);
    g_autofree char *record_path = run_path(run, RECORD_FILE);
    return write_stubs(run, error) && write_out(run, "notes.csv", notes->str, error) &&
           write_out(run, "moved.csv", moves->str, error) &&
           write_out(run, "index.html", page, error) && json_write(record_path, record, error);
}

int run_finish(struct run *run)
{
    GError *error = NULL;
    g_autofree char *path = run_path(run, RECORD_FILE);
    json_auto_t *record = json_read(path, &error);
    if (!record)
        return fault(error);
    note_lessons(run);
    note_students(run);
    json_auto_t *moved = find_moves(run, record);
    struct filling filling = {0};
    g_autoptr(GBytes) grades = g_string_free_to_bytes(grades_table(run));
    g_autoptr(GBytes) sheet = filled_sheet(run, record, &filling);
    name_students(run);
    if (!write_scores(run, record, "grades.csv", grades, &error) ||
        !write_scores(run, record, "gradebook.csv", sheet, &error) ||
        !write_all(run, record, moved, &error))
        return fault(error);
    run_report(run, moved, &filling);
    return json_find(run->rows, "state", "error") || (run->sheet && !sheet) ? EXIT_FAULT
                                                                            : EXIT_FINE;
}
