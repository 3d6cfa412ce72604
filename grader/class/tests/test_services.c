/* Brightspace's and Blackboard's downloads and grades, and the comments beside a grade. */
#include "class/tests/work.h"

#include "class/comments.h"
#include "class/dates.h"
#include "class/download_name.h"

#define RUN GRADE "--from=work --sheet=sheet.csv --column=Cut "

static void assert_file_is(const char *path, const char *expected)
{
    g_autofree char *text = read_text(path);
    ck_assert_str_eq(text, expected);
}

static const char *submitted(const char *key)
{
    return json_text(json_object_get(result_of(key), "student"), "submitted");
}

static const char *const dates[][2] = {
    {"Jan 5, 2027 926 PM", "2027-01-05T21:26"},
    {"Sept. 5, 2027 1205 a.m.", "2027-09-05T00:05"},
    {"May 5, 2027 1205\u202fPM", "2027-05-05T12:05"},
    {"5 March, 2027 9_26 AM", "2027-03-05T09:26"},
    {"15 maart 2027 005", "2027-03-15T00:05"},
    {"1er juil. 2027 21 h 26", "2027-07-01T21:26"},
    {"mardi 1 juin 2027, 21:26", "2027-06-01T21:26"},
    {"martes, 5 de enero de 2027, 21:26", "2027-01-05T21:26"},
    {"Freitag, 5. März 2027, 21:26", "2027-03-05T21:26"},
    {"2027年1月5日 下午 926", "2027-01-05T21:26"},
    {"2027-01-05 2126", "2027-01-05T21:26"},
    {"01052027 926 PM", NULL},
    {"5. marraskuuta 2027 21.26", NULL},
    {"5 stycznia 2027 2126", NULL},
    {"Feb 30, 2027 926 PM", NULL},
};

START_TEST(a_date_in_a_name_is_read_or_left_unknown)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        g_autofree char *text =
            g_strdup_printf("12-34 - Ann Lee-Roe - %s - a - Jan 1, 2030 100 AM - b.c", dates[i][0]);
        g_autoptr(DownloadName) name = download_name_read(FROM_BRIGHTSPACE, text);
        ck_assert_msg(name != NULL, "%s", text);
        ck_assert_str_eq(name->name, "Ann Lee-Roe");
        ck_assert_str_eq(name->file, "a - Jan 1, 2030 100 AM - b.c");
        g_autofree char *time = name->upload ? date_write((gint64)name->upload, false) : NULL;
        ck_assert_pstr_eq(time, dates[i][1]);
    }
}
END_TEST

START_TEST(every_time_is_read_as_it_was_written)
{
    static const char *const forms[] = {"%b %-d, %Y %-I%M %p", "%-d %B %Y %-H%M", "%F-%H-%M-%S",
                                        "%A, %-d %B %Y, %-I:%M %p"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < 400; i++) {
        gint64 time = (gint64)g_rand_int_range(random, 25000000, 35000000) * 60;
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time);
        g_autofree char *text = g_date_time_format(date, forms[i % G_N_ELEMENTS(forms)]);
        ck_assert_msg(date_read(text) == time, "%s", text);
    }
}
END_TEST

#define BRIGHTSPACE_COLUMN "Cut Points Grade <Numeric MaxPoints:20 Weight:5>"

START_TEST(brightspace_counts_the_latest_attempt)
{
    zip_up("all.zip", "index.html", "x", "11-9 - Ann Lee - Jan 9, 2027 926 AM/top_p.c", mistaken,
           "11-9 - Ann Lee - Jan 10, 2027 1205 AM/top_p (1).c", right,
           "11-9 - Ann Lee - Jan 12, 2027 100 PM/notes.md", "thanks",
           "12-9 - Bo Roé- Jan 9, 2027 1000 PM - top_p.c", mistaken,
           "13-9 - 0033 - Someone Else - Jan 9, 2027 1000 PM - top_p.c", right,
           "14-9 - Di Fox - 9 stycznia 2027 2200 - top_p.c", right,
           "14-9 - Di Fox - 9 maja 2027 2200 - top_p.c", mistaken,
           "16-9 - Owls - Flo Wu - Jan 9, 2027 1000 PM - top_p.c", stub,
           "15-9 - Ed Kim - Jan 9, 2027 1000 PM - top_p.c", right, NULL);
    write_text(
        "sheet.csv",
        "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,"
        "Cut Weighted Grade <Numeric MaxPoints:20>," BRIGHTSPACE_COLUMN ",End-of-Line Indicator\r\n"
        "#0031,#alee,Lee,Ann,4,,,#\r\n#0032,#broe,Roe,Bo,4,,3,#\r\n#0033,#cy,Poe,Cy,4,,,#\r\n"
        "#0034,#di,Fox,Di,,,,#\r\n#0035,#ed,Kim,Ed,,,,#\r\n#0036,#ed2,Kim,Ed,,,,#\r\n"
        "#0037,#flo,Wu,Flo,,,0,#\r\n");
    assert_run(0, GRADE "--from=all.zip --sheet=sheet.csv --column=Cut");
    assert_lacks(output, "index.html: Not graded");
    assert_has(output, "The sheet has 3, which nextok did not enter");
    assert_has(output, "says \"0033 - Someone Else\", but cy of the sheet is \"Poe, Cy\"");
    assert_has(output, "Only the row of Flo Wu, who handed it in");
    assert_has(output, "more than one row of the sheet");
    assert_student("Di Fox_14", "review", 0);
    ck_assert_str_eq(submitted("Di Fox_14"), "");
    assert_file_is("out/gradebook.csv", "OrgDefinedId,Username," BRIGHTSPACE_COLUMN
                                        ",End-of-Line Indicator\n#0031,#alee,20,#\n");

    write_text("work/11-9 - Ann Lee - Jan 9, 2027 926 AM/top_p.c", mistaken);
    assert_run(0, RUN);
    assert_student("Ann Lee_11", "graded", 10);
    ck_assert_str_eq(submitted("Ann Lee_11"), "2027-01-10T00:05");
}
END_TEST

