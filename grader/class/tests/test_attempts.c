/* Which file counts: within a submission, in a student's own copy, and from one run to the next. */
#include "class/tests/work.h"

#define FOLDER "exercises/05-top-p/"
#define KEPT(key) "out/files/" key "/05-top-p/top_p.c"

/* Another release's stub, as saved on Windows. */
static char *older_stub(void)
{
    g_autoptr(GString) text = g_string_new("\xef\xbb\xbf/* An older comment. */\n");
    g_string_append(text, stub);
    g_string_replace(text, "\n", "\r\n", 0);
    g_string_replace(text, "probs", "chances", 0);
    return g_string_free(g_steal_pointer(&text), FALSE);
}

START_TEST(a_lone_attempt_is_graded_whatever_its_name)
{
    g_autofree char *older = older_stub();
    write_text("work/final/" USUAL, stub);
    write_text("work/final/" FOLDER "top_p_final.c", right);
    write_text("work/final/" FOLDER "try.c", "int main(void) { top_p_mask(0, 0, 0, 0); }");
    write_text("work/older/top_p.c", older);
    write_text("work/older/answer.c", right);
    write_text("work/spare/top_p.c", right);
    write_text("work/spare/top_p copy.c", older);
    zip_up("work/numbered.zip", "top_p (1).c", right, NULL);
    zip_up("work/notepad.zip", "top_p.c.txt", right, NULL);
    write_text("work/bare/homework", right);
    write_text("work/swapped/top_k.c", right);
    write_text("work/helper/" USUAL, stub);
    write_text("work/helper/sampler.c", "static void top_p_mask(void) {}\nint sample_token() {}");
    assert_run(0, GRADE "--from=work");
    const char *const keys[] = {"final",   "older", "spare",  "numbered",
                                "notepad", "bare",  "swapped"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        assert_student(keys[i], "graded", 10);
    assert_student("helper", "graded", 0);
    assert_has(output, "final: " FOLDER "top_p_final.c was graded as 05-top-p, since");
    assert_file_has("out/feedback/notepad.html", "top_p.c.txt was graded as");
    assert_lacks(output, "spare:");
}
END_TEST

/* Each of these, beside the stub, keeps a zero out of the gradebook. */
static const char *const passed_over[] = {
    "top_p.c.1.bak", "top_p.c~", "top_p.h",     "answer.html", "lib/top_p.c",
    "top_p.docx",    "scan.pdf", "Top-P 2.png", "work.zip",    "solutions/05-top-p/top_p.c"};

START_TEST(no_zero_is_entered_beside_what_may_be_work)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed_over); i++) {
        g_autofree char *usual = g_strdup_printf("work/%zu/" USUAL, i);
        g_autofree char *other = g_strdup_printf("work/%zu/%s", i, passed_over[i]);
        write_text(usual, stub);
        write_text(other, right);
    }
    write_text("work/two/" USUAL, mistaken);
    write_text("work/two/" FOLDER "top_p_v2.c", right);
    write_text("work/copy/" USUAL, mistaken);
    write_text("work/copy/new/top_p.c", right);
    write_text("work/prose/notes.txt", "Dear all: void top_p_mask(void) { }");
    assert_run(0, GRADE "--from=work");
    assert_has(output, "0 of 13 students graded");
    assert_run(0, "grep -c ,review, out/grades.csv");
    ck_assert_str_eq(output, "13\n");
}
END_TEST

START_TEST(a_students_own_commands_choose_alike)
{
    write_text(FOLDER "top_p_final.c", right);
    assert_run(0, "\"$BIN/grader\" grade --lesson=05 --strict");
    assert_has(output, "top_p_final.c was graded as 05-top-p");
    assert_run(0, "\"$BIN/submit\" submit --lesson=05 --out=work/ann.zip");
    assert_has(output, "top_p_final.c was graded as 05-top-p");
    assert_run(0, GRADE "--from=work && cmp " FOLDER "top_p_final.c " KEPT("ann"));

    write_text("mistaken", mistaken);
    assert_run(0, "mkfifo shown; \"$BIN/grader\" watch --lesson=05 > shown &\n"
                  "{ sed '/^Watching/q' > /dev/null; cp mistaken " FOLDER "top_p_final.c\n"
                  "  sed '/^Watching/q'; kill $!; } < shown; wait");
    assert_has(output, "FAIL " FOLDER "top_p_final.c");

    write_text(USUAL, right);
    assert_run(
        0, "\"$BIN/grader\" grade --lesson=05 && \"$BIN/submit\" submit --lesson=05 --out=a.zip");
    assert_has(output, "top_p_final.c may have work on 05-top-p in it");
    assert_has(output, "The zip has only the file that was graded");
    assert_run(0, "\"$BIN/grader\" grade --lesson=05 --from=solutions --strict");
    assert_lacks(output, "may have work");
}
END_TEST

