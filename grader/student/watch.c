/* make watch: grade each lesson as it is saved. */
#include "student/commands.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/system.h"
#include "core/verdict/diagnosis.h"
#include "core/verdict/locate.h"
#include "core/verdict/report.h"
#include "core/verdict/work.h"
#include "student/watch_page.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_MILLISECONDS = 200,      /* for folders that send no events */
    BLIND_LOOK_MILLISECONDS = 50, /* for systems that send none */
    SAVE_MILLISECONDS = 300,      /* the longest wait for a save that is under way */
    SAVE_LOOK_MILLISECONDS = 5
};

static void add_bytes(GChecksum *sum, GBytes *bytes)
{
    if (bytes && g_bytes_get_size(bytes) > 0)
        g_checksum_update(sum, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

/* What has been saved of a lesson, in any file that grading would look at. Contents are compared,
 * since a file's dates can lie. */
static char *saved_state(const struct grader *grader, const struct lesson *lesson,
                         const GPtrArray *files)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    FOR_EACH (const struct work_file, file, files) {
        if (locate_concerns(grader->course, lesson, file)) {
            g_checksum_update(sum, (const guchar *)file->path, -1);
            add_bytes(sum, file->bytes);
        }
    }
    g_autoptr(GBytes) stub = file_read_bytes(lesson->stub, grader_source_limit(grader), NULL);
    add_bytes(sum, stub);
    return g_strdup(g_checksum_get_string(sum));
}

/* The states of several lessons. These include the dates, so that a file counts as changed even if
 * it was emptied and then saved with its old text. */
static char *saved_states(const struct grader *grader, const GPtrArray *lessons)
{
    GString *states = g_string_new(NULL);
    g_autoptr(GPtrArray) files = own_files(grader);
    FOR_EACH (const struct lesson, lesson, lessons) {
        g_autofree char *state = saved_state(grader, lesson, files);
        file_stamp(g_string_append(states, state), lesson->exercise);
    }
    return g_string_free(states, FALSE);
}

/* The files' names, and which of them are empty. */
static char *listing_of(const GPtrArray *files)
{
    GString *listing = g_string_new(NULL);
    FOR_EACH (const struct work_file, file, files)
        g_string_append_printf(listing, "%s %d\n", file->path,
                               file->bytes && g_bytes_get_size(file->bytes) > 0);
    return g_string_free(listing, FALSE);
}

/* The student's files, once no save is under way. In the middle of one, a draft has come, or the
 * file has gone or is empty. So any change to *listing gets a moment in which to be undone. */
static GPtrArray *files_at_rest(const struct grader *grader, char **listing)
{
    for (int waited = 0;; waited += SAVE_LOOK_MILLISECONDS) {
        g_autoptr(GPtrArray) files = own_files(grader);
        g_autofree char *now = listing_of(files);
        if (strcmp(now, *listing) == 0 || waited >= SAVE_MILLISECONDS) {
            g_free(*listing);
            *listing = g_steal_pointer(&now);
            return g_steal_pointer(&files);
        }
        g_usleep(SAVE_LOOK_MILLISECONDS * 1000UL);
    }
}

/* Grade until no lesson has been saved meanwhile. */
static struct result *grade_settled(struct grader *grader, const GPtrArray *lessons, GError **error)
{
    for (;;) {
        g_autofree char *before = saved_states(grader, lessons);
        g_autorecord struct result *result = grade_work(grader, lessons, NULL, error);
        g_autofree char *after = saved_states(grader, lessons);
        if (!result || strcmp(before, after) == 0)
            return g_steal_pointer(&result);
    }
}

#define UP_TO_DATE "Up to date"

/* Grade some lessons, print the report, and add their results to those on the page. Returns whether
 * they all passed. A lesson that has passed is not worth a report when moving on. */
static bool show(struct grader *grader, const char *words, GPtrArray *on_page, GError **error)
{
    bool moving_on = on_page->len > 0;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, words, error);
    g_autorecord struct result *result = lessons ? grade_settled(grader, lessons, error) : NULL;
    if (!result)
        return false;
    bool passed = !result_next_lesson(result);
    if (passed && moving_on)
        return true;
    struct report_style style = {report_wants_colour(), .own_work = true, .moves_on = true};
    fputs(moving_on ? "\nOn to the next lesson:\n\n" : "", stdout);
    print_verdict(grader, result, style);
    bool due = false;
    FOR_EACH (struct lesson_result, lesson, result->lessons) {
        due |= diagnosis_is_due(grader, lesson);
        g_ptr_array_add(on_page, lesson);
    }
    watch_page_show(grader, on_page, due ? "Looking for the cause…" : UP_TO_DATE);
    print_diagnosis(grader, result, style);
    if (due)
        watch_page_show(grader, on_page, UP_TO_DATE);
    g_free(g_ptr_array_steal(result->lessons, NULL)); /* on_page owns them now */
    return passed;
}

