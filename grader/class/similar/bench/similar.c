/* make bench-similar [SEED=1]: how many planted copies are found in invented classes, how many
 * innocent pairs are listed, and how the time grows. Nothing is compiled, so wrong outputs play no
 * part. */
#include "class/similar/taught.h"
#include "class/similar/tests/invented.h"
#include "core/edit/solution.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct bench {
    const struct course *course;
    GHashTable *taught;
    guint32 seed;
};

/* Some lessons in a row. */
static GPtrArray *some_lessons(const struct bench *bench, guint count)
{
    const GPtrArray *all = bench->course->lessons;
    guint first = bench->seed * 7 % (all->len - MIN(count, all->len) + 1);
    GPtrArray *lessons = g_ptr_array_new();
    for (guint i = first; i < MIN(first + count, all->len); i++)
        g_ptr_array_add(lessons, all->pdata[i]);
    return lessons;
}

static void measure_accuracy(struct bench *bench, guint students, guint lesson_count, guint classes)
{
    struct findings findings = {0};
    guint innocent[HABITS] = {0};
    for (guint i = 0; i < classes; i++, bench->seed++) {
        g_autoptr(GPtrArray) lessons = some_lessons(bench, lesson_count);
        g_autoptr(Invented) class = invented_new(lessons, students, i % HABITS, bench->seed);
        g_autoptr(GArray) pairs = pairs_among(bench->taught, lessons, class->files, students);
        innocent[i % HABITS] += findings_add(&findings, class, pairs);
    }
    printf("%8u %7u %7u", students, lesson_count, classes);
    for (enum plant kind = PLANT_LESSON; kind < PLANTS; kind++)
        printf(" %5u of %-4u", findings.found[kind], findings.copiers[kind]);
    for (enum habit habit = 0; habit < HABITS; habit++)
        printf(" %6u", innocent[habit]);
    printf("\n");
    fflush(stdout);
}

static bool share_a_function(const struct lesson *lesson, const char *one, const char *other)
{
    FOR_EACH (const struct function, function, lesson->functions) {
        g_autofree char *text = source_function(one, function->name);
        if (text && strstr(other, text))
            return true;
    }
    return false;
}

/* With two students, the class tells nothing of what is usual. Answers that have a function in
 * common letter for letter were made from one original, and are left out. */
static void measure_couples(const struct bench *bench)
{
    guint couples = 0, listed = 0;
    FOR_EACH (struct lesson, lesson, bench->course->lessons) {
        g_autoptr(GPtrArray) lessons = g_ptr_array_new();
        g_ptr_array_add(lessons, lesson);
        g_autoptr(GPtrArray) ones = labelled_answers(lesson, "tuning", true);
        g_autoptr(GPtrArray) others = labelled_answers(lesson, "held-out", true);
        FOR_EACH (char, one, ones) {
            FOR_EACH (char, other, others) {
                if (share_a_function(lesson, one, other))
                    continue;
                g_autoptr(GArray) pairs =
                    pairs_among(bench->taught, lessons, (char *[]){one, other}, 2);
                couples++;
                listed += pairs->len;
            }
        }
    }
    printf("\nClasses of two answers in free style: %u of %u listed\n", listed, couples);
}

static void measure_time(const struct bench *bench)
{
    g_autoptr(GPtrArray) lessons = some_lessons(bench, 4);
    printf("\nProcessor time for %u lessons\n", lessons->len);
    double before = 0;
    for (guint students = 50; students <= 5000; students *= 10) {
        g_autoptr(Invented) class = invented_new(lessons, students, HABIT_EVEN, bench->seed);
        clock_t start = clock();
        g_autoptr(GArray) pairs = pairs_among(bench->taught, lessons, class->files, students);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        printf("%8u students %7.3f s", students, seconds);
        if (before > 0)
            printf(" %5.1fx", seconds / before);
        printf("\n");
        before = seconds;
    }
}

int main(int argc, char **argv)
{
    GError *error = NULL;
    guint64 seed = 0;
    g_autoptr(Course) course = course_open(&error);
    if (!course ||
        !g_ascii_string_to_unsigned(argc == 2 ? argv[1] : "", 10, 0, 1000000, &seed, &error))
        return fault(error);
    g_autoptr(GHashTable) taught = taught_read(course, course->lessons);
    struct bench bench = {course, taught, (guint32)seed * 1000};
    measure_time(&bench);
    printf("\n%-26s%-56s%s\n", "", "Copies found", "Innocent pairs listed");
    printf("Students Lessons Classes    One lesson        A ring    All, plain   All, marked"
           "   Even Skewed Styled  Files\n");
    const guint sizes[][3] = {{5, 3, 40},   {20, 3, 40},  {20, 20, 8}, {100, 3, 20},
                              {500, 1, 12}, {500, 3, 12}, {500, 20, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        measure_accuracy(&bench, sizes[i][0], sizes[i][1], sizes[i][2]);
    measure_couples(&bench);
    return EXIT_FINE;
}
