/* What may be typed after `make`. */
#include "tests/support.h"

/* env -i leaves out the settings of the make that runs the tests. */
#define MAKE "env -i PATH=\"$PATH\" make -C \"$TOP\" --no-print-directory "
/* This reads the makefiles, and stops before it builds anything. Stopped so under -f -, make would
 * leave its copy of the input in /tmp. */
#define TRY "echo '$(error accepted)' | " MAKE "-f Makefile -f /dev/stdin "

static const char *const refusals[][2] = {
    {"generate TEMP=0", "Did you mean TEMPERATURE?"},
    {"generate topk=3", "Did you mean TOP_K?"},
    {"generate MAX_TOKENS=3", "Did you mean TOKENS?"},
    {"grade lesson=5", "Did you mean LESSON?"},
    {"LESOSN=5", "make grade has no setting LESOSN. Did you mean LESSON?"},
    {"debug FROM=x", "make debug takes LESSON."},
    {"clean hint JSON=x", "JSON is for make grade."},
    {"test LESSON=5", "make test has no setting LESSON"},
    {"gradescope DECODING=1", "DECODING is for make handout."},
    {"install prefix=/opt", "Did you mean PREFIX?"},
    {"build/bin/nextok SEED=1", "has no setting SEED"},
    {"\"it's\"=1", "has no setting it's."},
    {"grade 05", "Did you mean make grade LESSON=05?"},
    {"grade LESSON 05", "joined to its value"},
    {"grade README.md", "There is no command \"README.md\""},
    {"lessons", "Did you mean make lesson?"},
    {"generate SERVER=x PROMPT=Once upon", "quotes if it has spaces"},
    {"grade LESSON=", "LESSON= has no value"},
    {"submit OUT=' '", "OUT= has no value"},
    {"grade STRICT=maybe", "STRICT is on or off"},
    {"grade STRICT='1 0'", "STRICT is on or off"},
    {"generate MODEL=m", "MODEL has no effect without SERVER"},
    {"generate SERVER=x DATA=story", "Give DATA or SERVER, not both"},
    {"class COLUMN=c", "COLUMN has no effect without SHEET"},
    {"class-one STUDENT=a NAME=b", "Give NAME or STUDENT, not both"},
    {"site ASSIGNMENT=basics LESSON=1", "Give ASSIGNMENT or LESSON, not both"},
    {"VARIANT=sanitise", "coverage, sanitize, strict"},
};

START_TEST(what_would_be_ignored_is_refused)
{
    assert_run(2, TRY "%s", refusals[_i][0]);
    assert_has(output, refusals[_i][1]);
    assert_lacks(output, "accepted");
}
END_TEST

static const char *const accepted[] = {
    "",
    "LESSON=5",
    "clean grade LESSON=5",
    "help CC=clang CFLAGS= CPPFLAGS=-I. LDFLAGS=-s PREFIX=/p DESTDIR= VERBOSE=1 VARIANT=",
    "build/bin/nextok VARIANT=sanitize PKG_CONFIG_PATH=/p",
    "class CODEPAGE=CP850",
    "generate SERVER=x PROMPT='$(error a), #b'",
};

START_TEST(what_has_an_effect_is_accepted)
{
    assert_run(2, TRY "%s", accepted[_i]);
    assert_has(output, "*** accepted");
}
END_TEST

START_TEST(a_switch_that_is_off_is_off)
{
    assert_run(0, MAKE "-n handout OUT=x DECODING=off | grep -A 1 'handout handout'");
    assert_has(output, "--out='x'");
    assert_lacks(output, "--decoding");
    assert_run(0, MAKE "-n handout OUT=x DECODING=Yes | grep -A 1 'handout handout'");
    assert_has(output, "--decoding");
}
END_TEST

START_TEST(a_setting_in_the_environment_is_pointed_out)
{
    assert_run(2, "echo '$(error accepted)' | env -i LESSON=5 make -C \"$TOP\" -f Makefile "
                  "-f /dev/stdin hint");
    assert_has(output, "make hint LESSON=...");
    assert_has(output, "*** accepted");
}
END_TEST

START_TEST(other_peoples_targets_and_sub_makes_keep_their_settings)
{
    write_text("own.mk", "mine:\n\t@echo $(COLOUR) && $(MAKE) -n clean\ninclude Makefile\n");
    g_autofree char *early = g_build_filename(g_get_tmp_dir(), "nextok-XXXXXX", NULL);
    ck_assert_ptr_nonnull(
        g_mkdtemp(early)); /* make cannot list a makefile whose path has a space */
    assert_run(0, "cp own.mk %s && " MAKE "-f %s/own.mk mine COLOUR=red", early, early);
    files_remove(early);
    assert_has(output, "red\n");
    assert_has(output, "rm -rf build");
}
END_TEST

START_TEST(a_right_command_starts_no_process_to_be_checked)
{
    /* Counting the cores, which make 4.4 does this early, is no part of the check. */
    write_text("logging-shell",
               "#!/bin/sh\ncase $2 in getconf*) ;; *) echo 'a process ran' >&2 ;; esac\n");
    const char *command = "chmod +x logging-shell && PATH=\"$PWD:$PATH\" && " TRY
                          "SHELL=logging-shell grade STRICT=1 CC=cc";
    assert_run(2, "%s LESSON=5", command);
    assert_lacks(output, "a process ran");
    assert_run(2, "%s lesson=5", command);
    assert_has(output, "a process ran");
}
END_TEST

