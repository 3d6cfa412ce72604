/* When work came, and what lateness costs. */
#include "class/tests/assignment.h"

#include "class/moment.h"

START_TEST(canvas_has_no_times_so_no_days_are_deducted)
{
    canvas_class("due = 2027-01-15 23:59 -08:00\\nlate_percent = 5\\nlate_percent_per_day = 10");
    assert_run(0, RUN_SHEET);
    assert_has(output, "Marked late, with no time, so no days are deducted.");
    assert_grade("roebo_2", "score", "9.5");
    assert_grade("roebo_2", "submitted", "");
    assert_grade("roeann_1", "score", "10");
    write_text("out/adjustments.csv", "student,submitted\n2,\"Jan 17, 2027 at 1:05am\"\n");
    assert_run(0, RUN_SHEET);
    assert_grade("roebo_2", "late_deduction", "2.5");
    write_text("out/adjustments.csv", "student,due\n2,2027-01-20\n");
    assert_run(0, RUN_SHEET);
    assert_grade("roebo_2", "score", "10");
    assert_grade("roebo_2", "late", "");
}
END_TEST

/* The clocks go forward on 14 March, and the first day late still has 24 hours. */
START_TEST(moodle_times_meet_the_late_rule)
{
    static const char *const people[][4] = {
        {"On Time", "", "Saturday, 13 March 2027, 11:59 PM", ""},
        {"In Grace", " - 10 mins late", "Sunday, 14 March 2027, 12:09 AM", ""},
        {"One Day", " - 1 day late", "Monday, 15 March 2027, 1:14 AM", ""},
        {"Two Days", " - 1 day late", "Monday, 15 March 2027, 1:15 AM", ""},
        {"Very Late", " - 9 days late", "Tuesday, 23 March 2027, 9:00 AM", ""},
        {"Our Extension", " - 2 days late", "Tuesday, 16 March 2027, 9:00 AM", ""},
        {"Their Extension", " - Extension granted until: Wednesday, 17 March 2027, 5:00 PM",
         "Tuesday, 16 March 2027, 9:00 AM", ""},
        {"An Override", "", "Tuesday, 16 March 2027, 9:00 AM", ""},
    };
    static const char *const scores[] = {"10", "10", "9", "8", "7", "9", "10", "10"};
    set_assignment(
        "lessons = 05\\ndue = 13 March 2027 11:59 pm America/New_York\\ngrace_minutes = 15\\n"
        "late_percent_per_day = 10%%\\nlate_percent_most = 30");
    moodle_class(people, G_N_ELEMENTS(people));
    write_text("out/adjustments.csv", HEADER "Our Extension,,,,3/15/2027,,\n");
    assert_run(0, RUN_SHEET);
    for (size_t i = 0; i < G_N_ELEMENTS(people); i++)
        ck_assert_str_eq(cell_in("gradebook.csv", people[i][0], "Grade"), scores[i]);
    assert_file_has("out/feedback/Two Days_4.html", "Late: 20% of 10 points");
    assert_run(0, RUN);
    for (size_t i = 0; i < G_N_ELEMENTS(people); i++)
        assert_grade(people[i][0], "score", scores[i]);
}
END_TEST

