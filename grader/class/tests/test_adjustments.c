/* Adjustments, deadlines and repairs. */
#include "class/tests/work.h"

#include "class/moment.h"
#include "class/slips.h"
#include "class/table.h"

#define HEADER "student,lesson,add,set,due,excused,comment\n"
#define RUN "\"$BIN/class\" grade --assignment=cut --out=out --from=work "
#define RUN_SHEET RUN "--sheet=sheet.csv"

static void set_assignment(const char *more)
{
    assert_run(0, "printf '[assignment cut]\\ncolumn = Cut\\n%s\\n' >> lessons/course.ini", more);
}

/* The cell of a table in out/, in the first row that has `who` in a cell. It lasts a while. */
static const char *cell_in(const char *file, const char *who, const char *title)
{
    static GPtrArray *rows;
    g_autofree char *path = g_strconcat("out/", file, NULL);
    g_autofree char *text = read_text(path);
    g_clear_pointer(&rows, g_ptr_array_unref);
    rows = table_parse(text, strlen(text), ',');
    guint wanted = 0;
    while (wanted < table_width(rows, 0) && strcmp(table_text(rows, 0, wanted), title) != 0)
        wanted++;
    ck_assert_msg(wanted < table_width(rows, 0), "no column %s in:\n%s", title, text);
    for (guint row = 1; row < rows->len; row++)
        for (guint column = 0; column < table_width(rows, row); column++)
            if (strcmp(table_text(rows, row, column), who) == 0)
                return table_text(rows, row, wanted);
    return "no row";
}

#define assert_grade(who, title, text) ck_assert_str_eq(cell_in("grades.csv", who, title), text)
#define assert_entered(who, text) ck_assert_str_eq(cell_in("gradebook.csv", who, "Cut (9)"), text)

/* Ann and Bo have full marks, Bo late. The two Lees share a name. Cy has handed in nothing. */
static void canvas_class(const char *rule)
{
    g_autofree char *more = g_strconcat("lessons = 05\\n", rule, NULL);
    set_assignment(more);
    write_text("work/roeann_1_11_top_p.c", right);
    write_text("work/roebo_LATE_2_12_top_p.c", right);
    write_text("work/leekim_3_13_top_p.c", right);
    write_text("work/leekim_4_14_top_p.c", right);
    write_text("sheet.csv", "Student,ID,SIS Login ID,Section,Cut (9)\nPoints Possible,,,,20\n"
                            "\"Roe, Ann\",1,ann@example.edu,A,\n\"Roe, Bo\",2,bo@example.edu,A,\n"
                            "\"Lee, Kim\",3,kim3,A,\n\"Lee, Kim\",4,kim4,A,\n\"Wu, Cy\",5,cy,A,\n");
}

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

static void moodle_class(const char *const people[][4], size_t count)
{
    g_autoptr(GString) sheet = g_string_new("Identifier,Full name,Status,Group,Grade,Maximum grade,"
                                            "Last modified (submission)\n");
    for (size_t i = 0; i < count; i++) {
        const char *group = people[i][3];
        g_autofree char *path = g_strdup_printf("work/%s_%zu_assignsubmission_file/top_p.c",
                                                *group ? group : people[i][0], *group ? 90 : i + 1);
        write_text(path, right);
        assert_run(0, "touch -d 2027-06-01 '%s'", path);
        g_string_append_printf(sheet,
                               "Participant %zu,%s,\"Submitted for grading%s\",%s,,10.00,\"%s\"\n",
                               i + 1, people[i][0], people[i][1], group, people[i][2]);
    }
    write_text("sheet.csv", sheet->str);
}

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

START_TEST(a_repair_is_listed_and_changes_no_score)
{
    set_assignment("lessons = 05");
    write_text("work/ann/top_p.c", right);
    edit_text("work/ann/top_p.c", "above = 0;", "above = 0");
    write_text("work/bo/top_p.c", right);
    edit_text("work/bo/top_p.c", "[rank]];\n    }", "[rank]];");
    write_text("work/cy/top_p.c", "#include \"top_p.h\"\nThis is (no (C\n");
    assert_run(0, RUN);
    assert_has(output, "2 files that do not compile would earn points");
    assert_grade("ann", "score", "0");
    ck_assert_str_eq(cell_in("repairs.csv", "ann", "set"), "10");
    assert_has(cell_in("repairs.csv", "ann", "comment"), "\";\" added to line 8");
    ck_assert_str_eq(cell_in("repairs.csv", "bo", "set"), "10");
    ck_assert_str_eq(cell_in("repairs.csv", "cy", "set"), "no row");
    assert_run(0, "cat out/repairs.csv >> out/adjustments.csv && " RUN);
    assert_grade("ann", "score", "10");
    assert_grade("ann", "grader_score", "0");
    assert_lacks(output, "would earn points");
    /* The grant was for that file, and not for the next. */
    write_text("work/ann/top_p.c", mistaken);
    for (int i = 0; i < 2; i++) {
        assert_run(0, RUN);
        assert_grade("ann", "state", "review");
        assert_has(output, "The work has changed since the adjustments set 05-top-p.");
    }
    edit_text("out/adjustments.csv", "The file does not compile.", "It stands.");
    assert_run(0, RUN);
    assert_grade("ann", "state", "graded");
}
END_TEST

/* Whatever is cut out of a file, each slip lies within it. */
START_TEST(slips_stay_within_any_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree char *whole = read_text("solutions/05-top-p/top_p.c");
    guint offered = 0;
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) text = g_string_new(whole);
        int start = g_rand_int_range(random, 0, (int)text->len);
        int length = g_rand_int_range(random, 1, i % 4 ? 4 : 2000);
        g_string_erase(text, start, MIN(length, (int)text->len - start));
        g_autoptr(GArray) slips = slips_find(text->str, g_rand_int_range(random, 0, 70), "");
        for (guint j = 0; j < slips->len; j++) {
            const struct slip *slip = &g_array_index(slips, struct slip, j);
            ck_assert(slip->start <= slip->end && slip->end <= text->len);
        }
        offered += slips->len;
    }
    ck_assert_uint_gt(offered, 100);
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

Suite *test_suite(void)
{
    Suite *suite = suite_create("adjustments");
    TCase *tests = add_class_case(suite, "adjustments");
    tcase_add_test(tests, adjustments_reach_every_output_and_outlast_a_regrade);
    tcase_add_test(tests, an_unclear_row_stops_the_run);
    tcase_add_test(tests, canvas_has_no_times_so_no_days_are_deducted);
    tcase_add_test(tests, moodle_times_meet_the_late_rule);
    tcase_add_loop_test(tests, moodles_own_deadlines_count_in_any_language, 0, 2);
    tcase_add_test(tests, an_older_moodle_gives_each_member_of_a_team_a_folder);
    tcase_add_test(tests, a_name_may_change_or_be_typed_plainly);
    tcase_add_test(tests, a_row_of_the_sheet_that_fits_two_submissions_names_neither);
    tcase_add_test(tests, a_number_that_a_student_mistyped_enters_nothing);
    tcase_add_test(tests, a_resubmission_that_was_not_downloaded_goes_to_review);
    tcase_add_test(tests, what_nothing_backs_is_pointed_out);
    tcase_add_test(tests, a_member_has_adjustments_of_their_own);
    tcase_add_test(tests, an_excused_lesson_leaves_the_others_to_count);
    tcase_add_test(tests, a_repair_is_listed_and_changes_no_score);
    tcase_add_test(tests, slips_stay_within_any_text);
    tcase_add_test(tests, times_are_read_as_people_write_them);
    return suite;
}
