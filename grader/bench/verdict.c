/* Times a verdict against the usual design, in turns within one run.
 * Usage, at the top of a copy of the checkout: verdict BUILD_COMMAND */
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/cases/values.h"
#include "core/course/course.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#define EXERCISE "exercises/05-top-p/top_p.c"

enum {
    ROUNDS = 21
};

enum way {
    USUAL,
    WATCH,
    MAKE, /* with the diagnosis turned off */
    DIAGNOSED,
    WAYS
};

/* Each is put at the start of top_p_mask in the solution. */
static const struct scene {
    const char *name, *code, *verdict;
    bool new_picture;
} scenes[] = {
    {"All pass", "", " passed", false},
    {"All pass, tree drawn anew", "", " passed", true},
    {"Wrong values, tree drawn anew", "p = p / 2;", " failed", true},
    {"One size of case crashes", "if (n == 5) keep[n + 12] = true;", " failed", false},
};

static void save(const struct scene *scene)
{
    g_autofree char *solution = file_read("solutions/05-top-p/top_p.c", NULL);
    g_autofree char *start =
        g_strdup_printf("{ /* %" G_GINT64_FORMAT " */ %s\n", g_get_real_time(), scene->code);
    g_autoptr(GString) text = g_string_new(solution);
    g_string_replace(text, "{\n", start, 1);
    if (scene->new_picture)
        files_remove("build/cache/pictures");
    if (!file_write(EXERCISE, text->str, NULL))
        g_error("cannot write " EXERCISE);
}

static void set_diagnosis(bool on)
{
    g_autofree char *before = file_read(COURSE_FILE, NULL);
    g_autofree char *after =
        text_replace(before, "^diagnosis = .*", on ? "diagnosis = on" : "diagnosis = off");
    if (!file_write(COURSE_FILE, after, NULL))
        g_error("cannot write " COURSE_FILE);
}

static void await(FILE *stream, const char *part)
{
    char line[512];
    while (fgets(line, sizeof line, stream))
        if (strstr(line, part))
            return;
    g_error("\"%s\" was never printed", part);
}

static FILE *start(const char *command, GPid *pid)
{
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    int out;
    if (!g_spawn_async_with_pipes(NULL, (char **)argv, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                  NULL, pid, NULL, &out, NULL, NULL))
        g_error("cannot run %s", command);
    return fdopen(out, "r");
}

/* Milliseconds from saving to the verdict in watch mode, or else to the command's end. */
static double measure(enum way way, const struct scene *scene, const char *usual)
{
    GPid pid = 0;
    FILE *stream = NULL;
    set_diagnosis(way != MAKE);
    if (way == WATCH) {
        stream = start("exec build/bin/grader watch --lesson=05", &pid);
        await(stream, "Watching");
    }
    save(scene);
    gint64 saved = g_get_monotonic_time();
    if (way != WATCH)
        stream = start(way == USUAL ? usual : "exec make grade LESSON=05", &pid);
    await(stream, way == USUAL ? "Checks: 30" : scene->verdict);
    gint64 told = g_get_monotonic_time();
    if (way == WATCH) {
        await(stream, "Watching");
        kill(pid, SIGTERM);
    }
    while (fgetc(stream) != EOF)
        continue;
    waitpid(pid, NULL, 0);
    fclose(stream);
    return (double)((way == WATCH ? told : g_get_monotonic_time()) - saved) / 1000;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAULT;
    printf("Lesson 05 after an edit, median of %d turns, in ms\n\n", ROUNDS);
    printf("%-30s %6s %16s %16s %19s\n", "", "Usual", "make watch", "make grade",
           "with the diagnosis");
    for (size_t s = 0; s < G_N_ELEMENTS(scenes); s++) {
        double times[WAYS][ROUNDS];
        for (int round = 0; round < ROUNDS; round++)
            for (enum way way = 0; way < WAYS; way++)
                times[way][round] = measure(way, &scenes[s], argv[1]);
        double median[WAYS];
        for (enum way way = 0; way < WAYS; way++) {
            qsort(times[way], ROUNDS, sizeof(double), compare_numbers);
            median[way] = times[way][ROUNDS / 2];
        }
        printf("%-30s %6.0f %9.0f %5.1fx %9.0f %5.1fx %19.0f\n", scenes[s].name, median[USUAL],
               median[WATCH], median[USUAL] / median[WATCH], median[MAKE],
               median[USUAL] / median[MAKE], median[DIAGNOSED]);
    }
    return EXIT_FINE;
}
