#include "class/assess.h"

#include "class/dates.h"
#include "class/history.h"
#include "class/marks.h"
#include "class/match.h"
#include "class/save.h"
#include "class/seal.h"
#include "class/zones.h"
#include "core/base/pool.h"

/* One student's result while it is being made. */
struct assessment {
    const struct run *run;
    struct student_result *result;
    struct student_result *earlier; /* or NULL */
    GPtrArray *files;               /* the GBytes of each lesson so far, or NULL */
    bool keeps_earlier;             /* some of OUT's work counts in place of FROM's */
    bool has_new;                   /* some of FROM's work replaces OUT's */
    bool has_older;                 /* some of FROM's work is older than OUT's */
};

static struct assessment assessment_begin(const struct run *run, const struct student *who,
                                          struct student_result *earlier)
{
    struct student_result *result = record_new(&student_result_schema);
    student_assign(&result->student, who);
    return (struct assessment){run, result, earlier, g_ptr_array_new(), false, false, false};
}

/* Takes the verdict and the history over. The file must last until the result is saved. */
static void assessment_add(struct assessment *assessment, struct lesson_result *verdict,
                           struct history *history, GBytes *file)
{
    struct student_result *result = assessment->result;
    g_ptr_array_add(result->total.lessons, verdict);
    g_ptr_array_add(result->histories, history);
    g_ptr_array_add(assessment->files, file);
    if (*history->doubt &&
        !g_ptr_array_find_with_equal_func(result->doubts, history->doubt, g_str_equal, NULL))
        g_ptr_array_add(result->doubts, g_strdup(history->doubt));
}

/* What a sheet once told stays known, and work that is kept stays as late as it was. */
static void carry_over(const struct assessment *assessment, const struct student *was,
                       struct student *who)
{
    if (*was->listed_as && strcmp(was->listed_as, listed_name(who)) == 0) {
        record_set(&who->name, was->name);
        record_set(&who->listed_as, was->listed_as);
    }
    if (was->members->len > 0) {
        g_ptr_array_unref(who->members);
        who->members = g_ptr_array_ref(was->members);
    }
    if (!*who->email)
        record_set(&who->email, was->email);
    if (*was->unsubmitted)
        record_set(&who->unsubmitted, was->unsubmitted);
    if (assessment->has_older || (assessment->keeps_earlier && was->late))
        who->late = was->late;
    if (assessment->has_older)
        record_set(&who->attachment, was->attachment);
    if (*was->submitted && (assessment->has_older || !*who->submitted))
        record_set(&who->submitted, was->submitted);
    if (*was->zone && (assessment->has_older || !*who->zone))
        record_set(&who->zone, was->zone);
    /* Only a worksheet tells when Moodle's work came, and this run may have none. */
    if (who->source == FROM_MOODLE && !assessment->has_new) {
        who->late = was->late;
        record_set(&who->submitted, was->submitted);
        record_set(&who->status, was->status);
    }
    if (!*who->due)
        record_set(&who->due, was->due);
}

/* Where attempts are dated, the time is that of the latest one of which a file counts. */
static void date_submission(struct student_result *result, GDateTime *due)
{
    gint64 latest = 0;
    FOR_EACH (const struct history, history, result->histories)
        latest = MAX(latest, json_integer_value(history->upload));
    g_autofree char *time =
        latest ? date_write(latest, result->student.source == FROM_BLACKBOARD) : NULL;
    g_autofree char *offset = zone_offset(result->student.zone, due);
    record_printf(&result->student.submitted, "%s%s", time ? time : "", time ? offset : "");
}

static struct row *assessment_save(struct assessment *assessment)
{
    g_autorecord struct student_result *result = assessment->result;
    g_autoptr(GPtrArray) files = assessment->files;
    if (assessment->earlier)
        carry_over(assessment, &assessment->earlier->student, &result->student);
    if (source_dates_attempts(result->student.source))
        date_submission(result, assessment->run->deadline.due);
    result_add_up(&result->total);
    return student_save(assessment->run, result, files, assessment->earlier);
}

