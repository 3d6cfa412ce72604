#include "author/typos.h"

#include "author/readme.h"
#include "core/base/files.h"
#include "core/base/text.h"

/* A comment that is nearly the mark of a blank or of an explanation. It would leave the answer in
 * the stub. */
static const char near_solution_mark[] =
    "(?x) (?! /\\*(?:<<?|>>?)\\*/ ) (?:"
    "  /\\* [*\\s]* [<>] [<>*\\s]* \\*/"     /* only brackets, with spaces or stars */
    "| /\\* [<>]"                            /* a bracket, and then other text */
    "| // [/\\h]* (?: << | >> | [<>]\\h*$ )" /* the wrong kind of comment */
    "| (?: /\\*\\*+ | //+ ) !"
    "| (?: /\\*[*\\s]+ | //[/\\h]+ ) ! [\\sA-Z] )"; /* but not a negation, such as !keep[i] */

/* A comment in a README, as the space that it opens with, its first word and the rest. */
static const char comment[] = "(?s)<!--(\\s*)(=|/|[[:alpha:]]*)(.*?)-->";

static char *solution_advice(G_GNUC_UNUSED const GMatchInfo *match)
{
    return g_strdup("this is nearly a mark, and would leave the answer in the stub. The marks are "
                    "exactly /*<*/ /*>*/ /*<<*/ /*>>*/ and /*!");
}

#define NOTHING "^\\s*$"

/* An ordinary comment may open with one of these words, so the rest must look like the mark's. */
static char *readme_advice(const GMatchInfo *match)
{
    static const struct {
        const char *word, *rest, *mark;
    } marks[] = {
        {"=", "^\\s*[\\w.:-]+\\s*$", "<!--=NAME-->"},
        {"/", NOTHING, "<!--/-->"},
        {"own", NOTHING, "<!--own-->"},
        {"number", " \\| |^\\s+\\S*[\\d.]\\S*\\w\\s*$|^\\s+\\d\\s*$", "<!--number"},
        {"choice", " \\| ", "<!--choice"},
        {"explorer", "^ [\\w-]+( \\S+=\\S+)*\\s*$", "<!--explorer"},
    };
    g_autofree char *space = g_match_info_fetch(match, 1);
    g_autofree char *word = g_match_info_fetch(match, 2);
    g_autofree char *rest = g_match_info_fetch(match, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        bool same = strcmp(word, marks[i].word) == 0;
        /* <!--own --> is not found either, and <!--/ --> closes nothing. */
        bool spaced = *space || (*rest && strcmp(marks[i].rest, NOTHING) == 0);
        bool misspelt =
            !same && !*space && strlen(marks[i].word) > 1 && words_are_near(word, marks[i].word);
        if (((same && spaced) || misspelt) &&
            g_regex_match_simple(marks[i].rest, rest, G_REGEX_RAW, 0))
            return g_strdup_printf("this comment would be ignored; did you mean %s?",
                                   marks[i].mark);
    }
    return NULL;
}

/* Report each match of a pattern in a file for which there is advice. */
static void check_text(const char *path, const char *pattern, char *(*advise)(const GMatchInfo *),
                       GString *problems)
{
    g_autofree char *text = file_read(path, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text ? text : "", 0, &match); text && g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        g_autofree char *advice = advise(match);
        if (!advice)
            continue;
        g_autofree char *line =
            g_strdup_printf("\n%s:%d: %s", path, readme_line(text, text + start), advice);
        if (!g_str_has_suffix(problems->str, line))
            g_string_append(problems, line);
    }
}

/* A misspelt file that a lesson must have is missed anyway, so only the optional ones are compared
 * loosely. A header, an object or an editor's backup of the same name is no slip. */
static void check_name(const struct lesson *lesson, const char *path, GString *problems)
{
    static const struct {
        const char *top, *name;
        bool optional;
    } known[] = {
        {"lessons", "lesson.json", false},   {"lessons", "cases.json", false},
        {"lessons", "tree.c", true},         {"lessons", "harness.c", true},
        {"lessons", "lab.c", true},          {"lessons", "generate.json", true},
        {"solutions", "hidden.json", false}, {"solutions", "mistakes.json", false},
        {"solutions", "figures.c", true},    {"solutions", "equivalent.json", true},
        {"solutions", "right", true},        {"solutions", "quiz.json", true},
    };
    const char *name = strrchr(path, '/') + 1;
    if (strcmp(name, lesson->file) == 0 ||
        g_regex_match_simple("\\.[hod]$|~$", name, G_REGEX_RAW, 0))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_autofree char *meant = lesson_path(lesson, known[i].top, known[i].name);
        if (strcmp(path, meant) != 0 && (known[i].optional ? words_are_near(name, known[i].name)
                                                           : strcmp(name, known[i].name) == 0))
            g_string_append_printf(problems, "\n%s would be ignored; did you mean %s?", path,
                                   meant);
    }
}

bool typos_check(const struct lesson *lesson, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autofree char *readme = lesson_path(lesson, "lessons", "README.md");
    check_text(lesson->solution, near_solution_mark, solution_advice, problems);
    check_text(readme, comment, readme_advice, problems);
    g_autoptr(GPtrArray) paths = files_matching("lessons/%s/*", lesson->id);
    g_ptr_array_extend_and_steal(paths, files_matching("solutions/%s/*", lesson->id));
    FOR_EACH (const char, path, paths)
        check_name(lesson, path, problems);
    return problems->len == 0 || fail_with(error, "%s", problems->str + 1);
}