/* An attempt's receipt and file. */
static void attempt(const char *user, const char *name, const char *time, const char *code)
{
    g_autofree char *receipt = g_strdup_printf("work/Lab_1_%s_attempt_%s.txt", user, time);
    g_autofree char *file = g_strdup_printf("work/Lab_1_%s_attempt_%s_top_p.c", user, time);
    g_autofree char *text = g_strdup_printf(
        "Name: %s (%s)\r\nAssignment: Lab_1\r\nCurrent Grade: Needs Grading\r\n\r\n"
        "Submission Field:\r\nThere is no student submission text data for this assignment.\r\n",
        name, user);
    write_text(receipt, text);
    write_text(file, code);
}

#define BLACKBOARD_NAMES "Last Name,First Name,Username,Student ID"
#define BLACKBOARD_COLUMN "Cut [Total Pts: 10 Score] |77"
#define BLACKBOARD_NOTES "Grading Notes,Notes Format,Feedback to Learner,Feedback Format"

START_TEST(blackboard_counts_the_latest_attempt)
{
    attempt("s_1", "Ann Lee", "2027-01-09-09-00-00", right);
    attempt("s_1", "Ann Lee", "2027-01-09-09-00-07", mistaken);
    attempt("s_2", "Bo Roe", "2027-01-09-09-00-00", right);
    attempt("s_3", "Ann Lee", "2027-01-09-09-00-00", right);
    attempt("s_4", "Di Fox", "2027-01-09-09-00-00", right);
    g_autofree char *typed = g_strconcat("Name: Ed Kim (s_5)\nAssignment: Lab_1\n\n", right, NULL);
    write_text("work/Lab_1_s_5_attempt_2027-01-09-09-00-00.txt", typed);
    const char *sheet = BLACKBOARD_NAMES
        ",Last Access,Total [Total Pts: up to 10 Score] |76," BLACKBOARD_COLUMN
        "\nLee,Ann,s_1,1,,0,Needs Grading\nRoe,Bo,s_2,2,,0,Needs Marking\n"
        "Poe,Cy,s_3,3,,0,\nFox,Di,s_4,4,,7,Needs Grading(7.00)\nKim,Ed,s_5,5,,0,\n";
    write_text("sheet.csv", sheet);
    assert_run(0, RUN);
    assert_has(output, "says \"Ann Lee\", but s_3 of the sheet is \"Poe, Cy\"");
    assert_has(output, "The sheet has 7.00, which nextok did not enter");
    assert_student("s_5", "review", 0);
    ck_assert_str_eq(submitted("s_1"), "2027-01-09T09:00:07");
    assert_file_is("out/gradebook.csv",
                   BLACKBOARD_NAMES "," BLACKBOARD_COLUMN "\nLee,Ann,s_1,1,5\nRoe,Bo,s_2,2,10\n");

    /* After the upload, a new attempt needs grading again. */
    assert_run(0, "rm work/*");
    attempt("s_1", "Ann Lee", "2027-01-10-09-00-00", right);
    edit_text("sheet.csv", "Needs Marking", "10.00");
    assert_run(0, RUN);
    assert_file_is("out/gradebook.csv",
                   BLACKBOARD_NAMES "," BLACKBOARD_COLUMN "\nLee,Ann,s_1,1,10\n");
}
END_TEST

