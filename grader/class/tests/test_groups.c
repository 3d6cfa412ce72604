/* Groups, from a file or from the sheet, on each service. */
#include "class/tests/work.h"

#include "class/groups.h"
#include "class/match.h"
#include "class/run.h"

#define CANVAS                                                                    \
    "Student,ID,SIS User ID,SIS Login ID,Cut (9)\n\"Lee, Ann\",1,3,alee@x.edu,\n" \
    "\"Roe, Bo\",2,s2,broe@x.edu,\n\"Poé, Cy\",3,s3,cpoe@x.edu,\n"               \
    "\"Fox, Di\",4,s4,dfox@x.edu,\n\"Fox, Di\",5,s5,dfox2@x.edu,\n"

/* The people of a file, with a star if they get the work that Ann handed in; or why it is refused.
 */
static char *sorted(const char *file, const char *sheet)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = g_new0(struct run, 1);
    *run = (struct run){.out = g_strdup("."), .rows = records_new(), .notes = records_new()};
    struct row *row = record_new(&row_schema);
    record_set(&row->student.key, "leeann_1");
    record_set(&row->student.name, "leeann");
    record_set(&row->student.id, "1");
    row->student.source = FROM_CANVAS;
    g_ptr_array_add(run->rows, row);
    write_text(GROUPS_FILE, file);
    write_text("sheet.csv", sheet ? sheet : "");
    run->sheet = sheet ? sheet_open("sheet.csv", "Cut", NULL, NULL, NULL) : NULL;
    if (!groups_read(run, &error) || !groups_assign(run, &error))
        return g_strdup(error->message);
    GString *text = g_string_new(NULL);
    FOR_EACH (const struct group_member, member, run->groups->members)
        g_string_append_printf(text, "%s%s ", member->person.name, member->work == 0 ? "*" : "");
    return g_string_free(text, FALSE);
}

static const char *const files[] = {
    "group,student\nRed,Ann Lee\nRed,broe@x.edu\n\nBlue,s3\n",
    "Our teams\n\nStudent;Team\n\"Lee, Ann\";Red\nROE BO;red.\nCy Poe;Blue\n",
    "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    "\"Lee, Ann\",1,3,alee@x.edu,A,Red,7,\n\"Roe, Bo\",2,s2,,A,Red,7,\n\"Poé, "
    "Cy\",3,s3,,A,Blue,8,\n"
    "\"Fox, Di\",4,s4,,A,,,\n",
    "OrgDefinedId,Username,LastName,FirstName,Email,GroupCategory,GroupName\n"
    "9,alee,Lee,Ann,alee@x.edu,A,G1\n8,broe,Roe,Bo,broe@x.edu,A,G1\n7,cpoe,Poé,Cy,cpoe@x.edu,B,"
    "G1\n",
    "Username,Last Name,First Name,Project,End-of-Line Indicator\n"
    "#alee@x.edu,Lee,Ann,1,#\n#broe@x.edu,Roe,Bo,1,#\n#cpoe@x.edu,Poé,Cy,2,#\n",
    "\"Group Code*\",\"User Name*\",\"Student Id\",\"First Name\",\"Last Name\"\n"
    "A_gc_1,alee,,Ann,Lee\nA_gc_1,broe,s2,Bo,Roe\nA_gc_2,cpoe,s3,Cy,Poé\n",
    "Grouping,Group,First name,Last name,Email address\nA,Red,Ann,Lee,alee@x.edu\n"
    "B,Red,Ann,Lee,alee@x.edu\nA,Red,Bo,Roe,broe@x.edu\nA,Blue,Cy,Poé,cpoe@x.edu\n"
    "Not in a group,No group,Di,Fox,dfox@x.edu\n",
    "Team,Member 1,Member 2,Member 3\nRed,Ann Lee,Bo Roe,\nBlue,,Cy Poé\n",
    "group,members\nRed,leeann_1,2\nBlue,s3\n",
    "group,members\nRed,\"Ann Lee, Bo Roe\"\nBlue,\"Poé, Cy\"\n",
    "Name 1,Email 1,Name 2,Email 2\nAnn,alee@x.edu,Bo,broe@x.edu\nCy,cpoe@x.edu\n",
    "student,section,team\nAnn Lee,A,Red\nBo Roe,B,Red\nCy Poé,A,Blue\n4,A,solo\n5,B,#N/A\n",
    "Group 1\tAnn Lee\tBo Roe\nGroup 2\tCy Poé\n",
};

