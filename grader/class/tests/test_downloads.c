/* Every layout that work arrives in, and what may be wrong with it. */
#include "class/tests/work.h"

#include "class/student.h"

START_TEST(folders_repositories_and_archives_are_students)
{
    write_text("work/ann/" USUAL, right);
    write_text("work/ann/lessons/05-top-p/top_p.c", stub);
    write_text("work/ann/.git/HEAD", "x");
    write_text("work/ann/Makefile", "all:\n\ttouch ran\n");
    write_text("work/ann/exercises/05-top-p/top_p.h", "#error theirs\n");
    write_text("work/李 明/hw/TOP_P.C", right);
    zip_up("inner.tar.gz", "./repo/" USUAL, right, "./repo/old/top_p.c", mistaken, NULL);
    zip_up("work/Bo.ZIP.zip", "x", "x", NULL);
    zip_up("work/cy.zip", "__MACOSX/._top_p.c", "x", "inner.tar.gz", "<inner.tar.gz", NULL);
    zip_up("work/di.zip", "hw\\exercises\\05-top-p\\top_p.c", right, NULL);
    zip_up("work/ed.7z", USUAL, right, NULL);
    write_text("work/notes.txt", "x");
    write_text("work/.flo/top_p.c", right);
    assert_run(0, "mkdir work/empty && " GRADE "--from=work");

    assert_student("ann", "graded", 10);
    assert_has(reason_for("ann", "Makefile"), "not an exercise");
    assert_has(reason_for("ann", ".git"), "hidden");
    assert_has(reason_for("ann", "lessons/05-top-p/top_p.c"), "course material");
    assert_student("李 明", "graded", 10);
    assert_student("cy", "graded", 10);
    assert_has(reason_for("cy", "cy.zip/inner.tar.gz/repo/old/top_p.c"), "usual place");
    assert_student("di", "graded", 10);
    assert_student("ed", "graded", 10);
    assert_student("Bo.ZIP", "missing", 0);
    assert_student("empty", "missing", 0);
    assert_has(output, "notes.txt: Not graded");
    assert_has(output, ".flo: Not graded");
    assert_run(0, "cmp work/ann/" USUAL " out/files/ann/05-top-p/top_p.c &&\n"
                  "cmp lessons/05-top-p/top_p.c out/stubs/05-top-p/top_p.c");
}
END_TEST

START_TEST(canvas_marks_late_work_and_takes_the_latest_upload)
{
    zip_up("inner.zip", USUAL, right, NULL);
    zip_up("work/submissions.zip", "doejane_LATE_12_34_top_p-1.c", right,
           "doejane_LATE_12_9_top_p.c", mistaken, "__MACOSX/._doejane_LATE_12_34_top_p-1.c", "x",
           "müllerjo_13_40_work-2.zip", "<inner.zip", "roebob_14_text.html", "x",
           "evil_15_41_12_99_top_p.c", stub, "evil_15_42_x_12_assignsubmission_file_top_p.c", stub,
           NULL);
    assert_run(0, GRADE "--from=work/submissions.zip");
    assert_student("doejane_12", "graded", 10);
    ck_assert(json_flag(json_object_get(result_of("doejane_12"), "student"), "late"));
    assert_student("müllerjo_13", "graded", 10);
    assert_student("roebob_14", "missing", 0);
    assert_student("evil_15", "missing", 0);
    assert_file_has("out/grades.csv", "doejane_12,doejane,12,,10,10,graded,late,10,,10,0,0,,\n");
    assert_file_has("out/grades.csv", "roebob_14,roebob,14,,0,10,missing,,0,05-top-p,0,0,0,,\n");
    assert_file_has("out/feedback/doejane_12.html", "a later upload has this exercise");
}
END_TEST

START_TEST(dated_archives_are_not_canvas)
{
    zip_up("work/ann_2027_01_15.zip", "top_p.c", right, NULL);
    zip_up("work/bo_2027_01_15.zip", "top_p.c", right, NULL);
    assert_run(0, "\"$BIN/class\" list --from=work");
    ck_assert_str_eq(output, "ann_2027_01_15\nbo_2027_01_15\n");
}
END_TEST

