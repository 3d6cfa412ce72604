/* make mutants: change each solution in one small way at a time, and see that the tests notice. */
#include "author/author.h"

#include "base/files.h"
#include "base/pool.h"
#include "base/text.h"

#include <stdio.h>

/* A pattern for a piece of code, and what it becomes. Operators have a space on each side. */
static const char *const mutations[][2] = {
    {" \\+ ", " - "},
    {" - ", " + "},
    {" \\* ", " / "},
    {" / ", " * "},
    {" % ", " / "},
    {" < ", " <= "},
    {" < ", " > "},
    {" <= ", " < "},
    {" > ", " >= "},
    {" > ", " < "},
    {" >= ", " > "},
    {" == ", " != "},
    {" != ", " == "},
    {" && ", " || "},
    {" \\|\\| ", " && "},
    {" \\+= ", " = "},
    {" \\+= ", " -= "},
    {" -= ", " += "},
    {" \\*= ", " /= "},
    {" /= ", " *= "},
    {"\\+\\+", "--"},
    {"!(?!=)", ""},
    {"(?<=[ (])-(?=\\w)", ""},
    {"\\btrue\\b", "false"},
    {"\\bfalse\\b", "true"},
    {"\\bfmax\\b", "fmin"},
    {"\\bfmin\\b", "fmax"},
    {"(?<![\\w.])0(\\.0)?(?![\\w.])", "1"},
    {"(?<![\\w.])1(\\.0)?(?![\\w.])", "0"},
    {"(?<![\\w.])[1-9]\\d*(\\.\\d+)?(?![\\w.])", "(\\0 + 1)"},
    /* A whole statement that declares nothing. */
    {"^ +\\K(?!return\\b)(break|continue|[*(]*\\w+(?! +\\**\\w)[^\\w\\n][^\\n;]*);(?= *$)", ";"},
};

struct mutator {
    struct grader *grader;
    const struct lesson *lesson;
    json_t *mutants; /* each with its "line", what that "becomes", and the whole "source" */
};

/* The source with all but the code inside functions turned to spaces. */
static char *code_only(const char *source)
{
    char *code = g_strdup(source);
    g_autoptr(GRegex) prose =
        g_regex_new("(?s)/\\*.*?\\*/|\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])*'|"
                    "^[^ \\n][^\\n]*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(prose, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = start; i < end; i++)
            code[i] = source[i] == '\n' ? '\n' : ' ';
    }
    return code;
}

static char *line_around(const char *text, int position)
{
    while (position > 0 && text[position - 1] != '\n')
        position--;
    g_autofree char *line = text_line(text + position, 1);
    return text_replace(line, " */\\*.*", "");
}

static json_t *make_mutants(const char *source)
{
    json_t *mutants = json_array();
    g_autofree char *code = code_only(source);
    for (size_t i = 0; i < G_N_ELEMENTS(mutations); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(mutations[i][0], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int start, end;
            g_match_info_fetch_pos(match, 0, &start, &end);
            g_autofree char *piece = g_match_info_expand_references(match, mutations[i][1], NULL);
            g_autofree char *mutant =
                g_strdup_printf("%.*s%s%s", start, source, piece, source + end);
            g_autofree char *line = line_around(source, start);
            g_autofree char *becomes = line_around(mutant, start);
            json_array_append_new(mutants, json_pack("{ss ss ss}", "line", line, "becomes", becomes,
                                                     "source", mutant));
        }
    }
    return mutants;
}

static json_t *grade_mutant(size_t index, void *data)
{
    const struct mutator *mutator = data;
    const char *source = json_text(json_array_get(mutator->mutants, index), "source");
    g_autoptr(GBytes) file = g_bytes_new(source, strlen(source));
    return grade_file(mutator->grader, mutator->lesson, file);
}

/* The entry of equivalent.json that excuses a mutant, or NULL. */
static json_t *find_excuse(const json_t *excuses, const json_t *mutant)
{
    for (size_t i = 0; i < json_array_size(excuses); i++) {
        json_t *excuse = json_array_get(excuses, i);
        if (json_text_is(excuse, "line", json_text(mutant, "line")) &&
            json_text_is(excuse, "becomes", json_text(mutant, "becomes")) &&
            *json_text(excuse, "reason"))
            return excuse;
    }
    return NULL;
}

