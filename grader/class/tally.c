/* Counting over the class. */
#include "class/class.h"

static int compare_scores(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct totals class_totals(const struct run *run)
{
    struct totals totals = {.maximum = json_number(json_array_get(run->rows, 0), "max_score")};
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        double score = json_number(row, "score");
        totals.late += json_flag(json_object_get(row, "student"), "late");
        if (!json_text_is(row, "state", "graded"))
            continue;
        g_array_append_val(scores, score);
        totals.perfect += score == totals.maximum;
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

/* An item for each text that students have in one list of one lesson. */
static json_t *count_lesson(const struct run *run, guint position, const char *list)
{
    const struct lesson *lesson = run->lessons->pdata[position];
    json_auto_t *known = json_array();
    FOR_EACH (const struct mistake, mistake, grader_visible(run->grader, lesson, NULL)->mistakes)
        json_array_append_new(known, record_to_json(mistake));
    json_t *items = json_array();
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        const json_t *ids =
            json_object_get(json_array_get(json_object_get(row, "lessons"), position), list);
        for (size_t j = 0; j < json_array_size(ids); j++) {
            const char *id = json_string_value(json_array_get(ids, j));
            json_t *item = id ? json_find(items, "id", id) : NULL;
            if (id && !item) {
                item = json_pack("{ss ss s[] s[]}", "lesson", lesson->id, "id", id, "students",
                                 "names");
                json_object_update_missing(item, json_find(known, "id", id));
                json_array_append_new(items, item);
            }
            json_array_append(json_object_get(item, "students"),
                              json_object_get(json_object_get(row, "student"), "key"));
            json_array_append(json_object_get(item, "names"),
                              json_object_get(json_object_get(row, "student"), "name"));
        }
    }
    return items;
}

static size_t students_of(const json_t *item)
{
    return json_array_size(json_object_get(item, "students"));
}

static json_t *commonest(const struct run *run, const char *list)
{
    json_t *ranked = json_array();
    for (guint i = 0; i < run->lessons->len; i++) {
        json_auto_t *items = count_lesson(run, i, list);
        for (size_t j = 0; j < json_array_size(items); j++) {
            json_t *item = json_array_get(items, j);
            size_t place = 0;
            while (students_of(json_array_get(ranked, place)) >= MAX(students_of(item), 1))
                place++;
            json_array_insert(ranked, place, item);
        }
    }
    return ranked;
}

json_t *common_mistakes(const struct run *run)
{
    return commonest(run, "mistakes");
}

json_t *common_failures(const struct run *run)
{
    return commonest(run, "failures");
}
