/* Grading a class from start to end: resuming, regrading, merging and appeals. */
#include "class/tests/work.h"

#include "class/assess.h"
#include "class/summary.h"

#include <stdio.h>

#define CLASS "\"$BIN/class\" "

static void write_class(void)
{
    g_autofree char *crashing = right_but("keep[n] = true;");
    write_text("work/ann/top_p.c", right);
    write_text("work/bo/top_p.c", mistaken);
    write_text("work/cy/top_p.c", mistaken);
    write_text("work/di/top_p.c", crashing);
    write_text("work/ed/top_p.c", "int x = ;\n");
}

START_TEST(the_pages_tell_what_went_wrong)
{
    write_class();
    assert_run(0, GRADE "--from=work");
    assert_has(output, "2  05-top-p: " MISTAKE);
    assert_file_has("out/index.html", "<b>2</b> 40%</p><div><h3>Drops the crossing token");
    assert_file_has("out/index.html", "Other failures");
    assert_file_has("out/feedback/bo.html", "You drop the token");
    assert_file_has("out/feedback/bo.html", "data:image/svg+xml;base64,");
    assert_file_has("out/feedback/di.html", "crashed at top_p.c:5");
    assert_file_has("out/feedback/di.html", "<span class=\"suspect\" id=\"05-top-p-line-5\">");
    assert_file_has("out/feedback/bo.html", "top_p_mask, step by step");
    assert_file_has("out/feedback/ed.html", "does not compile");
    ck_assert_uint_eq(strlen(json_text(lesson_of("ann"), "sha256")), 64);
    ck_assert(*json_text(lesson_of("ann"), "cases_version") &&
              *json_text(lesson_of("ann"), "compiler"));
}
END_TEST

START_TEST(only_the_instructor_sees_a_hidden_case)
{
    /* Right on every visible case, whose p is listed here, and on no other. */
    g_autoptr(GString) code = g_string_new("if (1");
    g_autofree char *table = read_text("data/tables/05-top-p.json");
    for (const char *at = table; (at = strstr(at, "\"p\": \"")); at++)
        g_string_append_printf(code, " && p != %.17g",
                               g_ascii_strtod(at + strlen("\"p\": \""), NULL));
    g_string_append(code, ") { printf(\"%s%s %g\", \"sec\", \"ret\", p); p = 2; }");
    g_autofree char *fitted = right_but(code->str);
    write_text("work/Ann Lee_7_assignsubmission_file/top_p.c", fitted);
    write_text("work/Bo_8_assignsubmission_file/top_p.c", right);
    assert_run(0, GRADE "--from=work");
    assert_file_has("out/feedback/Ann Lee_7.html", "passes every visible case");
    assert_run(1, "grep -r 'secret' out");

    assert_run(0, CLASS "replay --out=out --student='ann lee'");
    assert_has(output, "FAIL top_p_mask");
    assert_has(output, "expected");
    assert_has(output, "| secret");
    assert_run(0, CLASS "replay --out=out --student=Bo_8 --lesson=05");
    assert_has(output, "05-top-p: passed");
    assert_run(2, CLASS "replay --out=out --student=nobody");
    assert_has(output, "No student has");
    assert_run(2, "echo >> out/files/'Ann Lee_7'/05-top-p/top_p.c; " CLASS
                  "replay --out=out --student=7");
    assert_has(output, "no longer the file");
}
END_TEST

START_TEST(a_killed_run_resumes_to_the_same_results)
{
    for (int i = 0; i < 20; i++) {
        g_autofree char *path = g_strdup_printf("work/s%02d/top_p.c", i);
        g_autofree char *text = g_strdup_printf("%s/* %d */\n", i % 3 ? right : mistaken, i);
        write_text(path, text);
    }
    assert_run(0, CLASS "grade --lesson=05 --from=work --out=whole && rm -r build/cache/verdicts");
    assert_run(0, "mkfifo progress\n" GRADE "--from=work 2> progress &\n"
                  "{ grep -q 'Graded 4 of' && kill -9 $!; wait $!; } < progress; test $? = 137");
    assert_run(0, "test ! -e out/grades.csv && " GRADE "--from=work && diff -r whole out");

    /* A rerun makes no verdict or diagnosis but for the file that changed. */
    assert_run(0,
               "touch mark && echo >> work/s03/top_p.c && " GRADE "--from=work > /dev/null 2>&1\n"
               "find build/cache/verdicts -type f -newer mark | wc -l");
    ck_assert_str_eq(output, "2\n");
}
END_TEST