START_TEST(another_compiler_or_other_flags_build_again)
{
    g_autofree char *build = g_dir_make_tmp("nextok-XXXXXX", NULL);
    const char *const flags[] = {"-O0", "-O0", "-O0 -DA='#$$'", "-O0 -DA='#$$'"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *quoted = g_shell_quote(flags[i]);
        assert_run(0, MAKE "VERBOSE=1 B=%s %s/obj/lib/support/rank.o CFLAGS=%s", build, build,
                   quoted);
        ck_assert_int_eq(strstr(output, "-c lib/support/rank.c") != NULL, i % 2 == 0);
    }
    files_remove(build);
}
END_TEST

/* ---- The table is held against the makefiles and the manual. ---- */

static void write_table(void)
{
    assert_run(0, "echo 'build/table: ; @$(foreach v,$(filter takes.%%,$(.VARIABLES)),"
                  "echo $(v:takes.%%=%%) $($v);)' | " MAKE "-f Makefile -f - build/table > table");
}

START_TEST(the_table_lists_every_target_and_no_other)
{
    write_table();
    assert_run(0, MAKE
               "-npq .DEFAULT 2>&1 | sed -n 's/^.PHONY: //p' | tr ' ' '\\n' | sort -u > phony\n"
               "cut -d ' ' -f 1 table | sort > listed && comm -13 phony listed");
    ck_assert_str_eq(output, "");
    assert_run(0, MAKE "help | awk '$1 == \"make\" { print $2 }' | sort | comm -23 - listed");
    ck_assert_str_eq(output, "");
}
END_TEST

START_TEST(the_table_lists_every_setting_that_a_makefile_reads)
{
    assert_run(0, "cd \"$TOP\" && find grader lib -name '*.mk' | xargs grep -ohE "
                  "'call (setting|(option|switch),[^,]*),[A-Z_]+' | sed 's/.*,//' | sort -u");
    g_auto(GStrv) names = g_strsplit(g_strstrip(output), "\n", -1);
    ck_assert_uint_gt(g_strv_length(names), 30);
    write_table();
    for (char **name = names; *name; name++)
        ck_assert_msg(run("grep -qw %s table \"$TOP/grader/setup/settings.mk\"", *name) == 0,
                      "settings.mk lacks %s", *name);
}
END_TEST

/* The targets that pass their settings to a program. The others' recipes start makes or servers. */
START_TEST(each_listed_setting_reaches_its_program)
{
    write_table();
    assert_run(
        0,
        "grep -vE '^(test|bench|lint|coverage-|recordings|peers|fuzz|lesson|model|llama)' table |\n"
        "while read -r target names; do\n"
        "    [ -n \"$names\" ] || continue\n"
        "    set --; for name in $names; do set -- \"$@\" $name=1; done\n"
        "    " MAKE "-n MAKELEVEL=1 'packages=' $target \"$@\" > commands\n"
        "    for name in $names; do\n"
        "        grep -qiE -e \"--(set=)?$(echo $name | sed 's/_/[-_]/g')( |=|$)\" commands ||\n"
        "            echo \"make $target drops $name\"\n"
        "    done\n"
        "done");
    ck_assert_str_eq(output, "");
}
END_TEST

START_TEST(every_command_in_the_manual_and_in_help_is_accepted)
{
    assert_run(0, "{ " MAKE "help | awk '{ for (i = 3; i <= NF; i++) if ($i ~ /=/) "
                  "print $1, $2, $i }'\n"
                  "  cd \"$TOP\" && cat README.md docs/*.md lessons/*/README.md; } | tr -d '[]' |\n"
                  "grep -oE \"make [a-z-]+( +[A-Z_]+=('[^']*'|[^ \\`]+))+\" |\n"
                  "sed -E \"s/=('[^']*'|[^ ]+)/=1/g; s/ VARIANT=1//; s/^make //\" | sort -u");
    g_auto(GStrv) commands = g_strsplit(g_strstrip(output), "\n", -1);
    ck_assert_uint_gt(g_strv_length(commands), 25);
    for (char **command = commands; *command; command++) {
        run(TRY "%s", *command);
        ck_assert_msg(strstr(output, "*** accepted"), "make %s:\n%s", *command, output);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("make's settings");
    TCase *tests = add_course_case(suite, "settings");
    tcase_add_loop_test(tests, what_would_be_ignored_is_refused, 0, G_N_ELEMENTS(refusals));
    tcase_add_loop_test(tests, what_has_an_effect_is_accepted, 0, G_N_ELEMENTS(accepted));
    tcase_add_test(tests, a_switch_that_is_off_is_off);
    tcase_add_test(tests, a_setting_in_the_environment_is_pointed_out);
    tcase_add_test(tests, other_peoples_targets_and_sub_makes_keep_their_settings);
    tcase_add_test(tests, a_right_command_starts_no_process_to_be_checked);
    tcase_add_test(tests, another_compiler_or_other_flags_build_again);
    tcase_add_test(tests, the_table_lists_every_target_and_no_other);
    tcase_add_test(tests, the_table_lists_every_setting_that_a_makefile_reads);
    tcase_add_test(tests, each_listed_setting_reaches_its_program);
    tcase_add_test(tests, every_command_in_the_manual_and_in_help_is_accepted);
    return suite;
}
