/* feedback.zip against models of Canvas's and Moodle's importers, and the mail list. */
#include "class/tests/work.h"

#include "core/base/record.h"
#include "core/base/text.h"

#include <archive.h>
#include <archive_entry.h>

/* Who got which page, from a user or a participant to its heading. */
static GTree *inboxes;

/* An importer: the people to whom it gives a file of this name, or NULL if it ignores the file. */
typedef char *importer(const char *path);

/* Canvas's current submissions. An attachment counts only for the user in whose submission it is.
 */
static const struct {
    const char *user, *anonymous, *attachment, *reaches;
} submissions[] = {
    {"11", "Ab3dE", "501", "11"}, {"12", "12345", "512", "12"}, {"13", "", "503", "13"},
    {"14", "", "504", "14"},      {"15", "", "505", "15"},      {"16", "", "506", "16"},
    {"17", "", "507", "17"},      {"2", "", "21", "2"},         {"21", "", "521", "21 22"},
    {"31", "", "531", "31 32"},   {"32", "", "531", "31 32"},
};

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

static char *canvas(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_strsplit(name, "_", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    bool anonymous = strcmp(parts[0], "anon") == 0;
    for (char **part = parts + anonymous; *part; part++)
        if (anonymous ? strcmp(*part, "LATE") != 0 : is_digits(*part))
            g_ptr_array_add(kept, *part);
    if (kept->len < 2 || g_str_has_prefix(name, "._") ||
        g_str_has_prefix(parts[g_strv_length(parts) - 1], "link"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(submissions); i++)
        if (!strcmp(kept->pdata[0], anonymous ? submissions[i].anonymous : submissions[i].user) &&
            !strcmp(kept->pdata[1], submissions[i].attachment))
            return g_strdup(submissions[i].reaches);
    return NULL;
}

/* Every number is some participant's here, so a wrong one always shows. */
static char *moodle_step(const char *step, guint least_parts)
{
    g_auto(GStrv) parts = g_strsplit(step, "_", 5);
    bool fits = g_strv_length(parts) >= least_parts && is_digits(parts[1]) &&
                !strcmp(parts[2], "assignsubmission") && !strcmp(parts[3], "file");
    return fits ? g_strdup(parts[1]) : NULL;
}

/* The first importer reads only the files at the top. */
static char *first_moodle(const char *path)
{
    return strchr(path, '/') || strchr(".~", *path) ? NULL : moodle_step(path, 5);
}

/* Today's takes the first step of the path that fits. */
static char *moodle(const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    char *participant = NULL;
    for (char **step = steps; *step && !participant; step++)
        participant = moodle_step(*step, 4);
    if (strchr(".~", *steps[g_strv_length(steps) - 1]))
        g_clear_pointer(&participant, g_free);
    return participant;
}

/* Brightspace needs a folder with both numbers, and a name after them. 900 is the assignment. */
static char *brightspace(const char *path)
{
    return text_match(path, "^(\\d+)-900 - [^/]+/[^/]+$");
}

static void deliver(const char *people, const char *page)
{
    g_autofree char *heading = text_match(page, "<h1><bdi>(.*)</bdi>");
    g_auto(GStrv) each = g_strsplit(people, " ", -1);
    for (char **person = each; *person; person++) {
        ck_assert_msg(!g_tree_lookup(inboxes, *person), "%s got two pages", *person);
        map_set(inboxes, *person, heading);
    }
}

/* Upload a zip, of which no file may be ignored. Returns who got whose page, until the next call.
 */
static const char *upload(const char *zip, importer *import)
{
    static char summary[1000];
    inboxes = map_new();
    struct archive *reader = archive_read_new();
    archive_read_support_format_zip(reader);
    ck_assert_int_eq(archive_read_open_filename(reader, zip, 4096), ARCHIVE_OK);
    for (struct archive_entry *entry; archive_read_next_header(reader, &entry) == ARCHIVE_OK;) {
        size_t size = (size_t)archive_entry_size(entry);
        g_autofree char *page = g_malloc0(size + 1);
        ck_assert_int_eq(archive_read_data(reader, page, size), (la_ssize_t)size);
        ck_assert(g_utf8_validate(archive_entry_pathname(entry), -1, NULL));
        g_autofree char *people = import(archive_entry_pathname(entry));
        ck_assert_msg(people != NULL, "%s is ignored", archive_entry_pathname(entry));
        deliver(people, page);
    }
    archive_read_free(reader);
    *summary = '\0';
    for (GTreeNode *node = g_tree_node_first(inboxes); node; node = g_tree_node_next(node)) {
        g_autofree char *line = g_strdup_printf("%s: %s\n", (const char *)g_tree_node_key(node),
                                                (const char *)g_tree_node_value(node));
        g_strlcat(summary, line, sizeof summary);
    }
    g_tree_unref(inboxes);
    return summary;
}

#define ZIP "out/feedback.zip"
#define assert_left_out(key, cause) \
    assert_run(0, "grep -F '%s' out/notes.csv | grep -F '%s'", key, cause)

START_TEST(canvas_gives_each_page_to_its_own_student)
{
    zip_up("first.zip", "leeann_LATE_11_501_top_p.c", right, "roebo_12_502_top_p.c", right,
           "007_13_503_top_p.c", right, "anon_14_504_top_p.c", right, "twice_15_505_top_p.c", right,
           "again_15_495_top_p.c", right, "draft_16_506_top_p.docx", "text", "typed_17_text.html",
           "Sorry", "rockets_2_21_521_top_p.c", right, "one_31_531_top_p.c", right,
           "other_32_531_top_p.c", right, "emailed/top_p.c", right, NULL);
    assert_run(0, GRADE "--from=first.zip");
    assert_left_out("twice_15", "the same id");
    assert_left_out("again_15", "the same id");
    assert_left_out("draft_16", "not final");
    assert_left_out("typed_17", "only for an uploaded file");
    assert_left_out("rockets_2", "another user");
    assert_left_out("one_31", "the whole group");
    assert_left_out("emailed", "did not come through");

    /* Canvas knows only the latest upload, even if it has no work in it. The others are kept. */
    zip_up("late.zip", "roerobert_12_512_notes.md", "Hello", NULL);
    assert_run(0, GRADE "--from=late.zip");
    const char *expected = "11: leeann\n12: roerobert\n13: 007\n14: anon\n";
    ck_assert_str_eq(upload(ZIP, canvas), expected);
    assert_run(0, "\"$BIN/class\" merge --from=out --out=merged");
    ck_assert_str_eq(upload("merged/feedback.zip", canvas), expected);

    /* A result from before the number was kept. */
    assert_run(0, "sed -i /attachment/d out/results/007_13.json");
    edit_text("out/results/007_13.json", "\"late\": false,", "\"late\": false");
    assert_run(0, GRADE "--from=late.zip");
    assert_left_out("007_13", "run again with its download");
    assert_lacks(upload(ZIP, canvas), "13:");
}
END_TEST

START_TEST(canvas_with_a_sheet_groups_and_anonymous_marking)
{
    write_text("sheet.csv", "Student,ID,SIS Login ID,Section,Notes,Cut (9)\n"
                            "    Points Possible,,,,,10\n"
                            "\"Lee, Ann\",11,ann@example.edu,A,,\n"
                            "\"Roe, Bo\",12,bo@example.edu,A,,\n"
                            "\"Poe, Cy\",13,cy@example.edu,A,,\n"
                            "=2+3,14,di,A,ann.parent@example.edu,\n"
                            "\"Fox, Ed\",21,ed@example.edu,A,,\n");
    zip_up("class.zip", "leeann_11_501_top_p.c", right, "poecy_12_512_top_p.c", right,
           "23_14_504_top_p.c", right, "team_2_21_521_top_p.c", right, "cy@example.edu/top_p.c",
           right, NULL);
    assert_run(0, GRADE "--from=class.zip --sheet=sheet.csv --column=Cut");
    ck_assert_str_eq(upload(ZIP, canvas), "11: Lee, Ann\n14: =2+3\n21: team_2\n22: team_2\n");
    assert_left_out("poecy_12", "in doubt whose work");
    g_autofree char *mail = read_text("out/mail.csv");
    assert_has(mail,
               "\nann@example.edu,\"Lee, Ann\",leeann_11,10,10,,feedback/leeann_11.html,yes\n");
    assert_has(
        mail,
        "\ncy@example.edu,\"Poe, Cy\",cy@example.edu,10,10,,feedback/cy@example.edu.html,no\n");
    assert_has(mail, "\n,'=2+3,23_14,");
    assert_lacks(mail, "bo@");

    zip_up("blind.zip", "LATE_anon_Ab3dE_501_top_p.c", right, "anon_12345_512_top_p.c", right,
           NULL);
    assert_run(0, "rm -r out && " GRADE "--from=blind.zip");
    ck_assert_str_eq(upload(ZIP, canvas), "11: anon_Ab3dE\n12: anon_12345\n");
}
END_TEST

static void write_worksheet(bool groups)
{
    static const char *const people[][3] = {{"Ann Lee", "ann", "Wolves"},
                                            {".Bo_9_Müller 李 Ёж", "bo", "Wolves"},
                                            {"Cy Poe", "cy", "Owls"},
                                            {"Di Fox", "di", "Default group"},
                                            {"Ed Orr", "ed", "Bees"}};
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Identifier,Full name,Email address,Status,%sGrade,Maximum grade\n",
                    groups ? "Group," : "");
    for (size_t i = 0; i < G_N_ELEMENTS(people); i++)
        g_string_append_printf(text, "Participant %zu,%s,%s@example.edu,Submitted,%s%s,10\n", i + 1,
                               people[i][0], people[i][1], groups ? people[i][2] : "",
                               groups ? "," : "");
    write_text("sheet.csv", text->str);
}

START_TEST(moodle_reads_the_zip_whatever_its_download_was_like)
{
    write_worksheet(false);
    zip_up("class.zip", "Ann Lee_1_assignsubmission_file_/top_p.c", right,
           "Bo 9 Müller 李 Ёж_2_assignsubmission_file_top_p.c", right,
           "Ann Lee_3_assignsubmission_file/top_p.c", right, "di@example.edu/top_p.c", right,
           "Ed Orr_5_assignsubmission_file/top_p.c", right, "Ed Orr/top_p.c", right,
           "stranger/top_p.c", right, NULL);
    assert_run(0, GRADE "--from=class.zip --sheet=sheet.csv");
    const char *expected = "1: Ann Lee\n2: .Bo_9_Müller 李 Ёж\n4: Di Fox\n";
    ck_assert_str_eq(upload(ZIP, moodle), expected);
    ck_assert_str_eq(upload(ZIP, first_moodle), expected);
    assert_left_out("Ann Lee_3", "in doubt whose work");
    assert_left_out("Ed Orr_5", "the same id or email address");
    assert_left_out("stranger", "not in feedback.zip");

    zip_up("blind.zip", "Participant_3_assignsubmission_file/top_p.c", right, NULL);
    assert_run(0, "rm -r out && " GRADE "--from=blind.zip");
    ck_assert_str_eq(upload(ZIP, moodle), "3: Participant\n");
}
END_TEST

START_TEST(a_moodle_groups_number_is_never_taken_for_a_participants)
{
    write_worksheet(true);
    zip_up("class.zip", "Wolves_3_assignsubmission_file/top_p.c", right,
           "Owls_5_assignsubmission_file/top_p.c", right,
           "Default group_assignsubmission_file/top_p.c", right,
           "Renamed_1_assignsubmission_file/top_p.c", right, NULL);
    assert_run(0, GRADE "--from=class.zip --sheet=sheet.csv");
    ck_assert_str_eq(upload(ZIP, moodle), "1: Wolves\n2: Wolves\n3: Owls\n4: Default group\n");
    assert_file_has("out/mail.csv", "\nbo@example.edu,.Bo_9_Müller 李 Ёж,Wolves_3,10,10,");

    assert_run(0, GRADE "--from=class.zip");
    assert_has(output, "need its grading worksheet");
    assert_run(1, "ls -A out | grep zip");
}
END_TEST

START_TEST(brightspace_gets_its_own_folders_back)
{
    zip_up("class.zip", "41-900 - Ann Lee - Jan 3, 2027 900 AM/top_p.c", stub,
           "41-900 - Ann Lee - Jan 4, 2027 1159 PM/top_p.c", right,
           "42-900 - Ann Lee - Jan 4, 2027 800 PM - top_p.c", right,
           "7-900 - Owls - Bo Roe - Jan 4, 2027 800 PM/top_p.c", right, "emailed/top_p.c", right,
           NULL);
    assert_run(0, GRADE "--from=class.zip && unzip -l " ZIP);
    assert_has(output, " 41-900 - Ann Lee - Jan 4, 2027 1159 PM/feedback.html\n");
    ck_assert_str_eq(upload(ZIP, brightspace), "41: Ann Lee\n42: Ann Lee\n7: Owls\n");
    assert_left_out("emailed", "did not come through");
}
END_TEST

START_TEST(a_group_from_a_file_shares_its_page_and_no_members_own_comment)
{
    write_text("sheet.csv", "Student,ID,SIS Login ID,Section,Cut (9)\n"
                            "    Points Possible,,,,10\n"
                            "\"Lee, Ann\",11,ann@example.edu,A,\n"
                            "\"Roe, Bo\",12,bo@example.edu,A,\n");
    write_text("teams.csv", "group,student\nOwls,leeann_11\nOwls,bo@example.edu\n");
    write_text("out/adjustments.csv", "student,add,comment\nann@example.edu,-1,Private\n");
    zip_up("class.zip", "leeann_11_501_top_p.c", right, "roebo_12_512_notes.md", "See Ann's", NULL);
    assert_run(0, GRADE "--from=class.zip --sheet=sheet.csv --column=Cut --groups=teams.csv");
    ck_assert_str_eq(upload(ZIP, canvas), "11: Lee, Ann\n");
    assert_left_out("Roe, Bo", "under another member");
    assert_left_out("roebo_12", "counts in its place");
    assert_file_has("out/mail.csv", "\nann@example.edu,\"Lee, Ann\",leeann_11,9,10,Private,");
    assert_file_has("out/mail.csv",
                    "\nbo@example.edu,\"Roe, Bo\",leeann_11,10,10,,feedback/leeann_11.html,no\n");
    assert_run(1, "unzip -p " ZIP " | grep Private");

    assert_run(0, "rm out/adjustments.csv && " GRADE "--from=class.zip");
    assert_file_has("out/mail.csv", "\nbo@example.edu,bo@example.edu,leeann_11,10,10,");
}
END_TEST

#define AGAIN GRADE "--from=work"

START_TEST(the_zip_is_current_or_absent)
{
    write_text("work/leeann_11_501_top_p.c", mistaken);
    assert_run(0, AGAIN " && ls -i " ZIP " > first");
    assert_run(0, AGAIN " && ls -i " ZIP " | cmp - first");
    assert_run(0, "unzip -p " ZIP " | cmp - out/feedback/leeann_11.html");
    assert_file_has("out/feedback/leeann_11.html", "Where to look");

    /* This run stops after it has changed a page. */
    write_text("work/leeann_11_501_top_p.c", right);
    write_text("out/results/broken.json", "{");
    assert_run(2, AGAIN);
    assert_run(1, "test -e " ZIP " || test -e out/mail.csv");
    assert_run(0, "rm out/results/broken.json && " AGAIN);
    assert_run(0, "unzip -p " ZIP " | cmp - out/feedback/leeann_11.html");

    assert_run(0, "echo mine > " ZIP " && echo typed >> out/mail.csv && " AGAIN);
    assert_run(0, "grep mine " ZIP ".1.bak && grep typed out/mail.csv.1.bak");
    ck_assert_str_eq(upload(ZIP, canvas), "11: leeann\n");
    assert_run(0, "\"$BIN/class\" one --lesson=05 --out=out --from=work --student=11");
    assert_run(1, "test -e " ZIP);
}
END_TEST

START_TEST(other_classes_get_only_the_mail_list)
{
    write_text("work/submission_metadata.yml",
               "submission_1:\n  :submitters:\n"
               "  - :name: '@SUM(A1)'\n    :email: ann@example.edu\n"
               "  - :name: Bo\n    :email: bo@example.edu, cy@example.edu\n"
               "submission_2:\n  :submitters:\n  - :name: Di\n    :email: di@example.edu\n"
               "submission_3:\n  :submitters:\n  - :name: Ed\n    :email: DI@example.edu\n");
    for (int i = 1; i <= 3; i++) {
        g_autofree char *path = g_strdup_printf("work/submission_%d/top_p.c", i);
        write_text(path, right);
    }
    assert_run(0, AGAIN " > /dev/null && test ! -e " ZIP " && tail -n +2 out/mail.csv");
    ck_assert_str_eq(output,
                     "ann@example.edu,'@SUM(A1),'@SUM(A1),10,10,,feedback/@SUM(A1).html,no\n"
                     ",Bo,Bo,10,10,,feedback/Bo.html,no\n");
    assert_left_out("Di", "the same id or email");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: returns");
    TCase *tests = add_class_case(suite, "returns");
    tcase_add_test(tests, canvas_gives_each_page_to_its_own_student);
    tcase_add_test(tests, canvas_with_a_sheet_groups_and_anonymous_marking);
    tcase_add_test(tests, moodle_reads_the_zip_whatever_its_download_was_like);
    tcase_add_test(tests, a_moodle_groups_number_is_never_taken_for_a_participants);
    tcase_add_test(tests, brightspace_gets_its_own_folders_back);
    tcase_add_test(tests, a_group_from_a_file_shares_its_page_and_no_members_own_comment);
    tcase_add_test(tests, the_zip_is_current_or_absent);
    tcase_add_test(tests, other_classes_get_only_the_mail_list);
    return suite;
}