/* An override adds three columns of dates, and an extension is told in the status. */
START_TEST(moodles_own_deadlines_count_in_any_language)
{
    static const char *const sheets[][5] = {
        {("Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum "
          "grade,Last modified (submission),Last modified (grade)"),
         "Participant ", "Submitted for grading", "Extension granted until", "March"},
        {("ID,Vollständiger Name,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabe,Bewertung,"
          "Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"),
         "Teilnehmer/in", "Zur Bewertung abgegeben", "Verlängert bis", "März"}};
    static const struct {
        const char *name;
        int extended, due, came; /* days of March */
        const char *score;
    } people[] = {{"Ann Late", 0, 1, 3, "8"},
                  {"Bo Override", 0, 5, 5, "10"},
                  {"Cy Beyond", 0, 5, 6, "9"},
                  {"Di Extended", 4, 1, 4, "10"}};
    const char *const *words = sheets[_i];
    set_assignment(
        "lessons = 05\\ndue = 1 March 2027 23:59 Europe/Berlin\\nlate_percent_per_day = 10");
    g_autoptr(GString) sheet = g_string_append_c(g_string_new(words[0]), '\n');
    for (size_t i = 0; i < G_N_ELEMENTS(people); i++) {
        g_autofree char *path =
            g_strdup_printf("work/%s_%zu_assignsubmission_file/top_p.c", people[i].name, i + 1);
        write_text(path, right);
        assert_run(0, "touch -d 2027-06-01 '%s'", path);
        g_string_append_printf(sheet, "%s%zu,%s,\"%s", words[1], i + 1, people[i].name, words[2]);
        if (people[i].extended)
            g_string_append_printf(sheet, " - %s: %d %s 2027, 23:59", words[3], people[i].extended,
                                   words[4]);
        else if (people[i].came > people[i].due)
            g_string_append(sheet, _i ? " - zu spät" : " - late");
        g_string_append_printf(
            sheet,
            " -  - \",,\"%d %s 2027, 23:59\",\"30 %s 2027, 23:59\",,10,\"%d %s 2027, 12:00\",-\n",
            people[i].due, words[4], words[4], people[i].came, words[4]);
    }
    write_text("sheet.csv", sheet->str);
    for (int with_sheet = 1; with_sheet >= 0; with_sheet--) {
        assert_run(0, "%s", with_sheet ? RUN_SHEET : RUN);
        for (size_t i = 0; i < G_N_ELEMENTS(people); i++)
            assert_grade(people[i].name, "score", people[i].score);
    }
}
END_TEST

START_TEST(a_resubmission_that_was_not_downloaded_goes_to_review)
{
    static const char *const people[][4] = {{"Ann Roe", "", "15 January 2027, 10:00 PM", ""},
                                            {"Bo Lee", "", "15 January 2027, 10:00 PM", ""}};
    set_assignment("lessons = 05\\ndue = 2027-01-15 23:59 UTC\\nlate_percent = 10");
    moodle_class(people, G_N_ELEMENTS(people));
    assert_run(0, RUN_SHEET);
    edit_text("sheet.csv", "15 January 2027, 10:00 PM", "16 January 2027, 9:00 AM");
    for (int i = 0; i < 2; i++) {
        assert_run(0, RUN_SHEET);
        assert_grade("Ann Roe", "state", "review");
        assert_grade("Bo Lee", "state", "graded");
    }
    assert_run(0, "echo '/* Later. */' >> 'work/Ann Roe_1_assignsubmission_file/top_p.c' &&"
                  "touch -d 2027-06-02 work/Ann*/top_p.c && " RUN_SHEET);
    assert_grade("Ann Roe", "state", "graded");
    assert_grade("Ann Roe", "score", "9");
}
END_TEST

