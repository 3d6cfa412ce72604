#include "core/edit/outline.h"

#include "core/edit/tokens.h"

#define BLANK "____"

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

char *outline_code(const char *text)
{
    GString *code = g_string_sized_new(strlen(text));
    bool gap = false;
    for (const char *at = text; *at;) {
        const char *next = at + 1;
        bool skipped = g_ascii_isspace(*at);
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            next = skip_comment(at);
            skipped = true;
        } else if (*at == '"' || *at == '\'') {
            next = skip_quoted(at);
        }
        if (!skipped && gap && code->len && is_in_word(code->str[code->len - 1]) && is_in_word(*at))
            g_string_append_c(code, ' ');
        if (!skipped)
            g_string_append_len(code, at, next - at);
        gap = skipped;
        at = next;
    }
    return g_string_free(code, FALSE);
}

/* The place after the bracket that closes the one at start, or the end of the code. */
static const char *past_brackets(const char *start, char closing)
{
    size_t depth = 0;
    const char *at = start;
    do {
        depth += *at == *start;
        depth -= *at++ == closing;
    } while (depth > 0 && *at);
    return at;
}

const char *outline_function(const char *code, const char *name, size_t *length)
{
    for (const char *at = code; (at = strstr(at, name));) {
        const char *start = at;
        at += strlen(name);
        if ((start > code && is_in_word(start[-1])) || *at != '(')
            continue;
        at = past_brackets(at, ')');
        if (*at != '{')
            continue;
        if (length)
            *length = (size_t)(past_brackets(at, '}') - start);
        return start;
    }
    return NULL;
}

bool outline_same_function(const char *a, const char *b, const char *name)
{
    size_t a_length = 0;
    size_t b_length = 0;
    const char *in_a = outline_function(a, name, &a_length);
    const char *in_b = outline_function(b, name, &b_length);
    return in_a && in_b && a_length == b_length && memcmp(in_a, in_b, a_length) == 0;
}

static bool is_static(const char *code, const char *definition)
{
    const char *start = definition;
    while (start > code && !strchr(";}", start[-1]))
        start--;
    return g_strstr_len(start, definition - start, "static ") != NULL;
}

guint outline_defined(const char *code, const struct lesson *lesson, bool count_static)
{
    guint count = 0;
    FOR_EACH (const struct function, function, lesson->functions) {
        const char *definition = outline_function(code, function->name, NULL);
        count += definition && (count_static || !is_static(code, definition));
    }
    return count;
}

guint outline_blanks(const char *code, size_t length)
{
    guint count = 0;
    for (const char *at = code; (at = strstr(at, BLANK)) && at < code + length;) {
        at += strspn(at, "_");
        count++;
    }
    return count;
}

/* Whether a definition's body is one that bare_stub writes. */
static bool is_bare(const char *definition, size_t length)
{
    g_autofree char *copy = g_strndup(definition, length);
    return g_regex_match_simple("^[^{]*\\{(return ____;|____;(return\\([\\w *]+\\)\\{0\\};)?)\\}$",
                                copy, G_REGEX_RAW, 0);
}

bool outline_is_untouched(const char *code, const char *stub_code, const struct lesson *lesson)
{
    if (!*code || strcmp(code, stub_code) == 0)
        return true;
    if (!strstr(code, BLANK) || strlen(code) > strlen(stub_code) * 5 / 4)
        return false;
    FOR_EACH (const struct function, function, lesson->functions) {
        size_t length = 0;
        const char *own = outline_function(code, function->name, &length);
        if (!own || outline_same_function(code, stub_code, function->name) || is_bare(own, length))
            continue;
        size_t stub_length = 0;
        const char *given = outline_function(stub_code, function->name, &stub_length);
        guint expected = given ? outline_blanks(given, stub_length) : 0;
        if (outline_blanks(own, length) < MAX(expected, 1))
            return false;
    }
    return true;
}
