/* A term's round of export, run and upload, against models of Canvas's and Moodle's importers. */
#include "class/tests/work.h"

#include "class/table.h"

#define RUN GRADE "--from=work --sheet=sheet.csv "
#define RUN_CANVAS RUN "--column=Cut"

enum {
    PEOPLE = 3
};
static const char *const names[PEOPLE] = {"Müller, Liam", "Lee, Ann", "Roe, Bo"};

/* The service's gradebook. Person i has the id i + 1. */
static char cut[PEOPLE][16], quiz[PEOPLE][16];
static int changed_at[PEOPLE], now;

static void set_cut(size_t person, const char *score)
{
    g_strlcpy(cut[person], score, sizeof cut[person]);
    changed_at[person] = ++now;
}

static GPtrArray *read_upload(void)
{
    g_autofree char *text = read_text("out/gradebook.csv");
    return table_parse(text, strlen(text), ',');
}

static void canvas_export(void)
{
    g_autoptr(GString) text =
        g_string_new("Student,ID,SIS Login ID,Section,Quiz (8),Cut (9),Final Score\n"
                     "    Points Possible,,,,5.00,10.00,(read only)\n");
    for (size_t i = 0; i < PEOPLE; i++)
        g_string_append_printf(text, "\"%s\",%zu,,A,%s,%s,50\n", names[i], i + 1, quiz[i], cut[i]);
    write_text("sheet.csv", text->str);
}

/* Canvas needs the columns up to Section, and sets every cell after them, empty or not. */
static void canvas_import(void)
{
    g_autoptr(GPtrArray) rows = read_upload();
    ck_assert_str_eq(table_text(rows, 0, 0), "Student");
    ck_assert_str_eq(table_text(rows, 0, 3), "Section");
    for (guint row = 1; row < rows->len; row++) {
        size_t id = g_ascii_strtoull(table_text(rows, row, 1), NULL, 10);
        for (guint column = 4; id > 0 && column < table_width(rows, 0); column++) {
            if (strstr(table_text(rows, 0, column), "(8)"))
                g_strlcpy(quiz[id - 1], table_text(rows, row, column), sizeof quiz[0]);
            if (strstr(table_text(rows, 0, column), "(9)"))
                set_cut(id - 1, table_text(rows, row, column));
        }
    }
}

static void moodle_export(void)
{
    g_autoptr(GString) text =
        g_string_new("Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\n");
    for (size_t i = 0; i < PEOPLE; i++)
        g_string_append_printf(text, "Participant %zu,\"%s\",Submitted for grading,%s,10.00,%d\n",
                               i + 1, names[i], cut[i], changed_at[i]);
    write_text("sheet.csv", text->str);
}

/* Moodle skips an empty grade, and one that has changed since the time on its row. */
static void moodle_import(void)
{
    g_autoptr(GPtrArray) rows = read_upload();
    for (guint i = 0; i < PEOPLE; i++) {
        const char *score = table_text(rows, i + 1, 3);
        if (*score && strcmp(score, cut[i]) != 0 &&
            changed_at[i] <= g_ascii_strtoll(table_text(rows, i + 1, 5), NULL, 10))
            set_cut(i, score);
    }
}

static void assert_cut(const char *scores)
{
    g_autofree char *all = g_strjoin("|", cut[0], cut[1], cut[2], NULL);
    ck_assert_str_eq(all, scores);
}

static void first_canvas_round(void)
{
    write_text("work/müllerliam_1_11_top_p.c", mistaken);
    write_text("work/leeann_2_12_top_p.c", right);
    canvas_export();
    assert_run(0, RUN_CANVAS);
}

static void canvas_round(void)
{
    canvas_export();
    assert_run(0, RUN_CANVAS);
    canvas_import();
}

START_TEST(an_old_export_changes_nothing_else)
{
    first_canvas_round();
    g_strlcpy(quiz[0], "4", sizeof quiz[0]);
    set_cut(2, "8");
    canvas_import();
    assert_cut("5|10|8");
    ck_assert_str_eq(quiz[0], "4");
}
END_TEST