START_TEST(a_regrade_lists_the_scores_that_moved)
{
    write_class();
    assert_run(0, GRADE "--from=work");
    assert_lacks(output, "moved");
    write_text("work/ed/top_p.c", right);
    write_text("work/flo/top_p.c", right);
    assert_run(0, "rm -r work/ann out/results/ann.json && " GRADE "--from=work");
    assert_has(output, "ed, 05-top-p: 0 to 10 (the file changed)");
    assert_has(output, "flo, 05-top-p: none to 10 (newly graded)");
    assert_has(output, "ann, 05-top-p: 10 to none (their result was deleted");
    assert_lacks(output, "bo, ");
    assert_run(1, "ls out/results out/feedback out/files | grep ann");

    edit_text("lessons/course.ini", "\n[points]\n", "\n[points]\n05 = 20\n");
    assert_run(0, GRADE "--from=work");
    assert_file_has("out/moved.csv", "1,ed,05-top-p,0,10,the file changed\n");
    assert_file_has("out/moved.csv", "2,ed,05-top-p,10,20,\"the points");
}
END_TEST

START_TEST(a_partial_download_drops_nobody)
{
    write_class();
    write_text("work/flo/top_p.pdf", "%PDF");
    write_text("late/bo/top_p.c", right);
    assert_run(0, GRADE "--from=work && cp out/results/cy.json . && echo 7 >> out/grades.csv\n"
                        "echo mine > out/feedback/ann.txt && " GRADE "--from=late");
    assert_has(output, "5 of 6 students");
    assert_has(output, "5 not in FROM");
    assert_student("bo", "graded", 10);
    assert_student("flo", "review", 0);
    assert_run(0, "cmp cy.json out/results/cy.json && test -f out/feedback/ann.txt &&"
                  "grep -x 7 out/grades.csv.1.bak");

    write_text("late/ann/notes.txt", "x");
    assert_run(0, GRADE "--from=late");
    assert_has(output, "ann: FROM has no file for 05-top-p");
    assert_student("ann", "graded", 10);

    /* They follow a change to the course, and a file that has gone is nobody's zero. */
    edit_text("lessons/course.ini", "\n[points]\n", "\n[points]\n05 = 20\n");
    assert_run(2, "rm -r out/files/cy && " GRADE "--from=late");
    assert_student("ann", "graded", 20);
    assert_student("cy", "error", 0);
    assert_run(1, "test -e out/grades.csv.2.bak");
}
END_TEST

START_TEST(results_graded_apart_merge_to_the_same_class)
{
    write_class();
    assert_run(0, GRADE "--from=work\n"
                        "for one in work/*; do " CLASS
                        "one --lesson=05 --from=$one --out=parts/$one; done\n" CLASS
                        "merge --from=parts --out=merged && diff -r out merged");
    assert_run(0, CLASS "list --from=work | xargs -P 2 -I {} " CLASS
                        "one --lesson=05 --from=work --student={} --out=shared &&\n" CLASS
                        "merge --from=shared --out=shared && diff -r out shared");

    write_text("parts/junk.json", "{\"format\": 2}");
    assert_run(0,
               "\"$BIN/grader\" grade --lesson=05 --from=work/ann --json=parts/flo.json\n" CLASS
               "merge --from=parts --out=parts/all && " CLASS "merge --from=parts --out=parts/all");
    assert_has(output, "format 2 is from a later version");
    assert_file_has("parts/all/grades.csv", "flo,flo,,,10,10,graded");
    assert_run(2, "sed s/title/tilte/ parts/flo.json > parts/gus.json\n" CLASS
                  "merge --from=parts --out=parts/all");
    assert_has(output, "gus.json: 05-top-p: unknown key");
    ck_assert_int_eq(remove("parts/gus.json"), 0);
    assert_run(2, CLASS
               "one --lesson=05 --from=work/bo/top_p.c --name=ann --out=parts/other &&\n" CLASS
               "merge --from=parts --out=parts/all");
    assert_has(output, "different results for ann");
    assert_run(2, CLASS "merge --from=out --out=merged --lesson=04");
    assert_has(output, "other lessons");
    assert_run(2, CLASS "one --lesson=05 --from=work/bo/top_p.c --out=out");
    assert_has(output, "NAME=");
}
END_TEST