/* Runs in a child. The course is read afresh, in case it has been updated. */
static void grade_and_move_on(const char *home, const char *words)
{
    GError *error = NULL;
    g_autofree char *program = g_build_filename(home, "bin", "grader", NULL);
    watch_page_say("Grading…");
    g_autoptr(Grader) grader = grader_open(program, &error);
    g_autoptr(GPtrArray) on_page = records_new();
    if (grader && show(grader, words, on_page, &error)) {
        GPtrArray *all = grader->course->lessons;
        g_autoptr(GPtrArray) passed = course_select(grader->course, words, NULL);
        guint last = 0;
        g_ptr_array_find(all, passed->pdata[passed->len - 1], &last);
        guint step = 1;
        while (step < all->len &&
               show(grader, ((const struct lesson *)all->pdata[(last + step) % all->len])->id,
                    on_page, &error))
            step++;
        if (step == all->len)
            puts("\nEvery lesson passes. Well done.");
    }
    if (error) {
        watch_page_show_fault(error->message, UP_TO_DATE);
        fault(error);
    }
    g_autofree char *address = watch_page_address();
    printf("\nA page to keep open: %s\n", address);
    puts("Watching exercises/. Save a file to grade it; Ctrl-C stops.");
}

static pid_t start_grading(const char *home, const char *words)
{
    /* The old verdict goes at once, so that it cannot be taken for the new one. */
    fputs(isatty(STDOUT_FILENO) ? "\033[H\033[2J" : "\n", stdout);
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0) {
        system_die_with_parent();
        grade_and_move_on(home, words);
        child_exit(EXIT_FINE);
    }
    return pid;
}

static int watch_folders(const GPtrArray *lessons)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < lessons->len; i++)
        g_ptr_array_add(folders, lesson_path(lessons->pdata[i], "exercises", NULL));
    g_ptr_array_add(folders, NULL);
    return system_watch((const char *const *)folders->pdata);
}

static volatile sig_atomic_t stopped;

static void stop(G_GNUC_UNUSED int number)
{
    stopped = 1;
}

static void drop(pid_t grading)
{
    if (grading > 0) {
        kill(grading, SIGKILL);
        waitpid(grading, NULL, 0);
    }
}

int command_watch(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) first = course_select(grader->course, settings->lesson, &error);
    if (!first)
        return fault(error);
    const GPtrArray *lessons = grader->course->lessons;
    struct pollfd events = {.fd = watch_folders(lessons), .events = POLLIN};
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) at_start = own_files(grader);
    g_autofree char *listing = listing_of(at_start);
    for (guint i = 0; i < lessons->len; i++)
        g_ptr_array_add(states, saved_state(grader, lessons->pdata[i], at_start));
    sigaction(SIGINT, &(struct sigaction){.sa_handler = stop}, NULL);
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = stop}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = stop}, NULL);

    pid_t grading = start_grading(grader->home, settings->lesson);
    g_autoptr(GString) pending = g_string_new(NULL); /* saved, and not yet answered */
    while (!stopped) {
        char ignored[4096];
        if (poll(&events, 1, events.fd < 0 ? BLIND_LOOK_MILLISECONDS : LOOK_MILLISECONDS) > 0)
            while (read(events.fd, ignored, sizeof ignored) > 0)
                continue;
        if (grading > 0 && waitpid(grading, NULL, WNOHANG) == grading) {
            grading = 0;
            g_string_truncate(pending, 0);
        }
        size_t known = pending->len;
        g_autoptr(GPtrArray) files = files_at_rest(grader, &listing);
        for (guint i = 0; i < lessons->len; i++) {
            const struct lesson *lesson = lessons->pdata[i];
            g_autofree char *before = states->pdata[i];
            states->pdata[i] = saved_state(grader, lesson, files);
            if (strcmp(before, states->pdata[i]) != 0)
                g_string_append_printf(pending, "%s ", lesson->id);
        }
        if (pending->len > known) {
            drop(grading);
            grading = start_grading(grader->home, pending->str);
        }
    }
    drop(grading);
    watch_page_say("make watch has stopped");
    return EXIT_FINE;
}