/* The row of a student whose last result cannot be read. Their files in OUT are left alone. */
static struct row *unreadable_row(const struct run *run, const struct student *who,
                                  const GError *error)
{
    g_autofree char *message = g_strdup_printf(
        "%s. Repair that file, or delete it to grade this student afresh.", error->message);
    g_autorecord struct student_result *result = record_new(&student_result_schema);
    student_assign(&result->student, who);
    FOR_EACH (const struct lesson, lesson, run->lessons)
        g_ptr_array_add(result->total.lessons,
                        result_without_work(run->grader, lesson, STATUS_ERROR, message));
    result_add_up(&result->total);
    return row_new(result);
}

struct row *student_fail(const struct run *run, const struct student *who, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autorecord struct student_result *earlier = NULL;
    if (!student_load(run, who->key, &earlier, &error))
        return unreadable_row(run, who, error);
    struct assessment assessment = assessment_begin(run, who, earlier);
    FOR_EACH (const struct lesson, lesson, run->lessons) {
        struct history *history = history_read(run, who->key, earlier, lesson);
        /* The work in FROM was not looked at, and may be later than the file that is kept. */
        if (!*history->doubt && !history->mended)
            record_set(&history->doubt, "A run failed on this student's work. Run again with it.");
        assessment_add(&assessment, result_without_work(run->grader, lesson, STATUS_ERROR, message),
                       history, history->kept);
    }
    return assessment_save(&assessment);
}

/* The verdict on a file, with nothing yet about where it came from. A current result that has one
 * for the same bytes gives it up, and keeps only what it says about the file's origin. */
static struct lesson_result *verdict_on(const struct assessment *assessment,
                                        const struct lesson *lesson, GBytes *file,
                                        const char *sha256)
{
    const struct student_result *earlier = assessment->earlier;
    struct lesson_result *was =
        earlier && earlier->is_current ? records_find(earlier->total.lessons, lesson->id) : NULL;
    if (!was || strcmp(was->sha256, sha256) != 0)
        return grade_file(assessment->run->grader, lesson, file);
    struct lesson_result *verdict = record_new(&lesson_result_schema);
    struct lesson_result empty = *verdict;
    *verdict = *was;
    *was = empty;
    record_set(&was->file, verdict->file);
    record_set(&was->note, verdict->note);
    was->from_earlier_run = verdict->from_earlier_run;
    record_set(&verdict->file, NULL);
    record_set(&verdict->note, NULL);
    verdict->from_earlier_run = false;
    return verdict;
}

static struct lesson_result *judge_offer(const struct assessment *assessment,
                                         const struct lesson *lesson, const struct offer *offer,
                                         struct history *history)
{
    struct lesson_result *verdict =
        offer->file
            ? verdict_on(assessment, lesson, offer->file, history->graded)
            : result_without_work(assessment->run->grader, lesson,
                                  offer->failed ? STATUS_ERROR : STATUS_MISSING, offer->absence);
    record_set(&verdict->file, offer->path);
    bool doubted =
        (offer->certainty == SURE_IF_PASSED && verdict->status != STATUS_PASSED) ||
        (offer->certainty == SURE_IF_COMPILED && verdict->status == STATUS_COMPILE_ERROR);
    if (doubted && offer->note && !*history->doubt)
        record_printf(&history->doubt, "%s%s", offer->note,
                      offer->certainty == SURE_IF_COMPILED ? " It does not compile." : "");
    else
        record_set(&verdict->note, offer->note);
    /* If nothing at all was found for the lesson, only if_zero can put it up for review. */
    if (!offer->digest)
        record_set(&history->doubt, NULL);
    if (!*history->doubt && (verdict->status == STATUS_MISSING ||
                             verdict->status == STATUS_COMPILE_ERROR || offer->untouched))
        record_set(&history->doubt, offer->if_zero);
    return verdict;
}

