#include "class/repairs.h"

#include "class/adjustments.h"
#include "class/groups.h"
#include "class/save.h"
#include "class/slips.h"
#include "class/table.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"

#include <math.h>

enum {
    TRIES = 32,  /* compilations for one file, */
    MEANINGS = 6 /* and how many that succeed are graded, where a bracket fits in several places */
};

struct repair {
    char *words; /* "" if there is none */
    double score;
};

static DEFINE_SCHEMA(repair_schema, struct repair, {"words", TEXT_AT(struct repair, words)},
                     {"score", NUMBER_AT(struct repair, score)});

struct broken_file {
    const struct row *row;
    const char *owner; /* the key, or the group's name, since a member's would be for them alone */
    const struct row_lesson *cell;
    const struct lesson *lesson;
    char *cache; /* where its repair is kept, beside its verdict */
    struct repair *repair;
};

struct repair_batch {
    const struct run *run;
    GPtrArray *files; /* of struct broken_file */
};

/* NULL if the grader failed. */
static struct repair *search_repair(struct grader *grader, const struct lesson *lesson,
                                    GBytes *file)
{
    g_autorecord struct lesson_result *broken = grade_file(grader, lesson, file);
    g_autoptr(GString) source = text_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    bool is_text = strlen(source->str) == source->len && source->len < grader_source_limit(grader);
    g_autoptr(GArray) slips =
        slips_find(is_text ? source->str : "", broken->finding.line, broken->finding.message);
    g_autorecord struct repair *best = record_new(&repair_schema);
    struct grader trying = *grader;
    trying.uncached = true;
    gint64 end = g_get_monotonic_time() + (gint64)(grader->course->caps.compile_seconds * 6e6);
    for (guint i = 0, meanings = 0;
         i < MIN(slips->len, TRIES) && meanings < MEANINGS && g_get_monotonic_time() < end; i++) {
        const struct slip *slip = &g_array_index(slips, struct slip, i);
        char *text = slip_apply(slip, source->str);
        g_autoptr(GBytes) repaired = g_bytes_new_take(text, strlen(text));
        g_autorecord struct lesson_result *verdict = grade_file(&trying, lesson, repaired);
        if (verdict->status == STATUS_ERROR)
            return NULL;
        if (verdict->status == STATUS_COMPILE_ERROR)
            continue;
        if (meanings++ == 0 || verdict->score > best->score) {
            g_free(best->words);
            best->words = slip_words(slip, source->str);
            best->score = verdict->score;
        }
        if (!slip->is_bracket || verdict->status == STATUS_PASSED)
            break;
    }
    return g_steal_pointer(&best);
}

static void *repair_job(size_t index, void *data)
{
    const struct repair_batch *batch = data;
    const struct broken_file *broken = batch->files->pdata[index];
    g_autoptr(GBytes) file =
        student_file(batch->run, broken->row->student.key, broken->lesson, broken->cell->sha256);
    struct repair *repair = file ? search_repair(batch->run->grader, broken->lesson, file) : NULL;
    if (repair)
        (void)record_write(repair, broken->cache, NULL);
    return repair;
}

static void repair_done(size_t index, void *repair, void *data)
{
    ((struct broken_file *)((const struct repair_batch *)data)->files->pdata[index])->repair =
        repair;
}

static void broken_file_free(void *data)
{
    struct broken_file *broken = data;
    g_free(broken->cache);
    record_free(broken->repair);
    g_free(broken);
}

static GPtrArray *broken_files(const struct run *run)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(broken_file_free);
    g_autofree char *program = g_build_filename(run->grader->home, "bin", "class", NULL);
    g_autofree char *stamp = run_stamp(program);
    for (guint at = 0; at < run->rows->len; at++) {
        const struct row *row = run->rows->pdata[at];
        const char *group = ((const struct group_work *)run->groups->works->pdata[at])->group;
        for (guint i = 0; i < row->lessons->len; i++) {
            const struct row_lesson *cell = row->lessons->pdata[i];
            if (cell->status != STATUS_COMPILE_ERROR || !*cell->sha256)
                continue;
            g_autofree char *name = g_strconcat(cell->sha256, " repaired by ", stamp, NULL);
            struct broken_file *broken = g_new(struct broken_file, 1);
            *broken = (struct broken_file){
                row, *group ? group : row->student.key, cell, run->lessons->pdata[i], NULL, NULL};
            broken->cache = verdict_cache_path(run->grader, broken->lesson, name);
            broken->repair = record_read(&repair_schema, broken->cache, NULL);
            g_ptr_array_add(files, broken);
        }
    }
    return files;
}

static void add_repair(GString *table, const struct broken_file *broken)
{
    g_autofree char *comment =
        g_strdup_printf("The file does not compile. It was scored with %s.", broken->repair->words);
    table_add_text(table, broken->owner);
    table_add_text(table, broken->lesson->id);
    table_add_number(table, NAN);
    table_add_number(table, broken->repair->score);
    g_string_append(table, ",,");
    table_add_text(table, comment);
    table_end_row(table);
}

GString *repairs_table(const struct run *run)
{
    g_autoptr(GPtrArray) files = broken_files(run);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    FOR_EACH (struct broken_file, broken, files)
        if (!broken->repair)
            g_ptr_array_add(unknown, broken);
    struct repair_batch batch = {run, unknown};
    if (unknown->len > 0 && may_grade_others(run->grader, NULL))
        pool_run(unknown->len, repair_job, &repair_schema, repair_done, &batch);
    GString *table = g_string_append(table_new(), ADJUSTMENTS_HEADER);
    guint open = 0;
    FOR_EACH (const struct broken_file, broken, files) {
        if (!broken->repair || !*broken->repair->words)
            continue;
        add_repair(table, broken);
        double granted = standing_ruling(&broken->row->standing, broken->lesson->id).set;
        open += isnan(granted) && broken->cell->score == 0 && broken->repair->score > 0;
        if (fabs(granted - broken->repair->score) > 0.01)
            note_add(run->notes, broken->row->student.key,
                     "The adjustments set %s to %s, and its repair now earns %s.",
                     broken->lesson->id, figure(granted).text, figure(broken->repair->score).text);
    }
    if (open > 0)
        note_add(run->notes, REPAIRS_FILE,
                 "%u file%s would earn points after a repair of one token. To grant them, copy the "
                 "rows to " ADJUSTMENTS_FILE ", and run again.",
                 open, open == 1 ? " that does not compile" : "s that do not compile");
    return table;
}
