/* The instructor's adjustments: whom a row names, and what it changes. */
#include "class/tests/assignment.h"

START_TEST(adjustments_reach_every_output_and_outlast_a_regrade)
{
    canvas_class("");
    const char *rows = HEADER "ANN@example.edu,5,-1.5,,,,\"=SUM(A1) <b>No</b> & \"\"so\"\" on\"\n"
                              "Bo Roe,,,7,,,\nkim3,,,,,yes,Ill\nCy Wu,,,4,,,On paper\n";
    write_text("out/adjustments.csv", rows);
    write_text("out/adjustments/Second.CSV", "Basics\n\nAdd;Student\n0,5;2\n");
    for (int i = 0; i < 2; i++) {
        assert_run(0, RUN_SHEET);
        assert_grade("roeann_1", "score", "8.5");
        assert_grade("roeann_1", "05-top-p", "8.5");
        assert_grade("roeann_1", "grader_score", "10");
        assert_grade("roeann_1", "adjustment", "-1.5");
        assert_has(output, "set the total to 7, and the work now earns 10");
        assert_grade("leekim_3", "state", "excused");
        assert_grade("Wu, Cy", "score", "4");
        assert_entered("1", "17");
        assert_entered("2", "15");
        assert_entered("3", "no row");
        assert_entered("4", "20");
        assert_entered("5", "8");
        assert_student("roeann_1", "graded", 10);
        ck_assert_double_eq(json_number(result_of("roeann_1"), "final_score"), 8.5);
        assert_file_has("out/feedback/roeann_1.html", "<b>8.5</b> of 10");
        assert_file_has("out/feedback/roeann_1.html", "&lt;b&gt;No&lt;/b&gt; &amp; &quot;so");
        assert_file_has("out/index.html", "&lt;b&gt;No&lt;/b&gt;");
        assert_file_has("out/mail.csv", "8.5");
    }
    g_autofree char *kept = read_text("out/adjustments.csv");
    ck_assert_str_eq(kept, rows);
    write_text("out/adjustments.csv", HEADER "1,,,,,,=SUM(A1)\n");
    assert_run(0, RUN_SHEET);
    assert_has(output, "roeann_1, 05-top-p: 8.5 to 10 (an adjustment changed)");
    assert_has(output, "roebo_2, total: 7.5 to 10.5 (an adjustment changed)");
    assert_grade("roeann_1", "comment", "'=SUM(A1)");
    assert_grade("leekim_3", "score", "10");
    assert_run(1, "grep -q Ill out/feedback/leekim_3.html");
}
END_TEST

START_TEST(an_unclear_row_stops_the_run)
{
    static const char *const refused[][2] = {
        {HEADER "Kim Lee,,1,,,,\n", "row 2: \"Kim Lee\" could be any of"},
        {HEADER "\nDee,,1,,,,\n", "row 3: no student has"},
        {HEADER ",,1,,,,\n", "names no student"},
        {HEADER "1,06,1,,,,\n", "not one lesson of this assignment"},
        {HEADER "1,,two,,,,\n", "\"two\" is no number"},
        {HEADER "1,,1,5,,,\n", "only one of them"},
        {HEADER "1,,,5,,,\n1,,,6,,,\n", "set different scores"},
        {HEADER "1,,1,,,,Appeal\n" HEADER "Ann Roe,,1,,,,Appeal\n", "would add twice"},
        {HEADER "1,,,,2/3/2027,,\n", "either number could be the month"},
        {HEADER "1,,,,2026-01-20,,\n", "ends before the assignment is due"},
        {HEADER "1,,,,,maybe,\n", "not \"maybe\""},
        {HEADER "1,,,,,,\"Open\n2,,1,,,,\"Shut\"\n", "row 2 has a quote that is never closed"},
        {"student,add\n1,1,5\n", "more cells than the header"},
        {"student,bonus,comment\n1,1,\n", "\"bonus\" is unclear"},
        {"student,lessson,set\n1,5,1\n", "Did you mean \"lesson\"?"},
        {"student,add,Exused\n1,,yes\n", "Did you mean \"excused\"?"},
        {"student,change,comment\n1,-2,Late\n", "\"change\" has numbers"},
        {HEADER "1,,,,,,\"Nice\" work\n", "never closed, near line 2"},
        {"1,,1,,,,\n", "the header needs"},
        {HEADER "1,,,,,,Tr\xe8s bien\n", "line 2, is not UTF-8"},
        {"", "is empty"},
    };
    canvas_class("due = 2027-01-15 23:59 -08:00");
    assert_run(0, RUN_SHEET " && cp out/grades.csv before.csv");
    assert_file_has("out/adjustments.csv", HEADER);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        write_text("out/adjustments.csv", refused[i][0]);
        assert_run(2, RUN_SHEET);
        assert_has(output, refused[i][1]);
    }
    write_text("out/adjustments.csv", "student,add\n1,2\n");
    assert_run(2, "cp out/adjustments.csv 'out/adjustments - Copy.csv' && " RUN_SHEET);
    assert_has(output, "would add twice");
    assert_run(0, "cmp out/grades.csv before.csv && rm out/adjustments*");
    write_text("out/Adjustments.xlsx", "PK");
    assert_run(2, RUN_SHEET);
    assert_has(output, "is a workbook");
}
END_TEST

