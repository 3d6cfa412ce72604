#include "class/summary.h"

#include "class/adjust.h"
#include "class/adjustments.h"
#include "class/diagnoses.h"
#include "class/groups.h"
#include "class/marks.h"
#include "class/page.h"
#include "class/remarks.h"
#include "class/repairs.h"
#include "class/report.h"
#include "class/returns.h"
#include "class/similar/similar.h"
#include "class/tally.h"
#include "core/base/files.h"

#include <stdio.h>

/* A person's line, with the scores of some work. group is NULL in a class without groups. */
static void add_grades_line(GString *table, const struct student *who, const struct row *row,
                            const char *group)
{
    table_add_text(table, who->key);
    table_add_text(table, who->name);
    table_add_text(table, who->id);
    table_add_text(table, who->email);
    table_add_number(table, row->score);
    table_add_number(table, row->max_score);
    table_add_text(table, state_names[row->state]);
    table_add_text(table, row_is_late(row) ? "late" : "");
    g_autoptr(GString) missing = g_string_new(NULL);
    FOR_EACH (const struct row_lesson, cell, row->lessons) {
        table_add_number(table, cell->score);
        if (cell->status == STATUS_MISSING)
            g_string_append_printf(missing, " %s", cell->id);
    }
    table_add_text(table, g_strchug(missing->str));
    if (group)
        table_add_text(table, group);
    table_add_number(table, row->grader_score);
    table_add_number(table, row_adjustment(row));
    table_add_number(table, row->deduction);
    table_add_text(table, submission_time(&row->student, &row->standing));
    table_add_text(table, row->comment);
    table_end_row(table);
}

/* A line for each submission, and then one for each other person who has a score or an adjustment.
 */
static GString *grades_table(const struct run *run)
{
    const struct groups *groups = run->groups;
    bool grouped = groups->members->len > 0;
    GString *table =
        g_string_append(table_new(), "student,name,id,email,score,max_score,state,late,");
    FOR_EACH (const struct lesson, lesson, run->lessons)
        table_add_text(table, lesson->id);
    g_string_append(table, grouped ? "missing,group," : "missing,");
    g_string_append(table, "grader_score,adjustment,late_deduction,submitted,comment\n");
    g_autofree const struct row **own = g_new0(const struct row *, run->rows->len);
    FOR_EACH (const struct group_member, member, groups->members)
        if (member->own >= 0)
            own[member->own] = member->apart;
    for (guint i = 0; i < run->rows->len; i++) {
        const struct group_work *work = groups->works->pdata[i];
        add_grades_line(table, &((const struct row *)run->rows->pdata[i])->student,
                        own[i] ? own[i] : run->rows->pdata[work->counts],
                        grouped ? work->group : NULL);
    }
    FOR_EACH (const struct group_member, member, groups->members)
        if (member->own < 0 && member->work >= 0)
            add_grades_line(table, &member->person,
                            member->apart ? member->apart : run->rows->pdata[member->work],
                            member->group);
    FOR_EACH (const struct row, row, groups->apart)
        if (row->work < 0)
            add_grades_line(table, &row->student, row, grouped ? "" : NULL);
    return table;
}

static GString *notes_table(const GPtrArray *notes)
{
    GString *table = g_string_append(table_new(), "about,text\n");
    FOR_EACH (const struct note, note, notes) {
        table_add_text(table, note->about);
        table_add_text(table, note->text);
        table_end_row(table);
    }
    return table;
}

