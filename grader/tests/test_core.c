/* The course file, values and replies, with seeded properties beside the examples. */
#include "tests/support.h"

#include "core/base/text.h"
#include "core/course/course.h"
#include "core/run/reply.h"

static const char *const same_settings[] = {
    "[course]\npoints =\u00a07.5 # each\n[assignment one]\nlessons = 01 02\n",
    "\xef\xbb\xbf[course]\r\npoints=7.5\r\n\r\n[assignment one]\r\nlessons=1-2\r\n",
    ("# Autumn\n[ Course ]\n\tTitle = A\n\tPOINTS: 7,5 ; each\n[Assignment One]\n  Lessons = "
     "\"softmax, temperature\""),
};

START_TEST(the_course_file_reads_alike_however_it_is_typed)
{
    write_text(COURSE_FILE, same_settings[_i]);
    g_autoptr(Course) course = course_open(NULL);
    ck_assert(course && course->assignments->len == 1);
    ck_assert_double_eq(course_lesson(course, "05-top-p")->points, 7.5);
    const struct assignment *assignment = course->assignments->pdata[0];
    ck_assert_str_eq(assignment->name, "one");
    g_autoptr(GPtrArray) lessons = course_select(course, assignment->lessons, NULL);
    ck_assert_uint_eq(lessons->len, 2);
}
END_TEST

static const char *const bad_settings[][2] = {
    {"", "holds no settings"},
    {"[course]\npoints = ten", "course.ini:2: points must be a number"},
    {"[course]\npoints = 1,000", "ambiguous"},
    {"[course]\npionts = 3", "no setting \"pionts\""},
    {"[course]\npoints = 3\npoints = 4", "course.ini:3: \"points\" is set twice"},
    {"My course\n[course]", "course.ini:1: expected [section]"},
    {"[points]\n77 = 3", "no lesson \"77\""},
    {"[assignment a]\ncolumn = A", "lists no lessons"},
    {"[assignment a]\nopens = May", "has no \"opens\""},
    {"[assignment a]\nlate_percent = 200", "from 0 to 100"},
};

START_TEST(a_bad_setting_is_named_with_its_line)
{
    write_text(COURSE_FILE, bad_settings[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert(!course_open(&error));
    assert_has(error->message, bad_settings[_i][1]);
}
END_TEST

START_TEST(a_lesson_can_have_points_of_its_own)
{
    write_text(COURSE_FILE, "[points]\n05 = 0\n[course]\npoints = 3\nvisible_percent = 25%");
    g_autoptr(Course) course = course_open(NULL);
    ck_assert_double_eq(course_lesson(course, "05-top-p")->points, 0);
    ck_assert_double_eq(course_lesson(course, "04-top-k")->points, 3);
    ck_assert_double_eq(course->visible_percent, 25);
}
END_TEST

static void fill_at_random(GRand *random, unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)g_rand_int_range(random, 0, 256);
}

START_TEST(any_value_comes_back_from_its_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        enum type type = (enum type)(round % TYPE_CHAR);
        unsigned char bytes[16];
        fill_at_random(random, bytes, sizeof bytes);
        g_autoptr(GBytes) value = g_bytes_new(bytes, sizeof bytes);
        g_autofree char *text = value_to_text(value, type, 0);
        g_autoptr(GBytes) back = value_from_text(text, type);
        ck_assert_msg(g_bytes_equal(value, back) || strstr(text, "nan"), "%s", text);
    }
}
END_TEST

START_TEST(any_bytes_become_harmless_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        unsigned char bytes[24];
        fill_at_random(random, bytes, sizeof bytes);
        g_autofree char *safe = text_safe_bytes((const char *)bytes, sizeof bytes);
        ck_assert(g_utf8_validate(safe, -1, NULL));
        for (const char *at = safe; *at; at = g_utf8_next_char(at))
            ck_assert(!g_unichar_iscntrl(g_utf8_get_char(at)) || *at == '\n' || *at == '\t');
    }
    g_autofree char *spelt = text_safe_bytes("a\0\xe2\x80\xa8\xef\xbf\xbf\xc3\xa9", 10);
    ck_assert_str_eq(spelt, "a\\x00\\xe2\\x80\\xa8\\xef\\xbf\\xbf\xc3\xa9");
}
END_TEST