/* FROM has nothing that counts, so the file that OUT has is graded. offer is NULL if FROM lacks the
 * student. */
static struct lesson_result *judge_kept(struct assessment *assessment, const struct lesson *lesson,
                                        const struct offer *offer, const struct history *history,
                                        enum choice choice)
{
    static const char *const causes[] = {[KEEP_NOTHING_OFFERED] = "FROM has no file",
                                         [KEEP_OVER_OLDER] = "FROM has an older upload",
                                         [KEEP_OVER_STUB] = "FROM has only the stub"};
    struct grader *grader = assessment->run->grader;
    const struct lesson_result *was =
        assessment->earlier ? records_find(assessment->earlier->total.lessons, lesson->id) : NULL;
    const char *absence = offer && offer->absence ? offer->absence
                          : was                   ? was->finding.message
                                                  : "";
    if (!history->kept && (offer || (was && was->status == STATUS_MISSING)))
        return result_without_work(grader, lesson, STATUS_MISSING, absence);
    if (!history->kept)
        return result_without_work(grader, lesson, STATUS_ERROR,
                                   "Neither FROM nor OUT has this student's file.");
    struct lesson_result *verdict = verdict_on(assessment, lesson, history->kept, history->graded);
    record_set(&verdict->file, was && *was->file ? was->file : lesson->file);
    if (history->mended)
        record_printf(&verdict->note, "%s was graded as the instructor mended it.", lesson->id);
    else if (offer && choice < G_N_ELEMENTS(causes) && causes[choice])
        record_printf(&verdict->note, "%s for %s, so that of an earlier run was graded.",
                      causes[choice], lesson->id);
    else if (!offer && was && !was->from_earlier_run)
        record_set(&verdict->note, was->note);
    if (!offer)
        return verdict;
    verdict->from_earlier_run = true;
    assessment->keeps_earlier = true;
    assessment->has_older |= choice == KEEP_OVER_OLDER;
    FOR_EACH (struct listed_file, listed, assessment->result->files)
        if (strcmp(listed->graded_as, lesson->id) == 0) {
            record_set(&listed->graded_as, NULL);
            record_set(&listed->reason, "the file of an earlier run counts instead");
        }
    return verdict;
}

static struct row *judge(const struct run *run, const struct student *who, const GArray *offers,
                         GPtrArray *listing, struct student_result *earlier)
{
    static const struct offer nothing;
    struct assessment assessment = assessment_begin(run, who, earlier);
    assessment.result->is_current = true;
    if (earlier)
        earlier->is_current = seal_holds(run, earlier);
    g_ptr_array_unref(assessment.result->files);
    assessment.result->files = g_ptr_array_ref(listing);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        const struct offer *offer = offers ? &g_array_index(offers, struct offer, i) : NULL;
        struct history *history = history_read(run, who->key, earlier, lesson);
        enum choice choice =
            history_choose(run, lesson, who->key, history, offer ? offer : &nothing);
        bool taken =
            offer && choice == TAKE_OFFER && (offer->file || offer->failed || !history->kept);
        assessment.has_new |=
            taken && offer->file && !(history->kept && g_bytes_equal(offer->file, history->kept));
        struct lesson_result *verdict =
            taken ? judge_offer(&assessment, lesson, offer, history)
                  : judge_kept(&assessment, lesson, offer, history, choice);
        assessment_add(&assessment, verdict, history,
                       taken && offer->file ? offer->file : history->kept);
    }
    return assessment_save(&assessment);
}

struct row *student_grade(const struct run *run, const struct student *who, const GArray *offers,
                          GPtrArray *listing)
{
    g_autoptr(GError) error = NULL;
    g_autorecord struct student_result *earlier = NULL;
    return student_load(run, who->key, &earlier, &error) ? judge(run, who, offers, listing, earlier)
                                                         : unreadable_row(run, who, error);
}