START_TEST(exports_and_typed_lists_say_the_same)
{
    g_autofree char *people = sorted(files[_i], CANVAS);
    ck_assert_str_eq(people, "Lee, Ann* Roe, Bo* Poé, Cy ");
}
END_TEST

static const char *const refused[][2] = {
    {"group,student\nRed,Ann Lee\nBlue,alee@x.edu\n",
     "row 3: Lee, Ann is in \"Blue\", and also in \"Red\" (./groups.csv, row 2)"},
    {"group,student\nRed,Ann Lee\nRed,Di Fox\n", "row 3: \"Di Fox\" could be several people"},
    {"group,student\nRed,3\n", "row 2: \"3\" could be several people"},
    {"group,name,email\nRed,Bo Roe,alee@x.edu\n",
     "row 2: the sheet has alee@x.edu as \"Lee, Ann\""},
    {"First name,Last name,Groups\nAnn,Lee,\"Lab 1, Red\"\n", "row 2: this person is in several"},
    {"group,student\nRed,Ann Lee\n,Bo Roe\nBlue,Cy Poé\n", "row 3 has no group"},
    {"Ann Lee,Red\nBo Roe,Red\n", "row 1: the first cell should be a group"},
    {"student,shoe size\nAnn Lee,9\nBo Roe,9\n", "has no column of groups"},
    {"student,Lab groups,Project groups\nAnn Lee,1,2\n", "several columns of groups"},
    {"student,group\nAnn Lee,0\nBo Roe,0\nCy Poé,1\n", "row 3: \"0\" may mean no group"},
    {"student,section,group\nAnn Lee,A,1\nBo Roe,A,1\ns3,B,1\ns4,B,1\n",
     "\"1\" is in several sections"},
    {"group,student\nRed,Zed\n", "nobody in this file is in the download or the sheet"},
};

START_TEST(what_is_unclear_stops_the_run)
{
    g_autofree char *message = sorted(refused[_i][0], CANVAS);
    assert_has(message, refused[_i][1]);
}
END_TEST

START_TEST(members_need_no_sheet)
{
    g_autofree char *typed = sorted("group,student\nRed,Ann Lee\nRed,Bo Roe\nBlue,Cy\n", NULL);
    ck_assert_str_eq(typed, "Ann Lee* Bo Roe* Cy ");
    g_autofree char *exported = sorted("name,canvas_user_id,user_id,group_name\n"
                                       "Cy,3,1,Blue\n\"Lee, Ann\",1,7,Red\nBo,2,8,Red\n",
                                       NULL);
    ck_assert_str_eq(exported, "Cy Lee, Ann* Bo* ");
}
END_TEST

#define RUN GRADE "--from=work --sheet=sheet.csv "
#define PAIRS "group,student\nTeam Red,Ann Lee\nTeam Red,Bo Roe\n"
#define BRIGHTSPACE_END "Cut Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"

static const struct {
    const char *work, *sheet, *groups, *column;
} services[] = {
    {"work/teamred_2_100_top_p.c", CANVAS, PAIRS, "Cut"},
    {"work/Ann Lee_1_assignsubmission_file/top_p.c",
     "Identifier,Full name,Grade,Maximum grade\nP 1,Ann Lee,,10\nP 2,Bo Roe,,10\nP 3,Cy,,10\n",
     PAIRS, "Grade"},
    {"work/7-9 - Team Red - Bo Roe - Jan 9, 2027 926 AM/top_p.c",
     "Username,Last Name,First Name,Labs,Pairs," BRIGHTSPACE_END
     "#a,Lee,Ann,L,Team Red,,#\n#b,Roe,Bo,L,Team Red,,#\n#c,Poe,Cy,L,Team Blue,,#\n",
     NULL, "Cut"},
    {"work/Lab_Team Red_attempt_2027-01-09-09-00-00_top_p.c",
     "Last Name,First Name,Username,Cut [Total Pts: 10 Score] "
     "|7\nLee,Ann,a,\nRoe,Bo,b,\nPoe,Cy,c,\n",
     "Group Code,User Name\nTeam_gc_Red,a\nTeam_gc_Red,b\n", "Cut"},
};