static GString *moves_table(const GPtrArray *moves)
{
    GString *table = g_string_append(table_new(), "regrade,student,lesson,before,after,cause\n");
    FOR_EACH (const struct move, move, moves) {
        table_add_number(table, move->regrade);
        table_add_text(table, move->student);
        table_add_text(table, move->lesson);
        table_add_number(table, move->before);
        table_add_number(table, move->after);
        table_add_text(table, move->cause);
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
    FOR_EACH (const struct row, row, run->rows)
        if (strcmp(row->student.key, key) == 0)
            return true;
    return false;
}

/* Remove the page and the files of each student whose result the instructor has deleted. */
static void remove_dropped(const struct run *run, const GPtrArray *earlier)
{
    FOR_EACH (const struct row, row, earlier) {
        g_autofree char *key = student_key(row->student.key);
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
    FOR_EACH (const struct lesson, lesson, run->lessons) {
        g_autofree char *name = lesson_path(lesson, "stubs", lesson->file);
        const char *stub = grader_visible(run->grader, lesson, NULL)->stub;
        if (!write_out(run, name, stub, error))
            return false;
    }
    return true;
}

/* Whether a table of scores no longer has the hash that it was written with. */
static bool was_edited(const char *path, const char *written)
{
    g_autoptr(GBytes) old = file_read_bytes(path, SIZE_MAX, NULL);
    g_autofree char *hash = old ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, old) : NULL;
    return old && strcmp(hash, written) != 0;
}

/* Replace a table of scores, or remove it if bytes is NULL. One that was edited is copied first. */
static bool write_scores(const struct run *run, const char *name, GBytes *bytes, char **hash,
                         GError **error)
{
    g_autofree char *path = run_path(run, "%s", name);
    if (was_edited(path, *hash)) {
        g_autofree char *copy = file_keep_copy(path, error);
        if (!copy)
            return false;
        note_add(run->notes, name, "It had been edited, and was copied to %s.", copy);
    }
    if (!bytes) {
        remove(path);
        return true;
    }
    g_free(*hash);
    *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return file_write_bytes(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* The file to upload. NULL without a sheet, since an earlier file's scores may be out of date, and
 * where the sheet or the assignment is evidently the wrong one. */
static GBytes *filled_sheet(const struct run *run, struct class_file *file, struct filling *filling)
{
    g_autofree char *path = run_path(run, "gradebook.csv");
    if (was_edited(path, file->gradebook_hash))
        entered_take_edits(&file->entered, path, run->sheet, run->grader->course);
    if (!run->sheet)
        return NULL;
    g_autoptr(Entered) entered = entered_read(&file->entered, run->sheet);
    g_autoptr(GBytes) sheet =
        sheet_fill(run->sheet, run->rows, run->groups, entered, run->notes, filling);
    if (class_totals(run).mean == 0)
        filling->matched = 0;
    if (filling->matched == 0)
        return NULL;
    entered_write(entered, run->sheet, &file->entered);
    return g_steal_pointer(&sheet);
}

/* Call each student in the notes by their name too, where the key does not show it. */
static void name_students(const struct run *run)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct row, row, run->rows)
        if (*row->student.listed_as)
            g_hash_table_insert(names, row->student.key, row->student.name);
    FOR_EACH (struct note, note, run->notes) {
        const char *name = g_hash_table_lookup(names, note->about);
        if (name)
            record_printf(&note->about, "%s (%s)", name, note->about);
    }
}

/* class.json comes last, so that a run which is cut short still finds the same moves. */
static bool write_all(const struct run *run, struct class_file *file, const GPtrArray *moved,
                      GError **error)
{
    FOR_EACH (const struct move, move, moved)
        g_ptr_array_add(file->moves, record_copy(move));
    remove_dropped(run, file->rows);
    g_ptr_array_unref(file->rows);
    file->rows = g_ptr_array_ref(run->rows);
    g_autoptr(GString) notes = notes_table(run->notes);
    g_autoptr(GString) moves = moves_table(file->moves);
    g_autofree char *page = overview_page(run, moved);
    return write_stubs(run, error) && write_out(run, "notes.csv", notes->str, error) &&
           write_out(run, "moved.csv", moves->str, error) &&
           write_out(run, "index.html", page, error) && class_file_write(file, run->out, error);
}

/* The overview and class.json gain the mistakes that the diagnosis names, unless another run has
 * written them meanwhile. */
static void diagnose_class(struct run *run, const struct class_file *file, const GPtrArray *moved)
{
    guint count = diagnoses_due(run);
    if (count == 0)
        return;
    printf("\nThe grades are ready. Adding where the code goes wrong to %u feedback page%s.\n",
           count, count == 1 ? "" : "s");
    fflush(stdout);
    g_autofree char *path = run_path(run, CLASS_FILE);
    g_autofree char *before = run_stamp(path);
    diagnoses_add(run);
    groups_mark(run);
    g_autofree char *after = run_stamp(path);
    g_autofree char *page = strcmp(before, after) == 0 ? overview_page(run, moved) : NULL;
    GError *error = NULL;
    if (page &&
        !(write_out(run, "index.html", page, &error) && class_file_write(file, run->out, &error)))
        fault(error);
    printf("The pages in %s/feedback are ready.\n", run->out);
}

int run_finish(struct run *run, bool diagnose)
{
    GError *error = NULL;
    g_autorecord struct class_file *file = class_file_read(run->out, &error);
    if (!file || !groups_assign(run, &error) || !run_adjust(run, &error))
        return fault(error);
    groups_mark(run);
    adjustments_offer(run);
    run_remark(run);
    g_autoptr(GPtrArray) moved = find_moves(run, file);
    struct filling filling = {0};
    g_autoptr(GBytes) grades = g_string_free_to_bytes(grades_table(run));
    g_autoptr(GBytes) sheet = filled_sheet(run, file, &filling);
    g_autofree int *owners = filling.owners;
    g_autoptr(Returns) returns = returns_plan(run, owners);
    g_autoptr(GBytes) repairs = g_string_free_to_bytes(repairs_table(run));
    name_students(run);
    if (!write_scores(run, REPAIRS_FILE, repairs, &file->repairs_hash, &error) ||
        !write_scores(run, "grades.csv", grades, &file->grades_hash, &error) ||
        !write_scores(run, "gradebook.csv", sheet, &file->gradebook_hash, &error) ||
        !similar_write(run, &error) || !write_all(run, file, moved, &error))
        return fault(error);
    run_report(run, moved, &filling);
    if (diagnose)
        diagnose_class(run, file, moved);
    if (!returns_write(run, returns, &error))
        return fault(error);
    bool failed = run->sheet && !sheet;
    FOR_EACH (const struct row, row, run->rows)
        failed |= row->state == STATE_ERROR;
    return failed ? EXIT_FAULT : EXIT_FINE;
}