static bool has_result(const struct run *run, const char *key)
{
    g_autofree char *path = run_path(run, "results/%s.json", key);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_same_student(const struct run *run, const struct student *a, const struct student *b)
{
    if (a->source != b->source || a->source == FROM_FOLDERS || a->source == FROM_GRADESCOPE ||
        !*a->id || a->id_unsure || b->id_unsure)
        return false;
    if (strcmp(a->id, b->id) == 0)
        return true;
    if (!run->sheet || strcmp(listed_name(a), listed_name(b)) != 0)
        return false;
    /* One name under two ids is a group's only if the sheet shows it to be no person's. */
    g_autoptr(Match) first = sheet_match(run->sheet, a);
    g_autoptr(Match) second = sheet_match(run->sheet, b);
    return first->kind == MATCH_OTHER_NAME && second->kind == MATCH_OTHER_NAME;
}

void run_follow_renames(const struct run *run, const GPtrArray *submissions)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) newcomers = g_ptr_array_new();
    FOR_EACH (const struct submission, submission, submissions) {
        g_hash_table_add(taken, g_strdup(submission->who->key));
        if (!has_result(run, submission->who->key))
            g_ptr_array_add(newcomers, submission->who);
    }
    g_autorecord struct class_file *file = newcomers->len ? class_file_read(run->out, NULL) : NULL;
    FOR_EACH (const struct row, row, file ? file->rows : NULL) {
        const char *key = row->student.key;
        g_autofree char *safe = student_key(key);
        if (g_hash_table_contains(taken, key) || strcmp(safe, key) != 0 || !has_result(run, key))
            continue;
        for (guint i = 0; i < newcomers->len; i++)
            if (is_same_student(run, &row->student, newcomers->pdata[i])) {
                record_set(&((struct student *)g_ptr_array_remove_index(newcomers, i))->key, key);
                break;
            }
    }
}

struct absentees {
    const struct run *run;
    GPtrArray *keys;
};

/* The keys that have a result in OUT, and no row. */
static GPtrArray *absent_keys(const struct run *run)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct row, row, run->rows)
        g_hash_table_add(present, row->student.key);
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = run_path(run, "results");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (*name == '.' || !g_str_has_suffix(name, ".json"))
            continue;
        g_autofree char *key = g_strndup(name, strlen(name) - strlen(".json"));
        if (!g_hash_table_contains(present, key))
            g_ptr_array_add(keys, g_steal_pointer(&key));
    }
    return keys;
}

static void *regrade_job(size_t index, void *data)
{
    const struct absentees *absent = data;
    const char *key = absent->keys->pdata[index];
    g_autorecord struct student_result *earlier = NULL;
    GError *error = NULL;
    if (!student_load(absent->run, key, &earlier, &error))
        fault(error);
    return earlier && strcmp(earlier->student.key, key) == 0
               ? judge(absent->run, &earlier->student, NULL, earlier->files, earlier)
               : NULL;
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp((*(struct row *const *)a)->student.key, (*(struct row *const *)b)->student.key);
}

bool run_keep_absent(struct run *run, GError **error)
{
    g_ptr_array_sort(run->rows, compare_rows);
    g_autoptr(GPtrArray) keys = absent_keys(run);
    if (keys->len == 0)
        return true;
    if (!may_grade_others(run->grader, error))
        return false;
    struct absentees absent = {run, keys};
    g_autoptr(GPtrArray) rows = pool_collect(keys->len, regrade_job, &row_schema, &absent);
    guint failed = 0;
    if (g_ptr_array_find(rows, NULL, &failed))
        return fail_with(error,
                         "%s/results/%s.json could not be graded again. If it is no "
                         "student's result, move it away.",
                         run->out, (const char *)keys->pdata[failed]);
    g_ptr_array_extend_and_steal(run->rows, g_steal_pointer(&rows));
    g_ptr_array_sort(run->rows, compare_rows);
    note_add(run->notes, keys->len == 1 ? keys->pdata[0] : "Earlier students",
             "%u not in FROM, and graded on the files of an earlier run. To drop a student, "
             "delete their file in %s/results.",
             keys->len, run->out);
    return true;
}
