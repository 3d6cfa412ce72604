/* One student: from what FROM offers and what OUT has, to a result. */
#include "class/history.h"
#include "core/verdict/untyped.h"

/* One student's result while it is being made. */
struct assessment {
    const struct run *run;
    const char *key;
    json_t *earlier, *lessons, *histories, *doubts, *listing;
    GPtrArray *files;
    bool keeps_earlier, has_older; /* some of OUT's work counts; some of FROM's is older than it */
};

static struct assessment assessment_begin(const struct run *run, const json_t *who)
{
    const char *key = json_text(who, "key");
    return (struct assessment){.run = run,
                               .key = key,
                               .earlier = earlier_result(run, key),
                               .lessons = json_array(),
                               .histories = json_object(),
                               .doubts = json_array(),
                               .files =
                                   g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
}

/* Takes the verdict over. */
static void assessment_add(struct assessment *assessment, json_t *verdict,
                           const struct history *history, GBytes *file)
{
    json_t *saved = history_json(history);
    json_object_set_new(assessment->histories, json_text(verdict, "id"), saved);
    json_array_append_new(assessment->lessons, verdict);
    g_ptr_array_add(assessment->files, file ? g_bytes_ref(file) : NULL);
    json_t *doubt = json_object_get(saved, "doubt");
    for (size_t i = 0; doubt && i < json_array_size(assessment->doubts); i++)
        doubt = json_equal(doubt, json_array_get(assessment->doubts, i)) ? NULL : doubt;
    json_array_append(assessment->doubts, doubt);
}

static json_t *assessment_save(struct assessment *assessment, const json_t *who)
{
    /* What a sheet once told stays known, and work that is kept stays as late as it was. */
    json_t *student = json_deep_copy(who);
    const json_t *was = json_object_get(assessment->earlier, "student");
    if (json_object_get(was, "listed_as"))
        json_object_update_new(student, pick_members(was, "name listed_as"));
    json_object_update_new(student, pick_members(was, "members unsubmitted"));
    if (assessment->has_older || (assessment->keeps_earlier && json_flag(was, "late")))
        json_object_update_new(
            student, pick_members(was, assessment->has_older ? "late submitted" : "late"));

    json_auto_t *result = untyped_total(assessment->lessons);
    json_object_set_new(result, "student", student);
    json_object_set_new(result, "doubts", assessment->doubts);
    json_object_set(result, "files", assessment->listing);
    json_object_set_new(result, "history", assessment->histories);
    json_t *row = student_save(assessment->run, result, (GBytes *const *)assessment->files->pdata,
                               assessment->earlier);
    json_decref(assessment->earlier);
    json_decref(assessment->lessons);
    g_ptr_array_unref(assessment->files);
    return row;
}

json_t *student_fail(const struct run *run, const json_t *who, const char *message)
{
    struct assessment assessment = assessment_begin(run, who);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        g_autoptr(History) history = history_read(run, assessment.key, assessment.earlier, lesson);
        /* The work in FROM was not looked at, and may be later than the file that is kept. */
        if (!history->doubt && !history->mended)
            history->doubt = g_strdup("A run failed on this student's work. Run again with it.");
        assessment_add(&assessment,
                       untyped(result_without_work(run->grader, lesson, STATUS_ERROR, message)),
                       history, history->kept);
    }
    return assessment_save(&assessment, who);
}

static json_t *judge_offer(struct grader *grader, const struct lesson *lesson,
                           const struct offer *offer, struct history *history)
{
    json_t *verdict =
        offer->file
            ? untyped(grade_file(grader, lesson, offer->file))
            : untyped(result_without_work(
                  grader, lesson, offer->failed ? STATUS_ERROR : STATUS_MISSING, offer->absence));
    json_set_text(verdict, "file", offer->path);
    bool doubted =
        (offer->certainty == SURE_IF_PASSED && !json_text_is(verdict, "status", "passed")) ||
        (offer->certainty == SURE_IF_COMPILED && json_text_is(verdict, "status", "compile_error"));
    if (doubted && !history->doubt)
        history->doubt = g_strconcat(
            offer->note, offer->certainty == SURE_IF_COMPILED ? " It does not compile." : "", NULL);
    else
        json_set_text(verdict, "note", offer->note);
    /* A document with nothing to grade beside it is left to the state "missing". */
    if (!offer->digest)
        g_clear_pointer(&history->doubt, g_free);
    return verdict;
}