START_TEST(an_assignment_names_the_lessons_and_the_column)
{
    write_text("lessons/course.ini", "[assignment cut]\nlessons = 05\ncolumn = The cut\n");
    write_text("work/doejane_1_1_top_p.c", right);
    write_text("work/roebob_2_2_top_p.c", stub);
    write_text("sheet.csv",
               "Student,ID,Section,Other (8),The cut (9)\n    Points Possible,,,5,50.00\n"
               "\"Doe, Jane\",1,A,3,\n\"Roe, Bob\",2,A,4,\nAbsent,3,A,5,\n");
    assert_run(0, CLASS "grade --from=work --out=out --assignment=Cut --sheet=sheet.csv");
    assert_has(output, "scaled from 10 points to its 50");
    assert_has(output, "Absent: In the sheet as 3, with no submission");
    assert_file_has("out/gradebook.csv", "\"Doe, Jane\",1,A,50\n\"Roe, Bob\",2,A,0\n");

    assert_run(2, CLASS "grade --from=work --out=out --assignment=cut --sheet=out/gradebook.csv");
    assert_has(output, "would be replaced");
    assert_run(2, CLASS "grade --from=work --out=new --sheet=sheet.csv --column='The cut'");
    assert_has(output, "what the sheet's grade is for");
    assert_run(2, GRADE "--from=work");
    assert_has(output, "with ASSIGNMENT=cut");
    assert_run(2, CLASS "grade --from=work --out=out --assignment=cuts");
    assert_has(output, "cut: 05");

    write_text("other.csv", "Student,ID,The cut (9)\nStranger,7,\n");
    assert_run(2, CLASS "grade --from=work --out=new --assignment=cut --sheet=other.csv");
    assert_has(output, "Is this their sheet?");
    write_text("untouched/roebob_2_2_top_p.c", stub);
    assert_run(2, CLASS "grade --from=untouched --out=zeros --assignment=cut --sheet=sheet.csv");
    assert_run(1, "test -e new/gradebook.csv || test -e zeros/gradebook.csv");

    /* A fault of the grader is nobody's zero. */
    assert_run(2, "rm -r out/feedback/roebob_2.html && mkdir out/feedback/roebob_2.html\n" CLASS
                  "grade --from=work --out=out --assignment=cut --sheet=sheet.csv");
    assert_run(0, "grep -q Doe out/gradebook.csv && ! grep Roe out/gradebook.csv");
    assert_file_has("out/grades.csv", "\"Roe, Bob\",2,,,10,error");
}
END_TEST

START_TEST(a_job_that_dies_leaves_no_score)
{
    write_text("work/ann/top_p.c", right);
    assert_run(0, GRADE "--from=work");
    g_autofree char *program = g_build_filename(g_getenv("BIN"), "class", NULL);
    g_autoptr(Grader) grader = grader_open(program, NULL);
    class_settings.out = "out";
    g_autoptr(Run) again = run_open(grader, "work", NULL, "05", NULL);
    g_autorecord struct student_result *earlier =
        student_result_read("out/results/ann.json", NULL, NULL);
    g_ptr_array_add(again->rows, student_fail(again, &earlier->student, "Stopped."));
    ck_assert(freopen("report", "w", stdout));
    ck_assert_int_eq(run_finish(again, false), EXIT_FAULT);
    ck_assert(json_is_null(json_object_get(result_of("ann"), "score")));
    assert_file_has("out/grades.csv", "ann,ann,,,,10,error,,,,,,0,,\n");
    assert_file_has("out/feedback/ann.html", "not your mistake");
    assert_file_has("out/moved.csv", "1,ann,05-top-p,10,,the grader failed");
}
END_TEST

static const char *const damage[] = {"s/\"state\"/\"stage\"/", "s/\"upload\": 0/\"upload\": \"0\"/",
                                     "s/\"passed\",/\"fine\",/", "9,$d"};

START_TEST(an_unreadable_result_is_no_zero_and_drops_nobody)
{
    write_text("work/ann/top_p.c", "int x = ;\n");
    write_text("late/bo/top_p.c", right);
    assert_run(0, GRADE "--from=work");
    write_text("out/files/ann/05-top-p/top_p.c", right);
    g_setenv("DAMAGE", damage[_i], TRUE);
    assert_run(2, GRADE "--from=work && mv out/results/ann.json good &&\n"
                        "sed \"$DAMAGE\" good | tee bad > out/results/ann.json && " GRADE
                        "--from=work");
    assert_has(output, "Repair that file");
    assert_file_has("out/grades.csv", "ann,ann,,,,10,error");
    assert_run(2, GRADE "--from=late");
    assert_has(output, "ann.json could not be graded again");
    assert_run(2, CLASS "merge --from=out --out=merged");
    assert_has(output, "results/ann.json:");
    assert_run(0, "cmp bad out/results/ann.json && mv good out/results/ann.json && " GRADE
                  "--from=work");
    assert_student("ann", "graded", 10);
}
END_TEST