START_TEST(every_member_gets_the_score)
{
    write_text(services[_i].work, mistaken);
    write_text("sheet.csv", services[_i].sheet);
    write_text("teams.csv", services[_i].groups ? services[_i].groups : "");
    g_autofree char *twice =
        g_strdup_printf(RUN "--column=%s %s && " RUN "--column=%s", services[_i].column,
                        services[_i].groups ? "--groups=teams.csv" : "", services[_i].column);
    assert_run(0, "%s", twice);
    assert_has(output, "Entered 2 scores");
    assert_run(
        0, "grep -c ',5\\(,\\|$\\)' out/gradebook.csv; grep -c 'Ann.*,5,10,graded' out/grades.csv;"
           "grep -c 'Roe.*,5,10,graded' out/grades.csv; ! grep Cy out/grades.csv");
    ck_assert_str_eq(output, "2\n1\n1\n");
}
END_TEST

START_TEST(rival_submissions_enter_nothing_until_they_agree)
{
    write_text("work/leeann_1_10_top_p.c", mistaken);
    write_text("work/roebo_2_11_top_p.c", right);
    write_text("work/foxdi_4_12_notes.md", "x");
    write_text("work/foxdi_5_13_top_p.c", right);
    write_text("sheet.csv", CANVAS);
    write_text("out/" GROUPS_FILE, "Red,Ann Lee,Bo Roe,Cy Poé,s4,Nobody Known\n");
    assert_run(0, RUN "--column=Cut");
    assert_has(output, "leeann_1 has 5, roebo_2 has 10");
    assert_has(output, "row 1: No row of the sheet is \"Nobody Known\"");
    assert_has(output, "Entered 1 score ");
    assert_run(0, "cp out/files/roebo_2/05-top-p/* out/files/leeann_1/05-top-p && " RUN
                  "--column=Cut");
    assert_has(output, "Entered 5 scores");
    assert_file_has("out/grades.csv", "foxdi_4,\"Fox, Di\",4,dfox@x.edu,10,10,graded");
}
END_TEST

START_TEST(only_a_members_own_score_holds_back_a_canvas_group)
{
    write_text("work/teamred_1_10_top_p.c", right);
    write_text("work/teamblue_3_11_top_p.c", right);
    write_text("sheet.csv", "Student,ID,Cut (9)\nAnn,1,\nBo,2,7\nCy,3,\nDi,4,\nEd,5,2\n");
    write_text("out/" GROUPS_FILE, "Team Red,Ann,Bo\nTeam Blue,Cy,Di\n");
    assert_run(0, RUN "--column=Cut");
    assert_has(output, "Bo is a member with a score entered by hand");
    assert_run(0, "cat out/gradebook.csv");
    ck_assert_str_eq(output, "Student,ID,Cut (9)\nCy,3,10\nDi,4,10\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: groups");
    TCase *reading = add_course_case(suite, "files");
    tcase_add_loop_test(reading, exports_and_typed_lists_say_the_same, 0, G_N_ELEMENTS(files));
    tcase_add_loop_test(reading, what_is_unclear_stops_the_run, 0, G_N_ELEMENTS(refused));
    tcase_add_test(reading, members_need_no_sheet);
    TCase *tests = add_class_case(suite, "groups");
    tcase_add_loop_test(tests, every_member_gets_the_score, 0, G_N_ELEMENTS(services));
    tcase_add_test(tests, rival_submissions_enter_nothing_until_they_agree);
    tcase_add_test(tests, only_a_members_own_score_holds_back_a_canvas_group);
    return suite;
}