START_TEST(times_are_read_as_people_write_them)
{
    static const char *const same[] = {"2027-01-18",
                                       "2027-01-18T23:59",
                                       "2027/1/18 23:59:59",
                                       "18/01/2027 23:59",
                                       "1/18/27 11:59 PM",
                                       "18.01.2027 23.59",
                                       "18 Jan 2027",
                                       "18-Jan-27",
                                       "2027年1月18日",
                                       "18-janv.-27",
                                       "18. Jänner 2027 um 23:59 Uhr",
                                       "18 de enero de 2027",
                                       "January 18th, 2027",
                                       "46405",
                                       "46405.99930555556",
                                       "2027-01-18 24:00",
                                       "2027-01-18 22:59Z",
                                       "2027-01-18 14:59 -08:00",
                                       "2027-01-19 04:29 UTC+5:30",
                                       "2027-01-18 17:59 America/New_York",
                                       "Monday, 18 January 2027, 11:59 p.m."};
    static const char *const refused[] = {
        "18 Jan",     "2/3/2027",  "2027-02-30",           "2027-01-18 25:00",
        "3",          "next week", "2027-01-18 23:59 CST", "2027-01-18 23:59 ../../etc/passwd",
        "18 Jam 2027"};
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset(3600);
    struct assumed assumed = {.zone = zone, .to_the_end = true};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        g_autoptr(GDateTime) moment = moment_parse(same[i], assumed, NULL);
        ck_assert_msg(moment && g_date_time_to_unix(moment) == 1800313199, "%s", same[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        ck_assert_msg(!moment_parse(refused[i], assumed, NULL), "%s", refused[i]);

    g_autoptr(GTimeZone) eastern = g_time_zone_new_identifier("America/New_York");
    assumed.zone = eastern;
    g_autoptr(GDateTime) moment = moment_parse("2027-01-18 5:59pm EST", assumed, NULL);
    ck_assert(moment && g_date_time_to_unix(moment) == 1800313199);
    ck_assert(!moment_parse("2027-07-18 5:59pm EST", assumed, NULL));
}
END_TEST

/* Each attempt's name says 18:30:07 on 15 January. */
START_TEST(blackboards_times_are_in_the_zone_of_the_receipt)
{
    static const char *const receipts[][4] = {
        {"east", "Friday, January 15, 2027 6:30:07 PM EST", "-05:00", "9"},
        {"narrow", "Friday, January 15, 2027 6:30:07\u202fPM EST", "-05:00", "9"},
        {"chicago", "Friday, January 15, 2027 6:30:07 PM CST", "-06:00", "9"},
        {"london", "Friday, 15 January 2027 18:30:07 o'clock GMT", "+00:00", "9"},
        {"utrecht", "vrijdag 15 januari 2027 18:30:07 uur CET", "+01:00", "9"},
        {"cairo", "Friday, January 15, 2027 6:30:07 PM GMT+02:00", "+02:00", "10"},
        {"haifa", "Friday, January 15, 2027 6:30:07 PM IST", "+02:00", "10"},
        {"unknown", "Friday, January 15, 2027 6:30:07 PM XYZT", "", "10"},
        {"another_clock", "Friday, January 15, 2027 1:30:07 PM EST", "", "10"},
    };
    set_assignment("lessons = 05\\ndue = 2027-01-15 19:00 +02:00\\nlate_percent_per_day = 10");
    for (size_t i = 0; i < G_N_ELEMENTS(receipts); i++) {
        const char *user = receipts[i][0];
        g_autofree char *stem = g_strdup_printf("work/Cut_%s_attempt_2027-01-15-18-30-07", user);
        g_autofree char *receipt = g_strconcat(stem, ".txt", NULL);
        g_autofree char *file = g_strconcat(stem, "_top_p.c", NULL);
        g_autofree char *text =
            g_strdup_printf("Name: A Student (%s)\r\nAssignment: Cut\r\nDate Submitted: %s\r\n",
                            user, receipts[i][1]);
        write_text(receipt, text);
        write_text(file, right);
    }
    /* The second run has the work but not the receipts' dates. */
    for (int turn = 0; turn < 2; turn++) {
        assert_run(0, RUN);
        for (size_t i = 0; i < G_N_ELEMENTS(receipts); i++) {
            g_autofree char *time = g_strconcat("2027-01-15T18:30:07", receipts[i][2], NULL);
            assert_grade(receipts[i][0], "submitted", time);
            assert_grade(receipts[i][0], "score", receipts[i][3]);
        }
        assert_run(0, "for f in work/*.txt; do head -n 2 \"$f\" > cut && mv cut \"$f\"; done");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("deadlines");
    TCase *tests = add_class_case(suite, "deadlines");
    tcase_add_test(tests, canvas_has_no_times_so_no_days_are_deducted);
    tcase_add_test(tests, moodle_times_meet_the_late_rule);
    tcase_add_loop_test(tests, moodles_own_deadlines_count_in_any_language, 0, 2);
    tcase_add_test(tests, a_resubmission_that_was_not_downloaded_goes_to_review);
    tcase_add_test(tests, times_are_read_as_people_write_them);
    tcase_add_test(tests, blackboards_times_are_in_the_zone_of_the_receipt);
    return suite;
}