static void print_entry(const char *problem, const json_t *mutant)
{
    json_auto_t *entry =
        json_pack("{ss ss ss}", "line", json_text(mutant, "line"), "becomes",
                  json_text(mutant, "becomes"), "reason", json_text(mutant, "reason"));
    g_autofree char *text = json_dumps(entry, 0);
    printf("  %s: %s\n", problem, text);
}

/* Returns how many mutants or excuses need attention. */
static size_t report(const struct mutator *mutator, const json_t *results, const json_t *excuses)
{
    size_t failed = 0, equivalent = 0, invalid = 0, problems = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *mutant = json_array_get(mutator->mutants, i);
        bool passed = json_text_is(result, "status", "passed");
        json_t *excuse = passed ? find_excuse(excuses, mutant) : NULL;
        if (json_text_is(result, "status", "failed")) {
            failed++;
        } else if (json_text_is(result, "status", "compile_error")) {
            invalid++;
        } else if (excuse) {
            json_object_set_new(excuse, "used", json_true());
            equivalent++;
        } else {
            print_entry(passed ? "passes" : "could not be graded", mutant);
            problems++;
        }
    }
    for (size_t i = 0; i < json_array_size(excuses); i++) {
        if (!json_flag(json_array_get(excuses, i), "used")) {
            print_entry("listed as equivalent, but no such mutant passes",
                        json_array_get(excuses, i));
            problems++;
        }
    }
    printf("%s %s: %zu mutants fail, %zu are equivalent, %zu do not compile\n",
           problems ? "FAIL " : "ok   ", mutator->lesson->id, failed, equivalent, invalid);
    return problems;
}

json_t *mutants_read_equivalent(const struct lesson *lesson, GError **error)
{
    static const struct json_key keys[] = {
        {"line", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"becomes", KEY_STRING | KEY_NEEDED, 0, 0},
        {"reason", KEY_TEXT | KEY_NEEDED, 0, 0},
        {0},
    };
    g_autofree char *path = lesson_path(lesson, "solutions", "equivalent.json");
    json_auto_t *list = g_file_test(path, G_FILE_TEST_EXISTS)
                            ? json_read_list(path, "equivalent", error)
                            : json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_check(json_array_get(list, i), keys, error)) {
            g_prefix_error(error, "%s: entry %zu: ", path, i + 1);
            return NULL;
        }
    }
    return json_incref(list);
}

static bool mutate_lesson(struct grader *grader, const struct lesson *lesson, size_t *problems,
                          GError **error)
{
    json_auto_t *file = mutants_read_equivalent(lesson, error);
    g_autofree char *solution = file ? file_read(lesson->solution, error) : NULL;
    if (!solution || !grader_visible(grader, lesson, error) ||
        !grader_hidden(grader, lesson, error))
        return false;
    g_autofree char *source = source_plain(solution);
    g_autoptr(GBytes) unchanged = g_bytes_new(source, strlen(source));
    json_auto_t *control = grade_file(grader, lesson, unchanged);
    if (!json_text_is(control, "status", "passed"))
        return fail_with(error, "%s must pass before it is mutated", lesson->solution);

    json_auto_t *mutants = make_mutants(source);
    struct mutator mutator = {grader, lesson, mutants};
    json_auto_t *results = pool_collect(json_array_size(mutants), grade_mutant, &mutator);
    *problems += report(&mutator, results, file);
    return true;
}

int command_mutants(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    if (!lessons || !sandbox_prepare(grader->sandbox, &error))
        return fault(error);
    size_t problems = 0;
    for (guint i = 0; i < lessons->len; i++)
        if (!mutate_lesson(grader, lessons->pdata[i], &problems, &error))
            return fault(error);
    if (problems)
        puts(
            "For a mutant that passes, add a case. If it cannot differ from the solution, list it\n"
            "with the reason in the lesson's equivalent.json: {\"format\": 1, \"equivalent\": "
            "[...]}");
    return problems ? EXIT_WRONG_WORK : EXIT_FINE;
}