/* FROM has nothing that counts, so the file that OUT has is graded. offer is NULL if FROM lacks the
 * student. */
static json_t *judge_kept(struct assessment *assessment, const struct lesson *lesson,
                          const struct offer *offer, const struct history *history,
                          enum choice choice)
{
    static const char *const causes[] = {[KEEP_NOTHING_OFFERED] = "FROM has no file",
                                         [KEEP_OVER_OLDER] = "FROM has an older upload",
                                         [KEEP_OVER_STUB] = "FROM has only the stub"};
    struct grader *grader = assessment->run->grader;
    const json_t *was =
        json_find(json_object_get(assessment->earlier, "lessons"), "id", lesson->id);
    if (!history->kept && (offer || json_text_is(was, "status", "missing")))
        return untyped(result_without_work(grader, lesson, STATUS_MISSING,
                                           offer && offer->absence ? offer->absence
                                                                   : json_text(was, "message")));
    if (!history->kept)
        return untyped(result_without_work(grader, lesson, STATUS_ERROR,
                                           "Neither FROM nor OUT has this student's file."));
    json_t *verdict = untyped(grade_file(grader, lesson, history->kept));
    json_set_text(verdict, "file", *json_text(was, "file") ? json_text(was, "file") : lesson->file);
    g_autofree char *note = NULL;
    if (history->mended)
        note = g_strdup_printf("%s was graded as the instructor mended it.", lesson->id);
    else if (offer && choice < G_N_ELEMENTS(causes))
        note = g_strdup_printf("%s for %s, so that of an earlier run was graded.", causes[choice],
                               lesson->id);
    json_set_text(verdict, "note", note);
    if (!offer) {
        if (!note && !json_flag(was, "from_earlier_run"))
            json_object_set(verdict, "note", json_object_get(was, "note"));
        return verdict;
    }
    json_object_set_new(verdict, "from_earlier_run", json_true());
    assessment->keeps_earlier = true;
    assessment->has_older |= choice == KEEP_OVER_OLDER;
    json_t *listed = json_find(assessment->listing, "graded_as", lesson->id);
    json_object_del(listed, "graded_as");
    if (listed)
        json_set_text(listed, "reason", "the file of an earlier run counts instead");
    return verdict;
}

json_t *student_judge(const struct run *run, json_t *who, const GArray *offers, json_t *listing)
{
    static const struct offer nothing;
    struct assessment assessment = assessment_begin(run, who);
    assessment.listing = listing;
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        const struct offer *offer = offers ? &g_array_index(offers, struct offer, i) : NULL;
        g_autoptr(History) history = history_read(run, assessment.key, assessment.earlier, lesson);
        enum choice choice =
            history_choose(run, lesson, assessment.key, history, offer ? offer : &nothing);
        bool taken =
            offer && choice == TAKE_OFFER && (offer->file || offer->failed || !history->kept);
        json_t *verdict = taken ? judge_offer(run->grader, lesson, offer, history)
                                : judge_kept(&assessment, lesson, offer, history,
                                             choice == TAKE_OFFER ? KEEP_IN_DOUBT : choice);
        assessment_add(&assessment, verdict, history,
                       taken && offer->file ? offer->file : history->kept);
    }
    return assessment_save(&assessment, who);
}

json_t *student_grade(const struct run *run, const struct student *student)
{
    json_auto_t *listing = json_array();
    g_autoptr(GArray) offers = offers_find(run, student, listing);
    return student_judge(run, student->who, offers, listing);
}

json_t *student_regrade(const struct run *run, const json_t *earlier)
{
    return student_judge(run, json_object_get(earlier, "student"), NULL,
                         json_object_get(earlier, "files"));
}
