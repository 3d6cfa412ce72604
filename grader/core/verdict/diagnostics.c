/* What the compiler said, cut down to one cause and one piece of advice. */
#include "core/verdict/explain.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/outline.h"

enum {
    SHOWN_WARNINGS = 3
};

/* The declaration of a function in the lesson's header; NULL if it has none. */
static char *prototype(const struct lesson *lesson, const char *name)
{
    g_autofree char *path = lesson_path(lesson, "lessons", lesson->header);
    g_autofree char *header = file_read(path, NULL);
    g_autofree char *pattern = g_strdup_printf("^(\\w[^;(\\n]*\\b%s\\([^;]*\\));", name);
    return header ? text_match(header, pattern) : NULL;
}

/* Advice on the first character of a line's code that only a word processor would write. */
static char *advise_on_characters(const char *code)
{
    static const struct {
        const char *pasted, *what, *typed;
    } pairs[] = {
        {"\u201c\u201d\u201e", "a curly quote", "\""},
        {"\u2018\u2019", "a curly quote", "'"},
        {"\u2212\u2013\u2014", "a long dash", "-"},
        {"\u00d7\u00b7", "a times sign", "*"},
        {"\u00f7", "a division sign", "/"},
        {"\u2264", "a maths sign", "<="},
        {"\u2265", "a maths sign", ">="},
        {"\u221e", "a maths sign", "INFINITY"},
        {"\u00a0\u200b\u202f\ufeff", "an invisible character", "a plain space"},
    };
    g_autofree char *bare = text_replace(code, "/\\*.*?\\*/|//.*|\"[^\"]*\"", "");
    for (const char *at = bare; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            if (g_utf8_strchr(pairs[i].pasted, -1, c))
                return g_strdup_printf("This line holds %s (U+%04X), probably pasted from a page "
                                       "or a document. Retype it as %s",
                                       pairs[i].what, (unsigned)c, pairs[i].typed);
    }
    return NULL;
}

static bool is_helper(const struct lesson *lesson, const char *name)
{
    FOR_EACH (const struct function, function, name ? lesson->functions : NULL)
        if (function_has_helper(function, name))
            return true;
    return false;
}

/* Whether underscores stand alone but are not four, cling to the name that the error is about, or
 * are a whole blank with an answer typed beside it. */
static bool has_part_of_blank(const char *line, const char *error)
{
    g_autofree char *code = outline_code(line);
    g_autofree char *alone = text_match(code, "\\b(_{2,3}|_{5,})\\b");
    g_autofree char *clinging = text_match(error, "'(_+|__+[a-z0-9]+|\\w*[a-z0-9]__+)'");
    g_autofree char *beside =
        text_match(code, "(\\b____ ?[\\w(]|\\b(?!(?:return|else)\\b)\\w+ ____\\b|\\]____)");
    return alone || (clinging && strstr(code, clinging)) || beside ||
           (strstr(error, "expected ';'") && strstr(code, ")____"));
}