START_TEST(an_appeal_is_never_undone)
{
    first_canvas_round();
    canvas_import();
    assert_run(0, "cp sheet.csv first.csv && mv work all");
    set_cut(0, "9");
    write_text("work/roebo_LATE_3_13_top_p.c", right);
    canvas_round();
    assert_cut("9|10|10");
    g_autofree char *page = read_text("out/index.html");
    const char *conflict = strstr(page, "The sheet has 9, which nextok did not enter");
    ck_assert(conflict && conflict < strstr(page, "class=\"totals\""));

    assert_run(0, "cp first.csv sheet.csv && " RUN_CANVAS);
    canvas_import();
    assert_cut("9|10|10");
}
END_TEST

START_TEST(only_nextoks_own_number_is_replaced)
{
    first_canvas_round();
    canvas_import();
    if (_i == 1)
        forget_history();
    write_text("work/müllerliam_LATE_1_21_top_p.c", right);
    canvas_round();
    assert_cut("10|10|");
    /* Putting the earlier score back, or clearing one, is a change by hand too. */
    set_cut(0, "5");
    canvas_round();
    assert_cut("5|10|");
    set_cut(1, "");
    canvas_round();
    assert_cut("5||");
}
END_TEST

START_TEST(an_edit_of_the_file_to_upload_stays)
{
    first_canvas_round();
    edit_text("out/gradebook.csv", ",5\n", ",7.5\n");
    assert_run(0, GRADE "--from=work && " RUN_CANVAS " && " RUN_CANVAS);
    canvas_import();
    assert_cut("7.5|10|");
    canvas_round();
    assert_cut("7.5|10|");
    assert_has(output, "nothing to upload");
}
END_TEST

START_TEST(the_sheets_name_is_used)
{
    first_canvas_round();
    assert_file_has("out/feedback/müllerliam_1.html", "<h1><bdi>Müller, Liam<");
    assert_run(0, GRADE "--from=work && ! grep '>müllerliam' out/index.html");
    assert_run(0, "for who in 'liam müller' 'Müller, Liam' müllerliam; do\n"
                  "\"$BIN/class\" replay --out=out --student=\"$who\" || exit; done");
}
END_TEST

START_TEST(an_old_worksheet_is_pointed_out)
{
    write_text("work/Liam Müller_1_assignsubmission_file/top_p.c", mistaken);
    moodle_export();
    assert_run(0, RUN);
    assert_has(output, "Moodle skips a row whose grade changed");
    moodle_import();
    write_text("work/Liam Müller_1_assignsubmission_file/top_p.c", right);
    assert_run(0, RUN);
    assert_has(output, "Moodle will skip those rows. Download the worksheet again");
    moodle_import();
    assert_cut("5||");
    moodle_export();
    assert_run(0, RUN);
    assert_lacks(output, "will skip");
    moodle_import();
    assert_cut("10||");
}
END_TEST

START_TEST(a_moodle_group_is_found_by_its_name)
{
    write_text("work/Team Red_41_assignsubmission_file/top_p.c", right);
    write_text("work/Default group_assignsubmission_file_top_p.c", mistaken);
    write_text("work/Team Gone_44_assignsubmission_file/top_p.c", right);
    write_text("sheet.csv", "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
                            "Participant 41,Al,No submission,Team Blue,,10\n"
                            "Participant 42,Bo,Submitted for grading - 1 day late,Team Red,,10\n"
                            "Participant 43,Cy,Submitted for grading - 1 day late,Team Red,,10\n"
                            "Participant 44,Di,No submission,Team Blue,,10\n"
                            "Participant 45,Ed,Submitted for grading,Default group,,10\n");
    assert_run(0, RUN);
    assert_has(output, "the download says \"Team Gone\", but number 44 of the sheet is \"Di\"");
    assert_has(output, ", 1 late");
    assert_run(0, "cut -d, -f2,5 out/gradebook.csv | xargs");
    ck_assert_str_eq(output, "Full name,Grade Al, Bo,10 Cy,10 Di, Ed,5\n");
    assert_run(0, "\"$BIN/class\" replay --out=out --student=Ed");
}
END_TEST

static const char *const statuses[][3] = {
    {"Identifier,Full name,Status,Grade,Maximum grade", "Draft (not submitted) -  - ",
     "Submitted for grading"},
    {"Identifier,Full name,Status,Grade,Maximum grade", "Reopened", "Submitted for grading"},
    {"ID,Name,Status,Bewertung,Bestwertung", "Entwurf (nicht abgegeben) - ",
     "Zur Bewertung abgegeben"},
    {"ID,姓名,狀態,成績,最高成績", "草稿（尚未繳交）", "已經繳交等待評分"},
};