START_TEST(every_name_that_canvas_writes_is_read)
{
    zip_up("work/a.zip", "lee_101_9001_top_p-3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c.c", right,
           "anon_Ab3dE_9002_top_p.c", right, "LATE_anon_12345_9003_top_p-1.c", right,
           "anon_Zz9zZ_text.html", "x", "team_2_102_9004_top_p.c", right,
           "team_3_LATE_103_9005_top_p.c", right, "_104_9006_top_p-2.c.txt", right,
           "kim_105_9007_20231234_top_p.c", right, "roe_LATE_106_link.html", "x",
           "far_21070000000000107_21070000000009008_top_p.c", right, NULL);
    assert_run(0, GRADE "--from=work/a.zip");
    assert_has(output, "8 of 10 students graded, median 10 of 10, 3 late");
    assert_lacks(output, "lee_101:");
    assert_run(0, "\"$BIN/class\" list --from=work/a.zip | xargs");
    ck_assert_str_eq(output, "104 anon_12345 anon_Ab3dE anon_Zz9zZ far_21070000000000107 kim_105 "
                             "lee_101 roe_106 team_2_102 team_3_103\n");
}
END_TEST

START_TEST(the_latest_upload_counts_across_runs)
{
    zip_up("work/new.zip", "lee_LATE_101_90000_top_p.c", right, NULL);
    zip_up("work/old.zip", "lee_101_50130_top_p.c", mistaken, NULL);
    zip_up("work/stub.zip", "lee_LATE_101_90001_top_p.c", stub, NULL);
    zip_up("work/link.zip", "lee_LATE_101_link.html", "x", NULL);
    zip_up("work/last.zip", "lee_LATE_101_90002_top_p.c", mistaken, NULL);
    assert_run(0, GRADE "--from=work/new.zip && " GRADE "--from=work/old.zip");
    assert_has(output, "FROM has an older upload");
    assert_file_has("out/grades.csv", ",10,10,graded,late");
    assert_run(0, GRADE "--from=work/stub.zip");
    assert_student("lee_101", "graded", 10);
    assert_run(0, GRADE "--from=work/link.zip && " GRADE "--from=work/old.zip");
    assert_student("lee_101", "review", 10);
    assert_run(0, GRADE "--from=work/last.zip && grep -q 'above < p' out/replaced/lee_101/*/*.c");
    assert_student("lee_101", "graded", 5);
}
END_TEST

START_TEST(gradescope_is_ordered_by_its_times)
{
    for (int day = 2; day > 0; day--) {
        g_autofree char *names = g_strdup_printf("submission_7:\n  :submitters:\n  - :name: Al\n"
                                                 "  :created_at: 2027-01-0%d 07:00:00 Z\n",
                                                 day);
        zip_up("work/g.zip", "submission_metadata.yml", names, "submission_7/top_p.c",
               day == 2 ? right : mistaken, NULL);
        assert_run(0, GRADE "--from=work/g.zip --due='2027-01-01 23:59 Z'");
        assert_file_has("out/grades.csv", ",10,10,graded,late");
    }
}
END_TEST

START_TEST(code_typed_into_moodle_is_not_passed_over)
{
    write_text("work/Al_1_assignsubmission_file/top_p.c", "void top_p_mask() { ____; }\n"
                                                          "void min_p_mask() { return; }\n");
    write_text("work/Al_1_assignsubmission_onlinetext/onlinetext.html",
               "<p>It's here:</p><p>void&nbsp;top_p_mask(double p)</p><p>{<br>p &lt; 1;<br>}</p>");
    assert_run(0, GRADE "--from=work");
    assert_has(output, "onlinetext.html may have work on 05-top-p");
    assert_student("Al_1", "review", 0);
}
END_TEST

START_TEST(work_that_may_be_older_replaces_nothing)
{
    write_text("work/1/ann/top_p.c", mistaken);
    write_text("work/2/ann/top_p.c", right);
    assert_run(0, "for n in 1 2 1; do " GRADE "--from=work/$n; done");
    assert_student("ann", "review", 10);
    assert_run(0, "rm " KEPT("ann") " && " GRADE "--from=work/1");
    assert_student("ann", "graded", 5);

    write_text("work/3/Bo_7_assignsubmission_file/top_p.c", right);
    write_text("work/4/Bo_7_assignsubmission_file/top_p.c", mistaken);
    assert_run(0,
               "touch -t 202001010000 work/4/*/*; for n in 3 4; do " GRADE "--from=work/$n; done");
    assert_student("Bo_7", "review", 10);
    assert_run(0, GRADE "--from=work/3");
    assert_student("Bo_7", "graded", 10);
}
END_TEST