START_TEST(moodle_comes_in_folders_or_flat)
{
    zip_up("work/m.zip", "Иван Петров_101_assignsubmission_file/top_p.c", right,
           "Иван Петров_101_assignsubmission_onlinetext/onlinetext.html", "x",
           "Иван Петров_102_assignsubmission_file_/top_p.c", stub,
           "Zoe\xcc\x88_103_assignsubmission_file_top_p.c", right,
           ". Singh_104_assignsubmission_file/top_p.c", right, NULL);
    write_text("sheet.csv",
               "Identifier,Full name,Status,Grade,Maximum Grade\n"
               "Participant 101,Иван Петров,Submitted for grading - 2 hours late - ,,10\n"
               "Participant 103,Zoë,Submitted for grading -  - ,,10\n");
    assert_run(0, "LC_ALL=C " GRADE "--from=work/m.zip --sheet=sheet.csv");
    assert_has(output, ", 1 late");
    assert_file_has("out/grades.csv", "101,,10,10,graded,late,");
    assert_has(output, "4 of 4 students");
    assert_student("Иван Петров_101", "graded", 10);
    assert_student("Иван Петров_102", "graded", 0);
    assert_student("Zoë_103", "graded", 10);
}
END_TEST

START_TEST(gradescope_names_come_from_its_list)
{
    const char *names =
        "---\nsubmission_7:\n  :submitters: &1\n  - :name: Ann Lee\n    :sid: '007'\n"
        "    :email: ann@example.edu\n  - :name: !binary |-\n      Wm/Dqw==\n"
        "    :sid:\n    :email: zoe@example.edu\n"
        "  :created_at: 2027-01-16 07:59:30.861687000 Z\n  :history:\n  - :submitters: *1\n"
        "    :results: {tests: [{name: x}]}\n";
    zip_up("work/g.zip", "assignment_1_export/", "", "assignment_1_export/submission_metadata.yml",
           names, "assignment_1_export/submission_7/top_p.c", right,
           "assignment_1_export/submission_8/top_p.c", stub, NULL);
    assert_run(0, GRADE "--from=work/g.zip");
    assert_file_has("out/grades.csv", "Ann Lee_007,Ann Lee,007,ann@example.edu,10,");
    assert_file_has("out/grades.csv", "Zoë,Zoë,,zoe@example.edu,10,");
    assert_student("submission_8", "graded", 0);
    assert_run(0, GRADE "--from=work/g.zip --due='2027-01-15 23:58 -08:00'");
    assert_has(output, ", 2 late");
    assert_run(0, GRADE "--from=work/g.zip --due='2027-01-15 23:59 -08:00'");
    assert_lacks(output, " late");
    assert_run(2, GRADE "--from=work/g.zip --due='2027-01-15 23:59'");

    write_text("work/export/submission_7/top_p.c", right);
    write_text("work/export/submission_metadata.yml", "a: b\n- c: [\n");
    assert_run(2, GRADE "--from=work/export");
    assert_has(output, "submission_metadata.yml:2:");
}
END_TEST

START_TEST(rivals_are_settled_by_rule_or_reported)
{
    write_text("work/differ/a/top_p.c", right);
    write_text("work/differ/b/top_p.c", mistaken);
    write_text("work/same/a/top_p.c", right);
    write_text("work/same/b/top_p.c", right);
    zip_up("work/twice.zip", USUAL, mistaken, USUAL, right, NULL);
    write_text("work/misnamed/top_p.c.txt", right);
    write_text("work/wrong-copy/" USUAL, stub);
    write_text("work/wrong-copy/lessons/05-top-p/top_p.c", right);
    write_text("work/older-stub/" USUAL, "int x = ____;");
    write_text("work/older-stub/lessons/05-top-p/top_p.c", right);
    write_text("work/whole-course/" USUAL, stub);
    write_text("work/whole-course/lessons/05-top-p/top_p.c", stub);
    assert_run(
        0,
        "cp -R solutions lessons \"$TOP/lib\" \"$TOP/docs\" \"$TOP/README.md\" work/whole-course");
    assert_run(0, GRADE "--from=work");
    assert_student("differ", "review", 0);
    assert_has(output, "Both a/top_p.c and b/top_p.c");
    assert_student("same", "graded", 10);
    assert_student("twice", "review", 0);
    assert_student("misnamed", "graded", 10);
    assert_student("wrong-copy", "review", 0);
    assert_student("older-stub", "review", 0);
    assert_student("whole-course", "graded", 0);
}
END_TEST