/* Errors whose own words mean little to a beginner, as gcc and clang put them. */
static char *advise_on_jargon(const char *error, const char *code)
{
    static const struct {
        const char *error, *code, *words;
    } plain[] = {
        {"subscripted value", "][",
         "An array that holds its rows one after another takes one index, and not two. Work that "
         "index out from the row, the length of a row and the place in the row."},
        {"subscripted value", "", "What stands before the [ is a single value, and not an array."},
        {"array subscript is not an integer", "",
         "An index must be a whole number, such as a size_t. A double cannot be one."},
        {"called object", "",
         "C takes a value before a ( for a function to call. To multiply, write the *."},
        {"lvalue required|not assignable", "",
         "Only a variable or an element can be given a value. To compare, use ==."},
        {"read-only|const-qualified", "",
         "That is const: you may read it, but not change it. Write to an output, or to a copy."},
        {"type argument of '->'|is not a pointer|meant? to use '->'", "",
         "Use . after a struct, such as an element of an array, and -> after a pointer to one."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (g_regex_match_simple(plain[i].error, error, G_REGEX_RAW, 0) &&
            strstr(code, plain[i].code))
            return g_strdup(plain[i].words);
    return NULL;
}

static char *advise(const struct course *course, const struct lesson *lesson, const char *error,
                    const char *code)
{
    /* Finding the comments of a line takes time that grows as the square of its length. */
    g_autofree char *start = text_head(code, 1, 1000);
    char *pasted = advise_on_characters(start);
    if (pasted)
        return pasted;
    if (has_part_of_blank(start, error))
        return g_strdup("Part of a blank is left. Your answer replaces all four underscores.");
    g_autofree char *name = text_match(error, "'(\\w+)'");
    g_autofree char *declared =
        name && lesson_function(lesson, name) ? prototype(lesson, name) : NULL;
    if (declared && (strstr(error, "conflicting types") || strstr(error, "static declaration")))
        return g_strdup_printf("The grader calls this function, so its first line must stay:\n  %s",
                               declared);
    bool unknown = strstr(error, "implicit declaration") || strstr(error, "undeclared function");
    if (unknown && is_helper(lesson, name))
        return g_strdup("Here that function comes to you through a parameter. The comment above "
                        "your function shows how to call it.");
    if (unknown)
        return g_strdup(
            name && course_function(course, name, NULL)
                ? "That function belongs to another lesson. Each lesson is graded on "
                  "its own, so that one mistake costs you once: write what you need here."
                : "C does not know that function here. Check its spelling, define your "
                  "helpers above their first use, and include <stdio.h> for printf.");
    if (strstr(error, "invalid operands") && strchr(code, '^'))
        return g_strdup("In C, ^ is not a power. Use pow(x, y), or exp(x) for e to the x.");
    if (g_strcmp0(name, "e") == 0 && strstr(error, "undeclared"))
        return g_strdup("C has no constant called e. For e to the x, use exp(x).");
    if (strstr(error, "redefinition"))
        return g_strdup("That name is defined twice. Remove or rename one of the two.");
    if (g_str_has_prefix(code, "#") && strstr(code, "include"))
        return g_strdup_printf("Only this file is compiled. It can include %s and C's standard "
                               "headers.",
                               lesson->header);
    if (strstr(error, "expected") && strstr(error, "';'"))
        return g_strdup("A semicolon may be missing, here or at the end of the line before.");
    if (strstr(error, "at end of input") || strstr(error, "expected '}'"))
        return g_strdup("A closing brace is missing somewhere above.");
    return advise_on_jargon(error, code);
}

char *explain_compile_error(const struct course *course, const struct lesson *lesson,
                            const char *source, const char *diagnostics, int *line)
{
    g_autofree char *pattern =
        g_strdup_printf("^(?:\\./)?\\Q%s\\E:(\\d{1,6}:\\d+: (?:fatal )?error: .*)", lesson->file);
    g_autofree char *found = text_match(diagnostics, pattern);
    *line = found ? (int)g_ascii_strtoull(found, NULL, 10) : 0;
    if (!found) {
        if (strstr(diagnostics, "limit exceeded") || strstr(diagnostics, "memory") || !*diagnostics)
            return g_strdup(
                "The compiler ran out of the time, memory or space that it is allowed.\n"
                "Look for a huge array with an initial value, or a runaway macro.");
        return g_strchomp(text_head(diagnostics, 6, 160));
    }

    g_autofree char *error = text_replace(found, "^.*?error: | \\[-W.*\\]$", "");
    g_autofree char *raw = text_line(source, *line);
    g_autofree char *code = text_safe(raw ? raw : "");
    g_autofree char *short_error = text_head(error, 1, 200);
    g_autofree char *short_code = text_head(code, 1, 120);
    g_autofree char *advice = advise(course, lesson, error, code);
    g_autofree char *wrapped = advice && !strchr(advice, '\n') ? text_wrap(advice, 88) : NULL;
    return g_strchomp(g_strdup_printf("%s:%d: %s\n  %d | %s\n%s", lesson->file, *line, short_error,
                                      *line, short_code,
                                      wrapped  ? wrapped
                                      : advice ? advice
                                               : ""));
}

/* A warning in plain words; NULL if it is not worth showing. The compilers often advise on how to
 * silence a warning, with parentheses or braces, and a beginner who did so would keep the bug. */
static char *plain_warning(const char *message)
{
    static const struct {
        const char *pattern, *words;
    } rewordings[] = {
        {"(assignment used as truth value|result of an assignment as a condition)",
         "= stores a value, and the condition then tests that value; == compares"},
        {"(comparisons like|chained comparison)",
         "C reads a < b < c as (a < b) < c, which compares 0 or 1 with c; join two tests with &&"},
        {"(comparison in operand of '[=!]=')",
         "C makes one comparison first, and compares the 0 or 1 that it gives with the rest"},
        {"(in operand of '\\^'|\\^ has lower precedence|result of '.*\\^.*' is)",
         "^ is not a power in C: it mixes the bits of two integers"},
        {"(comparison in operand of '[&|]'|operand of '!'|[&|] has lower precedence)",
         "& and | work on bits, and come after any comparison; && and || join conditions"},
        {"(logical not is only applied)",
         "! applies to the value just after it, and not to the whole test"},
        {"(empty body)", "the ; right after the condition is the whole body, so the condition does "
                         "not cover what follows"},
        {"(ambiguous 'else'|dangling else)",
         "this else belongs to the nearest if, however it is indented"},
        {"(does not guard|misleading indentation)",
         "without braces, an if or a loop covers only one statement, however the next is indented"},
        {"(parenthes|' within ')", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++) {
        g_autofree char *found = text_match(message, rewordings[i].pattern);
        if (found)
            return g_strdup(rewordings[i].words);
    }
    return g_strdup(message);
}

char *explain_warnings(const struct lesson *lesson, const char *diagnostics, bool has_blanks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(diagnostics, "\n", -1);
    size_t count = 0;
    for (char **line = lines; *line && count <= SHOWN_WARNINGS; line++) {
        /* A blank stands where a return, a first value or a use will be. */
        bool from_blank = has_blanks && (strstr(*line, "return-type") || strstr(*line, "uninit") ||
                                         strstr(*line, "unused"));
        if (!g_str_has_prefix(*line, lesson->file) || !strstr(*line, ": warning: ") || from_blank)
            continue;
        g_autofree char *place = text_replace(*line, "(:\\d+)?: warning: .*", "");
        g_autofree char *message = text_replace(*line, "^.*?: warning: | \\[-W.*\\]$", "");
        g_autofree char *plain = plain_warning(message);
        if (plain) {
            g_string_append_printf(text, "%s: %s\n", place, plain);
            count++;
        }
    }
    return text->len ? g_strchomp(text_head(text->str, SHOWN_WARNINGS, 160)) : NULL;
}
