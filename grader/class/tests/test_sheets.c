/* Gradebooks as spreadsheets save them. In each sheet here, @@ stands for the cell to fill in. */
#include "class/fill.h"

#include "class/match.h"
#include "class/notes.h"
#include "tests/support.h"

#define CANVAS \
    "Student,ID,SIS User ID,SIS Login ID,Section,Cut (9)\n    Points Possible,,,,,30.00\n"
#define MOODLE \
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed\n"

static GPtrArray *notes;
static GError *error;

/* A list of these ends with one that has no name. */
struct person {
    enum source source;
    const char *name, *id;
    enum state state;
};
#define PEOPLE(...) ((const struct person[]){__VA_ARGS__, {0}})

static const char *note_about(const char *about)
{
    const struct note *note = records_find(notes, about);
    return note ? note->text : "";
}

/* Fill in a sheet for people who each have 22.5 points of 30. NULL if it is refused. */
static GBytes *fill(GBytes *saved, const struct person *people, const char *typed,
                    const char *title)
{
    g_autorecord struct class_file *file = record_new(&class_file_schema);
    for (const struct person *person = people; person && person->name; person++) {
        struct row *row = record_new(&row_schema);
        record_set(&row->student.key, person->name);
        record_set(&row->student.name, person->name);
        record_set(&row->student.id, person->id);
        row->student.source = person->source;
        row->state = person->state;
        row->score = 22.5;
        row->max_score = 30;
        g_ptr_array_add(file->rows, row);
    }
    g_autoptr(GPtrArray) assignments = g_ptr_array_new();
    struct assignment assignment = {.name = "cut", .lessons = "05", .column = "Cut"};
    g_ptr_array_add(assignments, &assignment);
    struct course course = {.assignments = assignments};
    ck_assert(file_write_bytes("sheet.csv", g_bytes_get_data(saved, NULL), g_bytes_get_size(saved),
                               NULL));
    g_autoptr(Sheet) sheet = sheet_open("sheet.csv", typed, title, &course, &error);
    g_clear_pointer(&notes, g_ptr_array_unref);
    notes = records_new();
    struct filling filling = {0};
    g_autoptr(Entered) entered = sheet ? entered_read(&file->entered, sheet) : NULL;
    GBytes *upload = sheet ? sheet_fill(sheet, file->rows, NULL, entered, notes, &filling) : NULL;
    g_free(filling.owners);
    return upload;
}

