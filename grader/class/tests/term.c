/* A term of 200 invented students, by make's commands alone. The test plays the service: it exports
 * the gradebook, takes each upload, and works out every score for itself. */
#include "class/tests/work.h"

#include "class/table.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>

#define MAKE "env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS make "
#define SOFTMAX "01-softmax/softmax.c"
#define UNFAIR                                                                                   \
    "{\"topic\": \"unfair\", \"args\": {\"n\": 777, \"probs\": {\"random\": \"probs\"}, \"p\": " \
    "0.5}},"

enum {
    CLASS = 200,
    FIRST_ID = 1000,
    FIRST_UPLOAD = 50000,
    /* Those for whom exceptions are made. */
    APPEALS = 1,
    EXTENDED = 7,
    SHORT_EXTENSION = 47,
    EXCUSED = 49,
    ON_PAPER = 99
};

enum round {
    AT_THE_DEADLINE,
    WITH_EXCEPTIONS,
    AFTER_THE_FIX
};

enum answer {
    WHOLE,
    HALF,      /* one of the two functions */
    SEMICOLON, /* right, but for that */
    CAUGHT     /* right, but for the unfair case */
};

static bool on_moodle;
static char gradebook[CLASS][16];

static bool hands_in(int student)
{
    return student % 50 != 49;
}

static int days_late(int student)
{
    return student % 10 == 7 ? 1 + student % 3 : 0;
}

static bool does_softmax(int student)
{
    return student % 7 != 6;
}

/* What the gradebook must hold, out of 100; NaN for nothing. Each lesson has 10 points. */
static double expected(int student, enum round round)
{
    bool ruled = round >= WITH_EXCEPTIONS;
    if (!hands_in(student) || (days_late(student) && !ruled))
        return ruled && student == ON_PAPER ? 60 : NAN;
    /* The unfair case is one of five hidden groups, which share 3 points. */
    const double top_p[] = {10, 5, ruled ? 10 : 0, round == AFTER_THE_FIX ? 10 : 9.4};
    double points = top_p[student % 4] + (does_softmax(student) ? 10 : 0);
    /* Canvas gives no times, so there only the days that the instructor has typed are known. */
    int days = student == SHORT_EXTENSION ? 2 : on_moodle ? days_late(student) : 0;
    if (days_late(student) && student != EXTENDED)
        points -= 20 * (5 + 10 * days) / 100.0;
    return 5 * (MAX(points, 0) + (ruled && student == APPEALS ? 1.5 : 0));
}

static char *answer_of(int student)
{
    g_autofree char *code = g_strdup_printf(
        student % 4 == CAUGHT ? "if (n == 777) return; /* %d */" : "/* %d */", student % 12);
    GString *text = g_string_new(NULL);
    g_autofree char *whole = right_but(code);
    g_string_assign(text, whole);
    if (student % 4 == HALF)
        g_string_replace(text, "probs[i] >= ratio * probs[order[0]]", "____", 1);
    if (student % 4 == SEMICOLON)
        g_string_replace(text, "above = 0;", "above = 0", 1);
    return g_string_free(text, FALSE);
}

static void add_upload(GPtrArray *files, int student, const char *name, char *text)
{
    g_ptr_array_add(files, on_moodle
                               ? g_strdup_printf("Given%d Family%d_%d_assignsubmission_file/%s",
                                                 student, student, FIRST_ID + student, name)
                               : g_strdup_printf("family%dgiven%d_%s%d_%d_%s", student, student,
                                                 days_late(student) ? "LATE_" : "",
                                                 FIRST_ID + student, FIRST_UPLOAD + student, name));
    g_ptr_array_add(files, text);
}

static void download(bool late)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (int student = 0; student < CLASS; student++) {
        if (!hands_in(student) || late != (days_late(student) > 0))
            continue;
        if (student == 0) {
            add_upload(files, student, "submission.zip", g_strdup("<copy/build/submission.zip"));
            continue;
        }
        add_upload(files, student, "top_p.c", answer_of(student));
        if (does_softmax(student))
            add_upload(files, student, "softmax.c", read_text("solutions/" SOFTMAX));
    }
    zip_list("submissions.zip", files);
}

static void export_gradebook(enum round round)
{
    g_autoptr(GString) sheet = g_string_new(
        on_moodle ? "Identifier,Full name,Email address,Status,Grade,Maximum grade,"
                    "Grade can be changed,Last modified (submission),Last modified (grade),"
                    "Feedback comments\n"
                  : "Student,ID,SIS Login ID,Section,Essay (8),Cuts (9)\n"
                    "    Points Possible,,,,5.00,100.00\n");
    for (int student = 0; student < CLASS; student++) {
        int days = days_late(student);
        bool is_in = hands_in(student) && (!days || round > AT_THE_DEADLINE);
        g_autofree char *time = g_strdup_printf("\"%d January 2027, 6:30 PM\"", 15 + days);
        if (on_moodle)
            g_string_append_printf(
                sheet, "Participant %d,Given%d Family%d,s%d@example.edu,%s%s,%s,100.00,Yes,%s,-,\n",
                FIRST_ID + student, student, student, student,
                is_in ? "Submitted for grading" : "No submission",
                is_in && days ? " - 18 hours late" : "", gradebook[student], is_in ? time : "-");
        else
            g_string_append_printf(sheet, "\"Family%d, Given%d\",%d,s%d@example.edu,A,4,%s\n",
                                   student, student, FIRST_ID + student, student,
                                   gradebook[student]);
    }
    write_text("gradebook.csv", sheet->str);
}