START_TEST(a_reply_is_whole_only_with_all_its_bytes)
{
    struct header header = {.kind = MESSAGE_RESULT, .parts = 2, .sizes = {3, 8}};
    unsigned char bytes[sizeof header + 11] = {0};
    memcpy(bytes, &header, sizeof header);
    struct reply reply;
    for (size_t size = 0; size < sizeof bytes; size++)
        ck_assert_int_eq(reply_parse(bytes, size, &reply), REPLY_PARTIAL);
    ck_assert_int_eq(reply_parse(bytes, sizeof bytes, &reply), REPLY_WHOLE);
    header.sizes[1] = UINT64_MAX - 2;
    memcpy(bytes, &header, sizeof header);
    ck_assert_int_eq(reply_parse(bytes, sizeof bytes, &reply), REPLY_BAD);
}
END_TEST

static const struct {
    const char *expected, *got;
    bool agree;
} comparisons[] = {
    {"0.5", "0.5000009", true},  {"0.5", "0.500002", false}, {"-inf", "-inf", true},
    {"-inf", "-1e308", false},   {"0", "nan", false},        {"0", "unset", false},
    {"-921", "-921.0005", true},
};

START_TEST(doubles_agree_within_the_tolerance)
{
    g_autoptr(Course) course = course_open(NULL);
    struct call call = {.function = course_function(course, "entropy_bits", NULL)};
    size_t returned = call.function->count - 1;
    g_auto(Outcome) expected = {.ending = ENDING_RETURNED};
    g_auto(Outcome) got = {.ending = ENDING_RETURNED};
    expected.out[returned] = value_from_text(comparisons[_i].expected, TYPE_DOUBLE);
    got.out[returned] = value_from_text(comparisons[_i].got, TYPE_DOUBLE);
    ck_assert_int_eq(outcomes_agree(&call, &expected, &got), comparisons[_i].agree);
}
END_TEST

#define MAKE "env -u MAKEFLAGS -u MAKELEVEL make -C \"$TOP\" -n grade"

START_TEST(settings_count_only_on_the_command_line)
{
    assert_run(0, "FROM=elsewhere NAME=laptop STRICT=1 " MAKE " | tail -n 2");
    assert_lacks(output, "--");
    assert_run(0, MAKE " FROM=\"it's \\$here\" STRICT=0 | grep 'grader grade'");
    assert_has(output, "--from='it'\\''s $here'");
    assert_lacks(output, "--strict");
}
END_TEST

START_TEST(missing_packages_are_named_with_the_command)
{
    write_text("setup/packages.txt", "g cmd:sh a a a\ng cmd:no-such-tool wanted wanted wanted\n");
    assert_run(2,
               "cp \"$TOP/grader/setup/packages.sh\" setup && "
               "$(test -x \"$LAUNCH\" && echo eval '\"$LAUNCH\"' --user) sh setup/packages.sh g");
    assert_has(output, "not installed: wanted\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    TCase *tests = add_course_case(suite, "core");
    tcase_add_loop_test(tests, a_bad_setting_is_named_with_its_line, 0, G_N_ELEMENTS(bad_settings));
    tcase_add_loop_test(tests, the_course_file_reads_alike_however_it_is_typed, 0,
                        G_N_ELEMENTS(same_settings));
    tcase_add_test(tests, a_lesson_can_have_points_of_its_own);
    tcase_add_test(tests, any_value_comes_back_from_its_text);
    tcase_add_test(tests, any_bytes_become_harmless_text);
    tcase_add_test(tests, a_reply_is_whole_only_with_all_its_bytes);
    tcase_add_loop_test(tests, doubles_agree_within_the_tolerance, 0, G_N_ELEMENTS(comparisons));
    tcase_add_test(tests, settings_count_only_on_the_command_line);
    tcase_add_test(tests, missing_packages_are_named_with_the_command);
    return suite;
}