START_TEST(a_mended_file_is_kept)
{
    write_text("work/ann/top_p.c", "int x = ;\n");
    write_text("work/bo/a/top_p.c", right);
    write_text("work/bo/b/top_p.c", mistaken);
    assert_run(0, GRADE "--from=work && cp -R out parts");
    write_text(KEPT("ann"), right);
    write_text(KEPT("bo"), right);
    assert_run(0, "\"$BIN/class\" merge --from=parts --out=out");
    assert_student("ann", "graded", 10);
    assert_run(0, GRADE "--from=work && " GRADE "--from=work");
    assert_has(output, "ann: 05-top-p was graded as the instructor mended it");
    assert_student("ann", "graded", 10);
    assert_student("bo", "graded", 10);

    write_text("work/ann/top_p.c", mistaken);
    assert_run(0, GRADE "--from=work && " GRADE "--from=work");
    assert_student("ann", "review", 10);
    assert_run(0, "echo >> " KEPT("ann") " && " GRADE "--from=work");
    assert_student("ann", "graded", 10);
}
END_TEST

START_TEST(results_without_a_history_are_not_trusted_too_far)
{
    zip_up("work/new.zip", "lee_101_90000_top_p.c", right, "kim_102_7_top_p.c", mistaken,
           "roe_103_8_top_p.c", stub, "roe_103_9_final.c", stub, NULL);
    zip_up("work/old.zip", "lee_101_50130_top_p.c", mistaken, "kim_102_7_top_p.c", mistaken, NULL);
    assert_run(0, GRADE "--from=work/new.zip");
    forget_history();
    write_text(KEPT("kim_102"), right);
    assert_run(0, GRADE "--from=work/old.zip");
    assert_student("lee_101", "review", 10);
    assert_student("kim_102", "graded", 10);
    assert_student("roe_103", "review", 0);
    assert_run(0, GRADE "--from=work/new.zip");
    assert_has(output, "3 of 3 students graded");
}
END_TEST

START_TEST(a_student_is_followed_across_a_change_of_name)
{
    write_text("sheet.csv", "Student,ID,Cut (9)\nPark,1,\nWu,2,\nKim,3,\n");
    zip_up("first.zip", "lee_1_100_top_p.c", stub, "teamred_2_101_top_p.c", mistaken, NULL);
    zip_up("second.zip", "park_1_200_top_p.c", right, "teamred_3_201_top_p.c", right, NULL);
    assert_run(0, GRADE "--from=first.zip && " GRADE
                        "--from=second.zip --sheet=sheet.csv --column=Cut");
    assert_has(output, "2 of 2 students");
    assert_student("lee_1", "graded", 10);
    assert_file_has("out/gradebook.csv", "Park,1,10\nKim,3,10\n");

    /* Graded apart, the two names cannot be put in order. */
    write_text("sheet.csv", "Student,ID,Cut (9)\nLee,1,\nWu,2,\n");
    assert_run(
        0,
        "for zip in first second; do " GRADE "--from=$zip.zip --out=parts/$zip; done\n"
        "\"$BIN/class\" merge --from=parts --out=all --lesson=05 --sheet=sheet.csv --column=Cut\n"
        "! grep Lee all/gradebook.csv");
    assert_has(output, "In the sheet as 1, with more than one submission");

    zip_up("blind.zip", "Participant_7_assignsubmission_file/top_p.c", mistaken, NULL);
    zip_up("named.zip", "Ann Lee_7_assignsubmission_file/top_p.c", right, NULL);
    assert_run(0,
               "rm -r out && " GRADE "--from=blind.zip > /dev/null && " GRADE "--from=named.zip");
    assert_file_has("out/grades.csv", "Participant_7,Ann Lee,7,,10,");
    assert_has(output, "1 of 1 students");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: attempts");
    TCase *tests = add_class_case(suite, "attempts");
    tcase_add_test(tests, a_lone_attempt_is_graded_whatever_its_name);
    tcase_add_test(tests, no_zero_is_entered_beside_what_may_be_work);
    tcase_add_test(tests, a_students_own_commands_choose_alike);
    tcase_add_test(tests, every_name_that_canvas_writes_is_read);
    tcase_add_test(tests, the_latest_upload_counts_across_runs);
    tcase_add_test(tests, gradescope_is_ordered_by_its_times);
    tcase_add_test(tests, code_typed_into_moodle_is_not_passed_over);
    tcase_add_test(tests, work_that_may_be_older_replaces_nothing);
    tcase_add_test(tests, a_mended_file_is_kept);
    tcase_add_test(tests, results_without_a_history_are_not_trusted_too_far);
    tcase_add_test(tests, a_student_is_followed_across_a_change_of_name);
    return suite;
}