START_TEST(blackboard_takes_comments_in_its_tab_file)
{
    attempt("alee", "Ann Lee", "2027-01-09-09-00-00", mistaken);
    attempt("broe", "Bo Roe", "2027-01-09-09-00-00", right);
    write_text("plain.csv", "\xef\xbb\xbf" BLACKBOARD_NAMES "," BLACKBOARD_COLUMN
                            "," BLACKBOARD_NOTES "\nLee,Ann,alee,1,Needs Grading,ill,SMART_TEXT,,\n"
                            "Roe,Bo,broe,2,Needs Grading,,,See me,SMART_TEXT\n");
    assert_run(0, "tr , '\\t' < plain.csv | iconv -f UTF-8 -t UTF-16LE > sheet.csv && " RUN);
    assert_has(output, "with Tab as the delimiter");
    assert_run(0, "iconv -f UTF-16LE -t UTF-8 out/gradebook.csv | tr '\\t' , | tail -n 2");
    ck_assert_str_eq(output, "Lee,Ann,alee,1,5,ill,SMART_TEXT,<p>05-top-p: 5 of 10</p>,HTML\n"
                             "Roe,Bo,broe,2,10,,,See me,SMART_TEXT\n");
    assert_run(0, "cp out/gradebook.csv sheet.csv && " RUN);
    assert_has(output, "nothing to upload");
}
END_TEST

static const char *const worksheets[] = {
    "Identifier,Full name,Grade,Maximum grade,Last modified (submission),Last modified (grade),"
    "Feedback comments\n",
    "ID,Name,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),"
    "Feedback als Kommentar\n"};

static void write_worksheet(size_t language, const char *grade, const char *first,
                            const char *second)
{
    g_autofree char *text =
        g_strdup_printf("%sP 1,Ann,%s,10,\"1. Mai 2020, 20:15\",-,%s\nP 2,Bo,%s,10,-,-,%s\n",
                        worksheets[language], grade, first, grade, second);
    write_text("sheet.csv", text);
}

START_TEST(moodle_replaces_only_nextoks_comments)
{
    write_text("work/Ann_1_assignsubmission_file/top_p.c", mistaken);
    write_text("work/Bo_2_assignsubmission_file/top_p.c", mistaken);
    write_worksheet((size_t)_i, "", "", "");
    assert_run(0, GRADE "--from=work --sheet=sheet.csv");
    assert_file_has("out/gradebook.csv", "P 2,Bo,5,10,-,-,<p>05-top-p: 5 of 10</p>\n");
    ck_assert_str_eq(submitted("Ann_1"), "2020-05-01T20:15");

    /* Moodle exports a comment without its tags. A person has added to the second. */
    write_text("work/Ann_1_assignsubmission_file/top_p.c", right);
    write_text("work/Bo_2_assignsubmission_file/top_p.c", right);
    write_worksheet((size_t)_i, "5.00", "05-top-p: 5 of 10   ", "05-top-p: 5 of 10!");
    assert_run(0, GRADE "--from=work --sheet=sheet.csv");
    assert_file_has("out/gradebook.csv",
                    ",-,<p>05-top-p: 10 of 10</p>\nP 2,Bo,10,10,-,-,05-top-p: 5 of 10!\n");
    edit_text("out/gradebook.csv", "<p>05-top-p: 10 of 10</p>", "Better");
    assert_run(0, GRADE "--from=work --sheet=sheet.csv");
    assert_file_has("out/gradebook.csv", ",-,Better\n");
}
END_TEST

/* Newer versions of Moodle export a comment as bare text, which would be HTML if sent back so. */
START_TEST(a_comment_stays_text_on_its_way_round)
{
    struct sheet sheet = {.comment = 0};
    g_autorecord struct row *work = record_new(&row_schema);
    g_autorecord struct cell_history *history = record_new(&cell_history_schema);
    record_set(&work->comment, "=1+1; @A <b>i<=n & é</b>\n\nSee me");
    g_autofree char *html = comment_html(&sheet, work);
    ck_assert_str_eq(html, "<p>=1+1; &#64;A &lt;b&gt;i&lt;&#61;n &amp; &#233;&lt;/b&gt;</p>"
                           "<p>See me</p>");
    g_ptr_array_add(history->comments, g_strdup(html));
    const char *const exported[] = {
        html, "'=1+1; @A <b>i<=n & é</b>   See me",
        "=1+1; &#64;A &lt;b&gt;i&lt;&#61;n &amp; &#233;&lt;/b&gt;   See me"};
    for (size_t i = 0; i < G_N_ELEMENTS(exported); i++) {
        g_autoptr(GPtrArray) rows = table_parse(exported[i], strlen(exported[i]), ',');
        sheet.rows = rows;
        bool changes = true;
        g_autofree char *again = comment_enter(&sheet, 0, history, NULL, &changes);
        ck_assert_pstr_eq(again, html);
        ck_assert(!changes);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: services");
    TCase *texts = tcase_create("texts");
    tcase_add_test(texts, a_date_in_a_name_is_read_or_left_unknown);
    tcase_add_test(texts, every_time_is_read_as_it_was_written);
    tcase_add_test(texts, a_comment_stays_text_on_its_way_round);
    suite_add_tcase(suite, texts);
    TCase *tests = add_class_case(suite, "services");
    tcase_add_test(tests, brightspace_counts_the_latest_attempt);
    tcase_add_test(tests, blackboard_counts_the_latest_attempt);
    tcase_add_test(tests, blackboard_takes_comments_in_its_tab_file);
    tcase_add_loop_test(tests, moodle_replaces_only_nextoks_comments, 0, G_N_ELEMENTS(worksheets));
    return suite;
}