START_TEST(two_assistants_who_add_the_same_both_count_and_are_listed)
{
    canvas_class("");
    write_text("out/adjustments/monday.csv", "student,add\n1,-1\n");
    write_text("out/adjustments/friday.csv", "student,add\nAnn Roe,-1\n");
    assert_run(0, RUN_SHEET);
    assert_grade("roeann_1", "score", "8");
    assert_has(output, "both count");
    assert_file_has("out/index.html", "both count");
}
END_TEST

START_TEST(an_older_moodle_gives_each_member_of_a_team_a_folder)
{
    set_assignment("lessons = 05");
    write_text("work/A-Team-Ann Roe_1_assignsubmission_file/top_p.c", right);
    write_text("work/A-Team-Bo Lee_2_assignsubmission_file/top_p.c", right);
    write_text("sheet.csv", "Identifier,Full name,Group,Grade,Maximum grade\n"
                            "Participant 1,Ann Roe,A-Team,,10\nParticipant 2,Bo Lee,A-Team,,10\n");
    write_text("out/adjustments.csv", HEADER "A-Team,,-1,,,,\nBo Lee,,-2,,,,Private\n");
    assert_run(0, RUN_SHEET);
    ck_assert_str_eq(cell_in("gradebook.csv", "Ann Roe", "Grade"), "9");
    ck_assert_str_eq(cell_in("gradebook.csv", "Bo Lee", "Grade"), "7");
    assert_grade("Ann Roe", "group", "A-Team");
    assert_run(1, "grep -q Private out/feedback/*Ann*");
}
END_TEST

START_TEST(a_name_may_change_or_be_typed_plainly)
{
    canvas_class("");
    assert_run(0, RUN_SHEET);
    edit_text("sheet.csv", "Roe, Ann", "O'Núñez, Ann");
    write_text("out/adjustments.csv",
               HEADER "Ann O’Nunez,Lesson 5,-1,,,,\"So:\n\n- a\n- b(c)\"\nCy Wu,,,4,,,\n");
    assert_run(0, RUN_SHEET);
    assert_entered("1", "18");
    assert_entered("5", "8");
    assert_file_has("out/mail.csv", "So:\n\n- a\n'- b(c)");
}
END_TEST

START_TEST(a_row_of_the_sheet_that_fits_two_submissions_names_neither)
{
    set_assignment("lessons = 05");
    write_text("work/1-9 - Kim Lee - Jan 9, 2027 926 AM/top_p.c", right);
    write_text("work/2-9 - Kim Lee - Jan 9, 2027 926 AM/top_p.c", right);
    write_text("sheet.csv", "Username,Last Name,First Name,Cut Points Grade <Numeric MaxPoints:10>,"
                            "End-of-Line Indicator\n#klee,Lee,Kim,,#\n");
    write_text("out/adjustments.csv", HEADER "klee,,1,,,,\n");
    assert_run(2, RUN_SHEET);
    assert_has(output, "\"klee\" could be any of");
}
END_TEST

