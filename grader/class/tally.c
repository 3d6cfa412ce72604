#include "class/tally.h"

#include "class/marks.h"
#include "class/table.h"

#include <math.h>

static int compare_scores(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct totals class_totals(const struct run *run)
{
    struct totals totals = {.maximum = ((const struct row *)run->rows->pdata[0])->max_score};
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));
    FOR_EACH (const struct row, row, run->rows) {
        double score = row->score;
        totals.late += row_is_late(row);
        if (row->state != STATE_GRADED)
            continue;
        g_array_append_val(scores, score);
        totals.perfect += score >= totals.maximum;
        totals.mean += score;
    }
    totals.graded = scores->len;
    if (scores->len == 0)
        return totals;
    g_array_sort(scores, compare_scores);
    totals.mean /= scores->len;
    totals.median = (g_array_index(scores, double, (scores->len - 1) / 2) +
                     g_array_index(scores, double, scores->len / 2)) /
                    2;
    return totals;
}

static void common_fault_free(void *data)
{
    g_ptr_array_unref(((struct common_fault *)data)->students);
    g_free(data);
}

static int compare_faults(const void *a, const void *b)
{
    return (int)(*(struct common_fault *const *)b)->students->len -
           (int)(*(struct common_fault *const *)a)->students->len;
}

GPtrArray *common_faults(const struct run *run, bool known)
{
    GPtrArray *faults = g_ptr_array_new_with_free_func(common_fault_free);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        const GPtrArray *mistakes = grader_visible(run->grader, lesson, NULL)->mistakes;
        g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (struct row, row, run->rows) {
            const struct row_lesson *cell = row->lessons->pdata[i];
            FOR_EACH (char, id, known ? cell->mistakes : cell->failures) {
                struct common_fault *common = g_hash_table_lookup(by_id, id);
                if (!common) {
                    common = g_new(struct common_fault, 1);
                    *common = (struct common_fault){lesson->id, id, records_find(mistakes, id),
                                                    g_ptr_array_new()};
                    g_hash_table_insert(by_id, id, common);
                    g_ptr_array_add(faults, common);
                }
                g_ptr_array_add(common->students, &row->student);
            }
        }
    }
    /* The sort is stable, so ties stay in the order of the lessons. */
    g_ptr_array_sort(faults, compare_faults);
    return faults;
}

static const char *cause_of_move(const struct row_lesson *was, const struct row_lesson *is)
{
    if (!was || !is)
        return is ? "newly graded" : "their result was deleted";
    if (was->status == STATUS_ERROR || is->status == STATUS_ERROR)
        return "the grader failed in one run";
    if ((isnan(was->grader_score) ? was->score : was->grader_score) == is->grader_score)
        return "an adjustment changed";
    if (strcmp(was->sha256, is->sha256) != 0)
        return "the file changed";
    return strcmp(was->cases_version, is->cases_version) != 0
               ? "the cases changed"
               : "the points, the caps or the grader changed";
}

static bool differ(double before, double after)
{
    return !(isnan(before) && isnan(after)) && strcmp(figure(before).text, figure(after).text) != 0;
}

static void add_move(GPtrArray *moves, const struct move *fields)
{
    struct move *move = record_new(&move_schema);
    struct_assign(&move_schema, move, fields);
    g_ptr_array_add(moves, move);
}

/* What the total has beyond the sum of the lessons. */
static double beyond_lessons(const struct row *row)
{
    double rest = row->score;
    FOR_EACH (const struct row_lesson, lesson, row->lessons)
        rest -= isnan(lesson->score) ? 0 : lesson->score;
    return points_round(rest) + 0.0;
}

/* Add a move for each lesson whose score differs between two rows, of which one may be NULL, and
 * one for the total if the lessons do not explain it. */
static void add_moves_between(const struct row *old, const struct row *new, int regrade,
                              GPtrArray *moves)
{
    const struct row *row = new ? new : old;
    FOR_EACH (const struct row_lesson, lesson, row->lessons) {
        const struct row_lesson *was = old ? records_find(old->lessons, lesson->id) : NULL;
        const struct row_lesson *is = new ? lesson : NULL;
        struct move move = {regrade,
                            row->student.key,
                            lesson->id,
                            was ? was->score : NAN,
                            is ? is->score : NAN,
                            (char *)cause_of_move(was, is)};
        if (differ(move.before, move.after))
            add_move(moves, &move);
    }
    if (old && new && old->state != STATE_ERROR &&new->state != STATE_ERROR &&
        differ(old->score, new->score) && differ(beyond_lessons(old), beyond_lessons(new)))
        add_move(moves, &(struct move){regrade, row->student.key, "total", old->score, new->score,
                                       differ(old->deduction, new->deduction)
                                           ? "the deduction for lateness changed"
                                           : "an adjustment changed"});
}

GPtrArray *find_moves(const struct run *run, const struct class_file *earlier)
{
    GPtrArray *moves = records_new();
    if (earlier->rows->len == 0)
        return moves;
    int regrade = 1;
    FOR_EACH (const struct move, move, earlier->moves)
        regrade = move->regrade + 1;
    g_autoptr(GHashTable) unseen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (struct row, old, earlier->rows)
        g_hash_table_insert(unseen, old->student.key, old);
    FOR_EACH (const struct row, row, run->rows) {
        add_moves_between(g_hash_table_lookup(unseen, row->student.key), row, regrade, moves);
        g_hash_table_remove(unseen, row->student.key);
    }
    FOR_EACH (const struct row, old, earlier->rows)
        if (g_hash_table_contains(unseen, old->student.key))
            add_moves_between(old, NULL, regrade, moves);
    return moves;
}