START_TEST(nothing_of_the_instructors_is_replaced)
{
    write_class();
    write_text("out/files/thesis.tex", "years of work");
    assert_run(2, GRADE "--from=work");
    assert_has(output, "did not write");
    assert_run(2, CLASS "grade --from=work --out=work/.");
    assert_has(output, "same folder");
    assert_run(2, CLASS "grade --from=work");
    assert_has(output, "OUT=dir");
    assert_run(0,
               "for run in 1 2; do " CLASS "grade --lesson=05 --from=work --out=work/graded; done");
    assert_lacks(output, "of 6");
    assert_run(0, CLASS "grade --lesson=05 --from=work --out=work/again");
    assert_has(output, "5 of 5");
    assert_run(2, CLASS "grade --lesson=04 --from=work --out=work/again");
    assert_has(output, "graded with LESSON=05");
    assert_run(2, CLASS "grade --lesson=05 --from=work --out=work/ann");
    assert_has(output, "would not be graded");
    assert_run(2, CLASS "grade --lesson=05 --from=work --out=data");
    assert_has(output, "part of the course");
    write_text("students/.handout.json", "{}");
    assert_run(2, CLASS "grade --lesson=05 --from=work --out=students/grades");
    assert_has(output, "is a handout");
}
END_TEST

START_TEST(nobody_is_graded_without_confinement)
{
    write_class();
    /* The checkout may lie where an ordinary user cannot reach it. */
    assert_run(0,
               "mkdir -p programs/bin && cp \"$BIN/class\" \"$BIN/toolchain.txt\" programs/bin &&"
               "chmod -R a+rX .");
    assert_run(2, "BIN=programs/bin; \"$LAUNCH\" --no-landlock --user " GRADE "--from=work");
    assert_has(output, "cannot be confined");
    assert_run(0, "test ! -e out");
}
END_TEST

START_TEST(a_rerun_keeps_only_what_nobody_has_touched)
{
    write_class();
    assert_run(0, GRADE
               "--from=work && cp -R out first && touch mark\n"
               "sed 's/\"score\": 0/\"score\": 9/' first/results/ed.json > out/results/ed.json\n"
               "echo >> out/feedback/bo.html && " GRADE "--from=work && diff -r first out");
    assert_run(0, "find out/feedback out/results -type f -newer mark | sort | xargs");
    ck_assert_str_eq(
        output,
        "out/feedback/bo.html out/feedback/ed.html out/results/bo.json out/results/ed.json\n");
}
END_TEST

START_TEST(the_grades_are_whole_before_the_diagnosis_begins)
{
    write_class();
    assert_run(0, "mkdir programs && cp -R \"$BIN\" \"$BIN/../plugins\" programs");
    write_text("programs/bin/diagnose", "#!/bin/sh\nkill -9 $(cat run.pid)\n");
    assert_run(137, "chmod +x programs/bin/diagnose; export BIN=programs/bin\n"
                    "sh -c 'echo $$ > run.pid; exec " GRADE "--from=work'; exit $?");
    assert_has(output, "The grades are ready");
    assert_file_has("out/feedback/bo.html", "You drop the token");
    assert_run(
        1, "cp out/grades.csv first.csv && test -s out/index.html && grep -r suspect_lines out");

    assert_run(0, "cp \"$BIN/diagnose\" programs/bin && BIN=programs/bin && " GRADE "--from=work");
    assert_lacks(output, "moved");
    assert_run(0, "cmp first.csv out/grades.csv && grep suspect_lines out/results/di.json");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class: runs");
    TCase *tests = add_class_case(suite, "runs");
    tcase_add_test(tests, the_pages_tell_what_went_wrong);
    tcase_add_test(tests, only_the_instructor_sees_a_hidden_case);
    tcase_add_test(tests, a_killed_run_resumes_to_the_same_results);
    tcase_add_test(tests, a_regrade_lists_the_scores_that_moved);
    tcase_add_test(tests, a_partial_download_drops_nobody);
    tcase_add_test(tests, results_graded_apart_merge_to_the_same_class);
    tcase_add_test(tests, an_assignment_names_the_lessons_and_the_column);
    tcase_add_test(tests, a_job_that_dies_leaves_no_score);
    tcase_add_loop_test(tests, an_unreadable_result_is_no_zero_and_drops_nobody, 0,
                        G_N_ELEMENTS(damage));
    tcase_add_test(tests, nothing_of_the_instructors_is_replaced);
    tcase_add_test(tests, nobody_is_graded_without_confinement);
    tcase_add_test(tests, the_grades_are_whole_before_the_diagnosis_begins);
    tcase_add_test(tests, a_rerun_keeps_only_what_nobody_has_touched);
    return suite;
}