START_TEST(a_number_that_a_student_mistyped_enters_nothing)
{
    canvas_class("");
    write_text("export/submission_metadata.yml",
               "submission_2:\n  :submitters:\n  - :name: Di Dunn\n    :sid: cy\n");
    write_text("export/submission_2/top_p.c", right);
    assert_run(2,
               "\"$BIN/class\" grade --assignment=cut --out=out --from=export --sheet=sheet.csv");
    assert_file_has("out/notes.csv", "the download says \"\"Di Dunn\"\"");
}
END_TEST

START_TEST(what_nothing_backs_is_pointed_out)
{
    canvas_class("");
    write_text("out/bo-adjustments.csv", "student,exercise,set,by\ncy,,4,Bo\n1,05,3,Bo\n");
    assert_run(0, RUN_SHEET);
    assert_has(output, "The column \"by\" is passed over.");
    assert_grade("roeann_1", "05-top-p", "3");
    assert_grade("roeann_1", "email", "ann@example.edu");
    edit_text("sheet.csv", "cy,A,", "cy,A,8.00");
    assert_run(0, "rm out/bo-adjustments.csv && " RUN_SHEET);
    assert_has(output, "The sheet has 8.00 from an earlier run, and no work or adjustment");
    assert_run(0, "touch -t 202001010000 data/tables/05-top-p.json");
    edit_text("lessons/05-top-p/cases.json", "\"name\": \"", "\"name\": \"edited: ");
    assert_run(2, RUN_SHEET);
    assert_has(output, "make tables");
}
END_TEST

START_TEST(a_member_has_adjustments_of_their_own)
{
    static const char *const people[][4] = {{"Ann Roe", "", "-", "Team Red"},
                                            {"Bo Lee", "", "-", "Team Red"}};
    set_assignment("lessons = 05");
    moodle_class(people, G_N_ELEMENTS(people));
    write_text("out/adjustments.csv", HEADER "team red,,-1,,,,For all\nBo Lee,,-4,,,,Private\n");
    assert_run(0, RUN_SHEET);
    ck_assert_str_eq(cell_in("gradebook.csv", "Ann Roe", "Grade"), "9");
    ck_assert_str_eq(cell_in("gradebook.csv", "Bo Lee", "Grade"), "5");
    assert_grade("Bo Lee", "score", "5");
    ck_assert_str_eq(cell_in("mail.csv", "Bo Lee", "score"), "5");
    assert_file_has("out/feedback/Team Red_90.html", "For all");
    assert_file_has("out/feedback/Team Red_90.html", "the score of the group");
    assert_run(1, "grep -r Private out/feedback");
}
END_TEST

START_TEST(an_excused_lesson_leaves_the_others_to_count)
{
    set_assignment("lessons = 04 05");
    write_text("work/ann/top_p.c", right);
    write_text("out/adjustments.csv", HEADER "ann,top-k,,,,yes,\nann,05,-2,,,,\n");
    assert_run(0, RUN);
    assert_grade("ann", "score", "16");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("adjustments");
    TCase *tests = add_class_case(suite, "adjustments");
    tcase_add_test(tests, adjustments_reach_every_output_and_outlast_a_regrade);
    tcase_add_test(tests, an_unclear_row_stops_the_run);
    tcase_add_test(tests, two_assistants_who_add_the_same_both_count_and_are_listed);
    tcase_add_test(tests, an_older_moodle_gives_each_member_of_a_team_a_folder);
    tcase_add_test(tests, a_name_may_change_or_be_typed_plainly);
    tcase_add_test(tests, a_row_of_the_sheet_that_fits_two_submissions_names_neither);
    tcase_add_test(tests, a_number_that_a_student_mistyped_enters_nothing);
    tcase_add_test(tests, what_nothing_backs_is_pointed_out);
    tcase_add_test(tests, a_member_has_adjustments_of_their_own);
    tcase_add_test(tests, an_excused_lesson_leaves_the_others_to_count);
    return suite;
}