static GBytes *saved_as(const char *sheet, const char *cell, const char *encoding)
{
    g_autoptr(GString) text = g_string_new(sheet);
    g_string_replace(text, "@@", cell, 0);
    gsize size = 0;
    char *bytes = g_convert(text->str, -1, encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(bytes, size);
}

/* upload is NULL where it is the whole sheet. */
static void assert_filled(const char *sheet, const char *encoding, const struct person *students,
                          const char *cell, const char *upload)
{
    g_autoptr(GBytes) saved = saved_as(sheet, "", encoding);
    g_autoptr(GBytes) expected = saved_as(upload ? upload : sheet, cell, encoding);
    g_autoptr(GBytes) got = fill(saved, students, NULL, "Cut");
    ck_assert_msg(got != NULL, "%s", error ? error->message : "");
    ck_assert_msg(g_bytes_equal(got, expected), "got:\n%.*s", (int)g_bytes_get_size(got),
                  (const char *)g_bytes_get_data(got, NULL));
}

static const struct {
    enum source source;
    const char *name, *encoding, *cell, *sheet, *upload;
} saved[] = {
    {FROM_BLACKBOARD, "12", "UTF-8", "22.5",
     "Apellidos,Nombre,Nombre de usuario,ID de estudiante,Disponibilidad,"
     "Cut [Puntos totales: 30 Puntuación] |7\nDoe,Jo,12,9,Sí,\n",
     "Apellidos,Nombre,Nombre de usuario,ID de estudiante,"
     "Cut [Puntos totales: 30 Puntuación] |7\nDoe,Jo,12,9,@@\n"},
    {FROM_BRIGHTSPACE, "Jo Doe", "UTF-8", "22.5",
     "OrgDefinedId,Last Name,First Name,Cut Points Grade\r\n#07,Doe,Jo,\r\n",
     "OrgDefinedId,Cut Points Grade,End-of-Line Indicator\r\n#07,@@,#\r\n"},
    {FROM_CANVAS, "doejané", "UTF-8", "22.5",
     CANVAS "\"Doe, Jané\",12,s1,jd,A,@@\nRoe,13,s2,br,A,7\n",
     CANVAS "\"Doe, Jané\",12,s1,jd,A,@@\n"},
    {FROM_CANVAS, "doejané", "WINDOWS-1252", "22.5",
     CANVAS "\"Doe, Jané\",12,s1,jd,A,@@\r\n,,,,,\r\n", CANVAS "\"Doe, Jané\",12,s1,jd,A,@@\n"},
    {FROM_CANVAS, "表太郎", "SHIFT_JIS", "22.5", CANVAS "表 太郎,12,s1,jd,A,@@\n", NULL},
    {FROM_CANVAS, "jané", "UTF-16LE", "22.5",
     "\xef\xbb\xbfStudent\tID\tCut (9)\r\nJané\t12\t@@\r\n", NULL},
    {FROM_CANVAS, "jané", "UTF-16BE", "22.5", "\xef\xbb\xbfStudent,ID,Cut (9)\rJané,12,@@\r", NULL},
    {FROM_CANVAS, "ab", "UTF-8", "22.5",
     "\xef\xbb\xbf\"Student\",\"ID\",\"Cut (9)\"\n\"a\nb\",\"12\",\"@@\"\n", NULL},
    {FROM_CANVAS, "doej", "UTF-8", "7,5",
     "sep=;\nSTUDENT ;id;CUT (9);\nPoints Possible;;10,00;\nDoe, J;12,0;@@;\n",
     "STUDENT ;id;CUT (9)\nPoints Possible;;10,00\nDoe, J;12,0;@@\n"},
    {FROM_CANVAS, "j", "UTF-8", "\"7,5\"",
     "Student,ID,Cut (9)\n,,Manual Posting\nPoints Possible,,\"10,00\"\nJ,12,@@\n",
     "Student,ID,Cut (9)\nPoints Possible,,\"10,00\"\nJ,12,@@\n"},
    {FROM_CANVAS, "j", "UTF-8", "22.5", "Grades 2027\n\nCut（9）,ID,Student\n\n@@,12.0,J\n  \n",
     "Cut（9）,ID,Student\n@@,12.0,J\n"},
    {FROM_CANVAS, "j", "UTF-8", "22.5", "Student,ID,Section,Cut (9),Total\nJ,12\n",
     "Student,ID,Section,Cut (9)\nJ,12,,@@\n"},
    {FROM_CANVAS, "doejo", "UTF-8", "22.5",
     "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section,Notes,"
     "Cut (9),Override Score\nDoe,Jo,12,s,l,i,r,A,ill,,90\n",
     "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section,Cut (9)\n"
     "Doe,Jo,12,s,l,i,r,A,@@\n"},
    {FROM_MOODLE, "Jané OHara", "WINDOWS-1252", "75",
     MOODLE "Participant 12,Jané O'Hara,j@x.edu,Submitted,@@,100.00,Yes\n", NULL},
    {FROM_MOODLE, "Jo", "UTF-8", "3,75",
     "Kurs 2027\nID;Name;Status;Bewertung;Bestwertung;Änderbar\n"
     "Teilnehmer/in12;Jo;Abgegeben;@@;5,00;Ja\nTeilnehmer/in13;Al;Keine;1,00;5,00;Ja\n",
     NULL},
    {FROM_MOODLE, "太郎", "UTF-8", "75",
     "ID,フルネーム,状態,評点,最大評点\n参加者 12,太郎,提出済み,@@,100.00\n", NULL},
    /* Blind marking, with and without the right to see names. */
    {FROM_MOODLE, "Participant", "UTF-8", "75",
     "Identifier,Status,Grade,Maximum grade\nParticipant 12,Submitted,@@,100\n", NULL},
    {FROM_MOODLE, "Teilnehmerin", "UTF-8", "75",
     "ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in12,Jo,Abgegeben,@@,100\n", NULL},
    /* Older versions give each member a copy, under the group's name and their own. */
    {FROM_MOODLE, "Red-Jo Li", "UTF-8", "75",
     "Identifier,Full name,Status,Group,Grade,Maximum grade\nParticipant 12,Jo Li,S,Red,@@,100\n"
     "Participant 13,Al,S,Red,,100\n",
     NULL},
    {FROM_MOODLE, "Ramp;D 1", "UTF-8", "75",
     "ID,Name,Status,Gruppe,Bewertung,Bestwertung\nTeilnehmer/in12,Jo,A,Blau,,100\n"
     "Teilnehmer/in13,Al,A,R&D_1,@@,100\nTeilnehmer/in14,Bo,A,R&D_1,@@,100\n",
     NULL},
    {FROM_MOODLE, "AB", "UTF-8", "",
     "Identifier,Full name,Status,Group,Grade,Maximum grade\nParticipant 12,Jo,S,A/B,,100\n"
     "Participant 13,Al,S,A:B,,100\n",
     NULL},
    {FROM_MOODLE, "Al", "UTF-8", "", MOODLE "Participant 12,Jo,j@x.edu,Submitted,,100,Yes\n", NULL},
    {FROM_MOODLE, "Jo", "UTF-8", "", MOODLE "Participant 12,Jo,j@x.edu,Submitted,,100,No\n", NULL},
};

START_TEST(only_the_grade_changes)
{
    assert_filled(saved[_i].sheet, saved[_i].encoding,
                  PEOPLE({saved[_i].source, saved[_i].name, "12", STATE_GRADED}), saved[_i].cell,
                  saved[_i].upload);
}
END_TEST

START_TEST(only_a_final_score_is_entered)
{
    assert_filled(
        CANVAS "A,1,,,,\nB,2,,,,5\nC,3,,,,\nD,4,,,,EX\nE,5,,,,22.50\nF,6,,,,3\n", "UTF-8",
        PEOPLE({FROM_CANVAS, "a", "1", STATE_ERROR}, {FROM_CANVAS, "b", "2", STATE_REVIEW},
               {FROM_CANVAS, "c", "3", STATE_MISSING}, {FROM_CANVAS, "d", "4", STATE_GRADED},
               {FROM_CANVAS, "e", "5", STATE_GRADED}, {FROM_CANVAS, "f", "6", STATE_GRADED}),
        "", CANVAS);
    ck_assert_uint_eq(notes->len, 2);
    assert_has(note_about("d"), "\"EX\", which is kept");
    assert_has(((const struct note *)notes->pdata[0])->text, "has 3, which nextok did not enter");
}
END_TEST

START_TEST(people_are_matched_or_listed_and_never_guessed)
{
    assert_filled(
        CANVAS "\"Doe, Jane\",1,,,,@@\nBob,2,,br2,,@@\nCy,3,7,,,@@\nAl Li,4,,,,\nLi Al,5,,,,\n"
               "Two,6,,two,,\nOther,8,,,,\n",
        "UTF-8",
        PEOPLE(
            {FROM_FOLDERS, "jane-doe", "", STATE_GRADED}, {FROM_FOLDERS, "BR2", "", STATE_GRADED},
            {FROM_GRADESCOPE, "Cy", "007", STATE_GRADED}, {FROM_FOLDERS, "Al Li", "", STATE_GRADED},
            {FROM_FOLDERS, "6", "", STATE_GRADED}, {FROM_FOLDERS, "two", "", STATE_GRADED},
            {FROM_MOODLE, "m", "8", STATE_GRADED}, {FROM_GRADESCOPE, "Other", "8", STATE_GRADED},
            {FROM_CANVAS, "Other", "99", STATE_GRADED}),
        "22.5", CANVAS "\"Doe, Jane\",1,,,,@@\nBob,2,,br2,,@@\nCy,3,7,,,@@\n");
    assert_has(note_about("Al Li"), "more than one row");
    assert_has(note_about("Two"), "more than one submission");
    assert_has(note_about("m"), "no row");
    assert_has(note_about("Li Al"), "no submission");
}
END_TEST

START_TEST(a_canvas_name_is_a_person_a_group_or_a_contradiction)
{
    const char *sheet = CANVAS "Ann,1,,,,\nBo,2,,,,\nCy,3,,,,\nDi,4,,,,\n";
    assert_filled(sheet, "UTF-8",
                  PEOPLE({FROM_CANVAS, "ann", "1", STATE_GRADED},
                         {FROM_CANVAS, "bo", "2", STATE_GRADED},
                         {FROM_CANVAS, "stranger", "3", STATE_GRADED},
                         {FROM_CANVAS, "cy", "4", STATE_GRADED}),
                  "22.5", CANVAS "Ann,1,,,,@@\nBo,2,,,,@@\n");
    assert_has(note_about("cy"), "number 4 of the sheet is \"Di\"");
    assert_filled(sheet, "UTF-8",
                  PEOPLE({FROM_CANVAS, "owls", "1", STATE_GRADED},
                         {FROM_CANVAS, "larks", "2", STATE_GRADED},
                         {FROM_CANVAS, "larks", "3", STATE_GRADED},
                         {FROM_CANVAS, "anon_Ab3dE", "anon_Ab3dE", STATE_GRADED}),
                  "22.5", CANVAS "Ann,1,,,,@@\n");
    assert_has(note_about("owls"), "Taken for a group");
    assert_has(note_about("anon_Ab3dE"), "anonymous");
}
END_TEST

static const struct {
    const char *sheet, *title, *message;
} refused[] = {
    {"", "Cut", "is empty"},
    {"PK\3\4....", "Cut", "Save it as CSV"},
    {"name,mark\nann,3\n", "Cut", "neither a Canvas"},
    {CANVAS "\"Doe,12,,,,\n", "Cut", "never closed"},
    {CANVAS, "Cut", "lists nobody"},
    {CANVAS "A,1,,,,\n", "Search", "no column \"Search\""},
    {CANVAS "A,1,,,,\n", NULL, "ASSIGNMENT=name"},
    {"Student,ID,Cut (1),Cut (2)\nA,1,,\n", "Cut", "more than one column"},
    {"Student;ID;Cut (1)\nPoints Possible;;1.000\nA;1;\n", "Cut", "ambiguous"},
    {"Identifier,Full name,Grade,Scale\nParticipant 1,A,,Good\n", NULL, "graded in points"},
    {"Username,Cut [Total Pts: 10 Percentage] |7\na,\n", "Cut", "no column of points"},
    {"Username,Cut [Total Pts: up to 10 Score] |7\na,\n", "Cut", "no column of points"},
    {"Username,Cut Points Grade <PassFail MaxPoints:1>\n#a,\n", "Cut", "no column of points"},
    {"Username,Cut Scheme Symbol,End-of-Line Indicator\n#a,,#\n", "Cut", "no column \"Cut\""},
};

START_TEST(an_unclear_sheet_is_refused_with_the_cause)
{
    g_autoptr(GBytes) sheet = saved_as(refused[_i].sheet, "", "UTF-8");
    ck_assert_ptr_null(fill(sheet, NULL, NULL, refused[_i].title));
    assert_has(error->message, refused[_i].message);
}
END_TEST

START_TEST(any_text_is_one_cell_and_no_formula)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        char text[6] = "";
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = "=+-@,;\"\t\n a"[g_rand_int_range(random, 0, 11)];
        g_autoptr(GString) table = table_new();
        table_add_text(table, text);
        table_add_number(table, 2.0 / 3);
        table_end_row(table);
        g_autoptr(GPtrArray) rows = table_parse(table->str, table->len, ',');
        ck_assert(rows->len == 1 && table_width(rows, 0) == 2);
        ck_assert_uint_eq(strspn(table_text(rows, 0, 0), "=+-@"), 0);
        ck_assert_str_eq(table_text(rows, 0, 1), "0.67");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: sheets");
    TCase *tests = add_course_case(suite, "sheets");
    tcase_add_loop_test(tests, only_the_grade_changes, 0, G_N_ELEMENTS(saved));
    tcase_add_test(tests, only_a_final_score_is_entered);
    tcase_add_test(tests, people_are_matched_or_listed_and_never_guessed);
    tcase_add_loop_test(tests, an_unclear_sheet_is_refused_with_the_cause, 0,
                        G_N_ELEMENTS(refused));
    tcase_add_test(tests, a_canvas_name_is_a_person_a_group_or_a_contradiction);
    tcase_add_test(tests, any_text_is_one_cell_and_no_formula);
    return suite;
}
