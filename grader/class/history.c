#include "class/history.h"

#include "core/base/files.h"
#include "core/verdict/locate.h"

enum {
    CLOCK_SLACK = 120 /* seconds, between the times in two downloads of the same moment */
};

static char *hash_of(GBytes *file)
{
    return file ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file) : g_strdup("");
}

static void set_doubt(struct history *history, char *doubt)
{
    g_free(history->doubt);
    history->doubt = doubt;
}

/* A C file that a result lists as not graded, under a name that is no exercise's. */
static const char *file_passed_over(const struct course *course, const json_t *result)
{
    const json_t *files = json_object_get(result, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *path = json_text(json_array_get(files, i), "path");
        g_autofree char *name = g_path_get_basename(path);
        if (!is_exercise_name(course, name) && !locate_is_material(path) &&
            g_regex_match_simple("^[^.].*\\.c\\b", name, G_REGEX_CASELESS, 0))
            return path;
    }
    return NULL;
}

/* A result without a history tells which file was graded. It was chosen by its name alone. */
static void read_plain_result(const struct run *run, const json_t *result, const json_t *lesson,
                              struct history *history)
{
    const json_t *who = json_object_get(result, "student");
    history->graded = g_strdup(json_text(lesson, "sha256"));
    if (*history->graded)
        g_ptr_array_add(history->seen, g_strdup(history->graded));
    else if (history->kept && json_text_is(lesson, "status", "error"))
        g_clear_pointer(&history->graded, g_free);
    history->upload = submission_order(who);
    history->unnumbered = json_text_is(who, "source", "canvas");
    history->doubt =
        g_strdup(json_string_value(json_array_get(json_object_get(result, "doubts"), 0)));
    const char *other = file_passed_over(run->grader->course, result);
    if (other && !history->doubt && !json_text_is(lesson, "status", "passed"))
        history->doubt = g_strdup_printf(
            "An earlier version did not look into %s. Run again with this student's work in FROM.",
            other);
}

struct history *history_read(const struct run *run, const char *key, const json_t *earlier,
                             const struct lesson *lesson)
{
    struct history *history = g_new0(struct history, 1);
    g_autofree char *path = run_path(run, "files/%s/%s/%s", key, lesson->id, lesson->file);
    history->kept = file_read_bytes(path, grader_source_limit(run->grader), NULL);
    history->seen = g_ptr_array_new_with_free_func(g_free);
    history->late = json_flag(json_object_get(earlier, "student"), "late");
    const json_t *saved = json_object_get(json_object_get(earlier, "history"), lesson->id);
    const json_t *was = json_find(json_object_get(earlier, "lessons"), "id", lesson->id);
    if (saved) {
        history->graded = g_strdup(json_text(saved, "graded"));
        const json_t *seen = json_object_get(saved, "seen");
        for (size_t i = 0; i < json_array_size(seen); i++)
            g_ptr_array_add(history->seen, g_strdup(json_string_value(json_array_get(seen, i))));
        history->upload = (guint64)json_integer_value(json_object_get(saved, "upload"));
        history->modified = json_integer_value(json_object_get(saved, "modified"));
        history->mended = json_flag(saved, "mended");
        history->unnumbered = json_flag(saved, "unnumbered");
        history->doubt = g_strdup(json_string_value(json_object_get(saved, "doubt")));
    } else if (was) {
        read_plain_result(run, earlier, was, history);
    }
    if (!history->graded)
        history->graded = hash_of(history->kept);
    return history;
}

json_t *history_json(const struct history *history)
{
    json_t *seen = json_array();
    for (guint i = 0; i < history->seen->len; i++)
        json_array_append_new(seen, json_string(history->seen->pdata[i]));
    json_t *saved =
        json_pack("{ss so sI sI sb sb}", "graded", history->graded, "seen", seen, "upload",
                  (json_int_t)history->upload, "modified", (json_int_t)history->modified, "mended",
                  history->mended, "unnumbered", history->unnumbered);
    json_set_text(saved, "doubt", history->doubt);
    return saved;
}