START_TEST(links_and_paths_reach_nothing)
{
    g_autofree char *solution = g_strdup_printf(">%s/solutions/05-top-p/top_p.c", scratch);
    zip_up("work/in-zip.zip", "top_p.c", solution, "../../escaped/top_p.c", right, NULL);
    assert_run(0,
               "mkdir work/linked && ln -s '%s' work/linked/top_p.c && mkfifo work/linked/x.zip\n"
               "ln -s ../solutions work/alias\n" GRADE "--from=work",
               solution + 1);
    assert_has(output, "alias: Not graded: a link");
    assert_student("in-zip", "review", 0);
    assert_has(reason_for("in-zip", "in-zip.zip/top_p.c"), "a link");
    assert_has(reason_for("in-zip", "in-zip.zip/../../escaped/top_p.c"), "leads out");
    assert_has(reason_for("linked", "top_p.c"), "a link");

    zip_up("work/all.zip", "ann/top_p.c", stub, "bo/top_p.c", stub, "bo/../ann/" USUAL, right,
           "../cy/top_p.c", right, NULL);
    assert_run(0, GRADE "--from=work/all.zip && test ! -e escaped && test ! -e cy");
    assert_has(output, "../cy/top_p.c: Not graded");
    assert_student("ann", "graded", 0);
}
END_TEST

START_TEST(a_bad_archive_stops_nobody_else)
{
    write_text("work/good/top_p.c", right);
    write_text("work/fake.zip", "not a zip");
    zip_up("whole.zip", "top_p.c", right, NULL);
    zip_up("3.zip", "whole.zip", "<whole.zip", NULL);
    zip_up("2.zip", "3.zip", "<3.zip", NULL);
    zip_up("work/deep.zip", "2.zip", "<2.zip", NULL);
    assert_run(0, "head -c 2000000 /dev/zero | tr '\\0' ' ' > spaces");
    zip_up("work/large.zip", "top_p.c", "<spaces", NULL);
    assert_run(0, "head -c 200 whole.zip > work/cut.zip\n"
                  "{ head -c 90 whole.zip; printf XXXX; tail -c +95 whole.zip; } > work/bent.zip\n"
                  "truncate -s 9G zeros && tar -cf - zeros | head -c 9999 | gzip > work/bomb.tgz\n"
                  "rm zeros; " GRADE "--from=work");
    assert_student("good", "graded", 10);
    assert_student("fake", "review", 0);
    assert_has(reason_for("cut", "cut.zip"), "damaged");
    assert_has(reason_for("bent", "bent.zip/top_p.c"), "unreadable");
    assert_has(reason_for("bomb", "bomb.tgz"), "too many bytes");
    assert_has(reason_for("deep", "deep.zip/2.zip/3.zip/whole.zip"), "inside 3 others");
    assert_has(json_text(lesson_of("large"), "message"), "larger than the limit");

    assert_run(2, GRADE "--from=work/cut.zip");
    assert_has(output, "work/cut.zip is damaged");
}
END_TEST

START_TEST(names_stay_text)
{
    g_autofree char *printing = right_but("puts(\"</pre><script>\"); p /= 2;");
    zip_up("work/all.tar", "=1+1/top_p.c", right, "<b>&\"x\"\033[2J/top_p.c", printing,
           "Ann/top_p.c", right, "ann/top_p.c", stub, "caf\xe9/top_p.c", right, NULL);
    assert_run(0, GRADE "--from=work/all.tar");
    assert_has(output, "5 of 5 students");
    assert_student("Ann", "graded", 10);
    assert_student("ann~2", "graded", 0);
    assert_file_has("out/grades.csv", "'=1+1,'=1+1,");
    assert_file_has("out/index.html", "&lt;b&gt;&amp;&quot;x&quot;\\x1b[2J");
    assert_run(0, "grep -q '&lt;script&gt;' out/feedback/_b_*.html");
    assert_run(1, "grep -r '<script' out/feedback out/index.html");
}
END_TEST

START_TEST(a_zip_from_windows_is_read_in_its_code_page)
{
    zip_up("plain.zip", "JosX/top_p.c", right, NULL);
    assert_run(0, "LC_ALL=C sed 's/JosX/Jos\x82/g' plain.zip > old.zip\n"
                  "\"$BIN/class\" list --from=old.zip");
    assert_has(output, "CODEPAGE=");
    assert_run(0, "\"$BIN/class\" list --from=old.zip --codepage=CP850");
    ck_assert_str_eq(output, "José\n");
}
END_TEST

START_TEST(any_name_gives_a_safe_key_that_stays)
{
    const char *const pieces[] = {".", "..", "/", "\\", " ", "-", "a", "明", "~", "\n", ":", "𝄞"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, round % 2 ? 4 : 200); i > 0; i--)
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *key = student_key(name->str);
        g_autofree char *again = student_key(key);
        ck_assert(*key && *key != '.' && !strpbrk(key, "/\\\n") && strlen(key) <= 120);
        ck_assert(g_utf8_validate(key, -1, NULL));
        ck_assert_str_eq(again, key);
    }
}
END_TEST