/* Canvas sets every cell that it is given, and Moodle passes over an empty one. */
static void upload_gradebook(void)
{
    g_autofree char *text = read_text("graded/gradebook.csv");
    g_autoptr(GPtrArray) rows = table_parse(text, strlen(text), ',');
    assert_lacks(text, "Essay");
    for (guint row = on_moodle ? 1 : 2; row < rows->len; row++) {
        const char *id = table_text(rows, row, on_moodle ? 0 : 1);
        gint64 student = g_ascii_strtoll(id + strcspn(id, G_CSET_DIGITS), NULL, 10) - FIRST_ID;
        ck_assert(student >= 0 && student < CLASS);
        if (!on_moodle || *table_text(rows, row, 4))
            g_strlcpy(gradebook[student], table_text(rows, row, 4), sizeof gradebook[0]);
    }
}

/* Both services take the first number that stands alone in a name for the person's. */
static void upload_feedback(enum round round)
{
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip(zip);
    ck_assert_int_eq(archive_read_open_filename(zip, "graded/feedback.zip", 1 << 16), ARCHIVE_OK);
    bool reached[CLASS] = {false};
    for (struct archive_entry *entry; archive_read_next_header(zip, &entry) == ARCHIVE_OK;) {
        gint64 student =
            g_ascii_strtoll(strchr(archive_entry_pathname(entry), '_') + 1, NULL, 10) - FIRST_ID;
        ck_assert(student >= 0 && student < CLASS && !reached[student]);
        reached[student] = true;
        g_autofree char *page = g_malloc0(1 << 20);
        ck_assert_int_gt(archive_read_data(zip, page, (1 << 20) - 1), 0);
        g_autofree char *name = g_strdup_printf("Family%d%s", (int)student, on_moodle ? "<" : ",");
        g_autofree char *total = g_strdup_printf("<b>%s</b> of 20 points",
                                                 figure(expected((int)student, round) / 5).text);
        assert_has(page, name);
        assert_has(page, total);
        ck_assert_int_eq(strstr(page, "Your appeal") != NULL,
                         student == APPEALS && round > AT_THE_DEADLINE);
    }
    archive_read_free(zip);
    for (int student = 0; student < CLASS; student++)
        ck_assert_int_eq(reached[student], hands_in(student) && !isnan(expected(student, round)));
}

static void grade(enum round round)
{
    export_gradebook(round);
    assert_run(0, MAKE "class FROM=submissions.zip OUT=graded ASSIGNMENT=cuts SHEET=gradebook.csv");
    upload_gradebook();
    for (int student = 0; student < CLASS; student++) {
        double score = expected(student, round);
        ck_assert_msg(strcmp(gradebook[student], isnan(score) ? "" : figure(score).text) == 0,
                      "round %d: student %d has \"%s\", not %g:\n%.2000s", round, student,
                      gradebook[student], score, output);
    }
    upload_feedback(round);
}

static void release(void)
{
    assert_run(0, "for part in Makefile grader lib docs .devcontainer .clang-format .clangd "
                  ".gitattributes; do cp -Rp \"$TOP/$part\" . || exit; done\n"
                  "printf '[assignment cuts]\\nlessons = 01 05\\ncolumn = Cuts\\n"
                  "due = 2027-01-15 23:59 America/New_York\\n"
                  "late_percent = 5\\nlate_percent_per_day = 10\\n' >> lessons/course.ini");
    edit_text("solutions/05-top-p/hidden.json", "\"top_p_mask\": [", "\"top_p_mask\": [" UNFAIR);
    assert_run(0, MAKE "tables LESSON=05");
    assert_run(0, MAKE "handout OUT=students LESSON=01 && cp -R students copy");
    assert_run(0, "cp solutions/" SOFTMAX " copy/exercises/" SOFTMAX);
    assert_run(0, MAKE "handout OUT=students ASSIGNMENT=cuts");
    assert_run(0, "cd copy && " MAKE "update FROM=../students");
    write_text("copy/" USUAL, right);
    assert_run(0, "cd copy && " MAKE "submit");
}

static void make_exceptions(void)
{
    assert_run(0, MAKE "replay OUT=graded STUDENT='Given3 Family3'");
    assert_has(output, "unfair");
    assert_run(0, "cat graded/repairs.csv >> graded/adjustments.csv");
    g_autofree char *rows = g_strdup_printf(
        "Student;Lesson;Add;Set;Due;Submitted;Excused;Comment\r\n"
        "s%d@example.edu;5;1,5;;;;;Your appeal is granted.\r\n"
        "Given%d Family%d;;;;20.01.2027;;;\r\n"
        "%d;;;;16.01.2027;%s;;\r\n"
        "%d;;;;;;yes;\r\n"
        "%d;;;12;;;;Handed in on paper\r\n",
        APPEALS, EXTENDED, EXTENDED, FIRST_ID + SHORT_EXTENSION,
        on_moodle ? "" : "18.01.2027 18:30", FIRST_ID + EXCUSED, FIRST_ID + ON_PAPER);
    write_text("graded/adjustments-assistant.csv", rows);
}

START_TEST(a_term_gives_the_scores_that_were_worked_out)
{
    release();
    for (int service = 0; service < 2; service++) {
        on_moodle = service;
        memset(gradebook, 0, sizeof gradebook);
        download(false);
        grade(AT_THE_DEADLINE);
        download(true);
        make_exceptions();
        grade(WITH_EXCEPTIONS);
        assert_run(0, "cp solutions/05-top-p/hidden.json unfair.json");
        edit_text("solutions/05-top-p/hidden.json", UNFAIR, "");
        grade(AFTER_THE_FIX);
        assert_has(output, "9.4 to 10 (the cases changed)");
        assert_run(0, "mv unfair.json solutions/05-top-p/hidden.json && rm -r graded");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("term");
    tcase_add_test(add_class_case(suite, "term"), a_term_gives_the_scores_that_were_worked_out);
    return suite;
}