START_TEST(a_draft_is_not_entered)
{
    write_text("work/Al_1_assignsubmission_file/top_p.c", right);
    write_text("work/Bo_2_assignsubmission_file/top_p.c", right);
    g_autofree char *sheet = g_strdup_printf("%s\nP 1,Al,%s,,10\nP 2,Bo,%s,,10\n", statuses[_i][0],
                                             statuses[_i][1], statuses[_i][2]);
    write_text("sheet.csv", sheet);
    assert_run(0, RUN "&& grep -q 'Al,.*,,10$' out/gradebook.csv");
    assert_student("Al_1", "review", 10);
    assert_student("Bo_2", "graded", 10);
    edit_text("sheet.csv", statuses[_i][1], statuses[_i][2]);
    assert_run(0, RUN);
    assert_student("Al_1", "graded", 10);
}
END_TEST

START_TEST(moodle_tells_of_later_work_and_of_locked_grades)
{
    write_text("work/Ann_1_assignsubmission_file/top_p.c", mistaken);
    write_text("work/Bo_2_assignsubmission_file/top_p.c", right);
    write_text("sheet.csv", "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n"
                            "Participant 1,Ann,,10,\"Sunday, 3 January 2027, 8:00 PM\"\n"
                            "Participant 2,Bo,,10,\"Saturday, 2 January 2027, 9:00 AM\"\n");
    assert_run(0, "TZ=UTC touch -t 202701011000 work/*/top_p.c && " GRADE
                  "--from=work --sheet=sheet.csv");
    assert_has(output, "Ann_1: The worksheet dates the submission later");
    assert_file_has("out/gradebook.csv", "Ann,,10,");
    assert_file_has("out/gradebook.csv", "Bo,10,10,");

    write_text("sheet.csv",
               "ID,Name,Status,Bewertung,Bestwertung,Änderbar\n"
               "Teilnehmer/in1,Ann,Abgegeben,,10,Ja\nTeilnehmer/in2,Bo,Abgegeben,,10,Nein\n");
    assert_run(0, "rm -r out && " GRADE "--from=work --sheet=sheet.csv");
    assert_has(output, "Bo_2: Not entered: Moodle has locked");
    assert_file_has("out/gradebook.csv", "Bo,Abgegeben,,10,Nein");
}
END_TEST

START_TEST(a_groups_new_score_undoes_no_members_own)
{
    zip_up("first.zip", "teamred_2_100_top_p.c", stub, "teamblue_3_101_top_p.c", right, NULL);
    zip_up("second.zip", "teamred_2_200_top_p.c", right, NULL);
    write_text("sheet.csv", "Student,ID,Cut (9)\nAnn,1,\nBo,2,\nCy,3,\n");
    assert_run(0, GRADE "--from=first.zip --sheet=sheet.csv --column=Cut");
    write_text("sheet.csv", "Student,ID,Cut (9)\nAnn,1,2\nBo,2,0\nCy,3,10\n");
    assert_run(0, GRADE
               "--from=second.zip --sheet=sheet.csv --column=Cut && ! grep Bo out/gradebook.csv");
    assert_has(output, "Ann may be a member with a score entered by hand");
    write_text("sheet.csv", "Student,ID,Cut (9)\nAnn,1,0\nBo,2,0\nCy,3,10\n");
    assert_run(0, GRADE "--from=second.zip --sheet=sheet.csv --column=Cut");
    assert_file_has("out/gradebook.csv", "Bo,2,10\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: gradebooks");
    TCase *tests = add_class_case(suite, "gradebooks");
    tcase_add_test(tests, an_old_export_changes_nothing_else);
    tcase_add_test(tests, an_appeal_is_never_undone);
    tcase_add_loop_test(tests, only_nextoks_own_number_is_replaced, 0, 2);
    tcase_add_test(tests, an_edit_of_the_file_to_upload_stays);
    tcase_add_test(tests, the_sheets_name_is_used);
    tcase_add_test(tests, an_old_worksheet_is_pointed_out);
    tcase_add_test(tests, a_moodle_group_is_found_by_its_name);
    tcase_add_loop_test(tests, a_draft_is_not_entered, 0, G_N_ELEMENTS(statuses));
    tcase_add_test(tests, moodle_tells_of_later_work_and_of_locked_grades);
    tcase_add_test(tests, a_groups_new_score_undoes_no_members_own);
    return suite;
}