START_TEST(a_class_of_one_is_not_taken_for_a_wrapper)
{
    write_text("work/all/ann/" USUAL, right);
    assert_run(0, "\"$BIN/class\" list --from=work");
    ck_assert_str_eq(output, "ann\n");
    zip_up("flat.zip", "bo/top_p.c", right, "bo/main.c", "x", "bo/tests/t.c", "x", ".DS_Store", "x",
           NULL);
    assert_run(0, "\"$BIN/class\" list --from=flat.zip");
    ck_assert_str_eq(output, "bo\n");
    assert_run(2, GRADE "--from=work/all/ann");
    assert_has(output, "one person's work");
    assert_run(2, "mkdir work/none && " GRADE "--from=work/none");
    assert_has(output, "Found no submission");
}
END_TEST

START_TEST(no_zero_is_final_beside_what_may_be_work)
{
    g_autofree char *rich = g_strconcat("{\\rtf1 ", right, "}", NULL);
    g_autofree char *including = g_strconcat("#include \"util.h\"\n", right, NULL);
    write_text("work/rtf/top_p.c", rich);
    zip_up("word.zip", "word/document.xml", right, NULL);
    zip_up("work/word.zip", "top_p.c", "<word.zip", NULL);
    zip_up("work/built.zip", USUAL, stub, "build/submission.zip", "<word.zip", NULL);
    write_text("work/build-folder/" USUAL, stub);
    write_text("work/build-folder/build/top_p.c", right);
    zip_up("work/header.zip", "top_p.c", including, "util.h", "", NULL);
    zip_up("work/swap.zip", "top_p.c", stub, ".top_p.c.swp", "x", NULL);
    zip_up("work/pdf.zip", "softmax.c", "<solutions/01-softmax/softmax.c", "lesson5.pdf", "x",
           NULL);
    zip_up("work/patch.zip", "softmax.c", "<solutions/01-softmax/softmax.c", "work.patch", "+x",
           NULL);
    zip_up("work/idle.zip", USUAL, stub, "build/obj/x.c", "", "notes.txt", "Sorry", NULL);
    zip_up("work/broken.zip", "top_p.c", "#include \"top_p.h\"\nint x = ;", "top_p.h", "", NULL);
    zip_up("work/done.zip", "softmax.c", "<solutions/01-softmax/softmax.c", "top_p.c", right,
           "report.pdf", "x", NULL);
    for (int again = 0; again < 2; again++) {
        assert_run(0, GRADE "--lesson=01,05 --from=work > /dev/null &&\n"
                            "grep ,review, out/grades.csv | cut -d, -f1 | xargs");
        ck_assert_str_eq(output, "build-folder built header patch pdf rtf swap word\n");
    }
}
END_TEST

START_TEST(work_beside_the_exercises_of_a_handout_is_found)
{
    write_text("top_p.c", right);
    assert_run(0, "\"$BIN/grader\" grade --lesson=05");
    assert_lacks(output, "../top_p.c");
    assert_run(0, "rm -r solutions && \"$BIN/grader\" grade --lesson=05 --strict");
    assert_has(output, "../top_p.c was graded as 05-top-p");
    assert_run(0, "mkdir mine && mv top_p.c mine && \"$BIN/grader\" grade --lesson=05 --strict");
    assert_has(output, "../mine/top_p.c was graded");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: downloads");
    TCase *tests = add_class_case(suite, "downloads");
    tcase_add_test(tests, folders_repositories_and_archives_are_students);
    tcase_add_test(tests, canvas_marks_late_work_and_takes_the_latest_upload);
    tcase_add_test(tests, dated_archives_are_not_canvas);
    tcase_add_test(tests, moodle_comes_in_folders_or_flat);
    tcase_add_test(tests, gradescope_names_come_from_its_list);
    tcase_add_test(tests, rivals_are_settled_by_rule_or_reported);
    tcase_add_test(tests, links_and_paths_reach_nothing);
    tcase_add_test(tests, a_bad_archive_stops_nobody_else);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, a_zip_from_windows_is_read_in_its_code_page);
    tcase_add_test(tests, any_name_gives_a_safe_key_that_stays);
    tcase_add_test(tests, a_class_of_one_is_not_taken_for_a_wrapper);
    tcase_add_test(tests, no_zero_is_final_beside_what_may_be_work);
    tcase_add_test(tests, work_beside_the_exercises_of_a_handout_is_found);
    return suite;
}