void history_free(struct history *history)
{
    g_bytes_unref(history->kept);
    g_free(history->graded);
    g_ptr_array_unref(history->seen);
    g_free(history->doubt);
    g_free(history);
}

/* Changing the kept file or deleting it is how the instructor settles a doubt. */
static void notice_changes(struct history *history)
{
    g_autofree char *hash = hash_of(history->kept);
    if (strcmp(hash, history->graded) == 0)
        return;
    history->mended = history->kept != NULL;
    set_doubt(history, NULL);
    if (!history->kept) {
        g_ptr_array_set_size(history->seen, 0);
        history->upload = 0;
        history->modified = 0;
    }
}

static void remember(struct history *history, const struct offer *offer)
{
    guint at = 0;
    if (g_ptr_array_find_with_equal_func(history->seen, offer->digest, g_str_equal, &at))
        g_ptr_array_remove_index(history->seen, at);
    g_ptr_array_add(history->seen, g_strdup(offer->digest));
    history->upload = MAX(history->upload, offer->upload);
    history->modified = MAX(history->modified, offer->modified);
    history->unnumbered = false;
}

static enum choice weigh(const struct run *run, const struct lesson *lesson,
                         const struct history *history, const struct offer *offer)
{
    if (!offer->digest)
        return history->kept || history->doubt ? KEEP_NOTHING_OFFERED : TAKE_OFFER;
    if (offer->upload && offer->upload < history->upload)
        return KEEP_OVER_OLDER;
    if (!history->kept || (offer->file && g_bytes_equal(offer->file, history->kept)))
        return TAKE_OFFER;
    if (offer->file && !offer->doubt && file_is_untouched(run, lesson, offer->file) &&
        !file_is_untouched(run, lesson, history->kept))
        return history->mended ? KEEP_MENDED : KEEP_OVER_STUB;
    guint at = 0;
    bool known = g_ptr_array_find_with_equal_func(history->seen, offer->digest, g_str_equal, &at);
    if (history->mended)
        return known ? KEEP_MENDED : KEEP_IN_DOUBT;
    bool later = (history->upload && offer->upload > history->upload) ||
                 (history->unnumbered && offer->late && !history->late);
    bool maybe_older = (known && at + 1 < history->seen->len) ||
                       (offer->modified && offer->modified + CLOCK_SLACK < history->modified) ||
                       (history->unnumbered && offer->upload);
    return maybe_older && !later && !file_is_untouched(run, lesson, history->kept) ? KEEP_IN_DOUBT
                                                                                   : TAKE_OFFER;
}

enum choice history_choose(const struct run *run, const struct lesson *lesson, const char *key,
                           struct history *history, const struct offer *offer)
{
    notice_changes(history);
    enum choice choice = weigh(run, lesson, history, offer);
    if (choice == TAKE_OFFER) {
        history->mended = false;
        set_doubt(history, g_strdup(offer->doubt));
    } else if (choice == KEEP_IN_DOUBT) {
        set_doubt(history,
                  g_strdup_printf(
                      "%s files/%s/%s/%s %s. That was graded. To take the one in FROM, "
                      "delete it; to keep it, %s.",
                      history->mended ? "New work came after" : "The work in FROM differs from",
                      key, lesson->id, lesson->file,
                      history->mended ? "was mended" : "and may be older",
                      history->mended ? "change it again" : "run with the latest download"));
    } else if (choice == KEEP_NOTHING_OFFERED && offer->doubt && !history->mended) {
        set_doubt(history, g_strdup(offer->doubt));
    }
    if (offer->digest && (choice == TAKE_OFFER || (choice == KEEP_IN_DOUBT && history->mended)))
        remember(history, offer);
    g_free(history->graded);
    history->graded = hash_of(choice == TAKE_OFFER && offer->file ? offer->file : history->kept);
    return choice;
}
