#include "core/edit/solution.h"

#include "core/edit/tokens.h"

enum mark_kind {
    MARK_EXPRESSION,
    MARK_EXPRESSION_END,
    MARK_BLOCK,
    MARK_BLOCK_END,
    MARK_EXPLANATION
};
static const char *const mark_texts[] = {"/*<*/", "/*>*/", "/*<<*/", "/*>>*/", "/*!"};

struct mark {
    enum mark_kind kind;
    const char *start, *end;      /* of the whole comment */
    const char *line, *next_line; /* NULL unless the comment has its lines to itself */
};

static struct mark read_mark(const char *source, const char *start, enum mark_kind kind)
{
    const char *close = strstr(start + 2, "*/");
    const char *end = close ? close + 2 : start + strlen(start);
    const char *line = start, *line_end = end + strspn(end, " ");
    while (line > source && line[-1] == ' ')
        line--;
    bool alone = (line == source || line[-1] == '\n') && *line_end == '\n';
    return (struct mark){kind, start, end, alone ? line : NULL, alone ? line_end + 1 : NULL};
}

/* Marks are comments, so they lie between the tokens. What looks like one in a string is none. */
static GArray *find_marks(const char *source)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
    g_autoptr(GArray) tokens = tokens_read(source);
    const struct token *token = tokens_first(tokens);
    for (guint i = 1; i < tokens->len; i++, token++)
        for (const char *at = source + token[-1].end; at < source + token->start; at++)
            for (enum mark_kind kind = 0; kind < G_N_ELEMENTS(mark_texts); kind++)
                if (g_str_has_prefix(at, mark_texts[kind])) {
                    struct mark mark = read_mark(source, at, kind);
                    g_array_append_val(marks, mark);
                    at = mark.end - 1;
                    break;
                }
    return marks;
}

/* An expression that took several lines becomes short, so it joins what stands before it. */
static void append_blank(GString *stub, enum mark_kind kind)
{
    g_autofree char *before = g_strchomp(g_strdup(stub->str));
    const char *gap = stub->str + strlen(before);
    if (g_str_has_prefix(gap, "\n ") && strrchr(gap, '\n') == gap &&
        (g_str_has_suffix(before, "=") || g_str_has_suffix(before, "return")))
        g_string_append_c(g_string_assign(stub, before), ' ');
    else if (g_str_has_suffix(stub->str, "( ") || g_str_has_suffix(stub->str, "[ "))
        g_string_assign(stub, before);
    g_string_append(stub, kind == MARK_BLOCK ? "____;" : "____");
}

char *source_stub(const struct lesson *lesson, const char *solution, GError **error)
{
    g_autoptr(GArray) marks = find_marks(solution);
    g_autoptr(GString) stub = g_string_new(NULL);
    const char *rest = solution;
    const struct mark *open = NULL; /* the mark that still lacks its partner */
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        if (!open && mark->kind == MARK_EXPLANATION && mark->line) {
            g_string_append_len(stub, rest, mark->line - rest);
            rest = mark->next_line;
        } else if (!open) {
            open = mark;
        } else if ((open->kind == MARK_EXPRESSION && mark->kind == MARK_EXPRESSION_END) ||
                   (open->kind == MARK_BLOCK && mark->kind == MARK_BLOCK_END)) {
            append_blank(g_string_append_len(stub, rest, open->start - rest), open->kind);
            rest = mark->end;
            open = NULL;
        }
    }
    if (open || !strstr(g_string_append(stub, rest)->str, "____")) {
        (void)fail_with(error, "%s: %s%s", lesson->solution,
                        open ? mark_texts[open->kind] : "no blank is marked",
                        open ? " has no partner, or does not start its line" : "");
        return NULL;
    }
    return g_strdup_printf("/* Write your answers in %s. */\n%s", lesson->exercise, stub->str);
}

char *source_plain(const char *solution)
{
    g_autoptr(GArray) marks = find_marks(solution);
    GString *plain = g_string_new(NULL);
    const char *rest = solution;
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        const char *from = mark->line, *to = mark->next_line;
        if (mark->kind == MARK_EXPRESSION || mark->kind == MARK_EXPRESSION_END) {
            /* The space on the inner side goes too. */
            bool opens = mark->kind == MARK_EXPRESSION;
            from = mark->start - (!opens && mark->start > rest && mark->start[-1] == ' ');
            to = mark->end + (opens && *mark->end == ' ');
        }
        if (from) {
            g_string_append_len(plain, rest, from - rest);
            rest = to;
        }
    }
    return g_string_free(g_string_append(plain, rest), FALSE);
}

/* The first place from `at` on that has the wanted text, taking any white space for any other. */
static const char *find_text(const char *at, const char *wanted, const char **end)
{
    static const char space[] = " \t\n\v\f\r";
    for (; *at; at++) {
        const char *left = wanted;
        for (*end = at;
             *left && (g_ascii_isspace(*left) ? g_ascii_isspace(**end) : *left == **end);) {
            left += MAX(strspn(left, space), 1);
            *end += MAX(strspn(*end, space), 1);
        }
        if (!*left)
            return at;
    }
    return NULL;
}

static bool apply_edit(GString *source, const json_t *edit, GError **error)
{
    const char *from = json_string_value(json_array_get(edit, 0));
    const char *to = json_string_value(json_array_get(edit, 1));
    if (!from || !to || !*from || json_array_size(edit) != 2)
        return fail_with(error, "an edit is a pair of strings: some text, and what replaces it");
    g_autofree char *wanted = g_strstrip(g_strdup(from));
    const char *end = NULL, *other_end = NULL;
    const char *start = find_text(source->str, wanted, &end);
    if (!start)
        return fail_with(error, "the solution has no \"%s\"", from);
    if (find_text(end, wanted, &other_end))
        return fail_with(error, "the solution has \"%s\" more than once", from);
    gssize place = start - source->str;
    g_string_insert(g_string_erase(source, place, end - start), place, to);
    return true;
}

char *source_with_mistake(const char *solution, const struct mistake *mistake, GError **error)
{
    g_autofree char *plain = source_plain(solution);
    g_autoptr(GString) source = g_string_new(plain);
    const json_t *edits = mistake->edits;
    for (size_t i = 0; i < json_array_size(edits); i++)
        if (!apply_edit(source, json_array_get(edits, i), error))
            return NULL;
    return g_strdup(source->str);
}

char *source_function(const char *source, const char *name)
{
    g_autoptr(GArray) tokens = tokens_read(source);
    for (const struct token *token = tokens_first(tokens); token->kind != TOKEN_END; token++) {
        if (token->in_function || strcmp(token->text, name) != 0 || !token_is(token + 1, "("))
            continue;
        const struct token *body = token + 2 + token[1].partner;
        if (!token_is(body, "{"))
            continue;
        const char *line_end = g_strrstr_len(source, (gssize)token->start, "\n");
        const char *start = line_end ? line_end + 1 : source;
        const char *above = g_strrstr_len(source, start - source, "\n/*");
        start = above && strstr(above, "*/") == line_end - 2 ? above + 1 : start;
        return g_strndup(start, (size_t)(source + body[body->partner].end - start));
    }
    return NULL;
}

struct mistakes_file {
    GPtrArray *mistakes;
};

static DEFINE_SCHEMA(mistakes_file_schema, struct mistakes_file, FORMAT_MEMBER,
                     {"mistakes", RECORDS_AT(struct mistakes_file, mistakes, mistake_schema),
                      MEMBER_NEEDED});

/* What is wrong with a mistake; NULL if nothing is. */
static const char *flaw(const struct lesson *lesson, const GPtrArray *all,
                        const struct mistake *mistake)
{
    if (mistake->id[strspn(mistake->id, G_CSET_a_2_z G_CSET_DIGITS "-")] ||
        records_find(all, mistake->id) != mistake)
        return "an id is unique, in lower case and with dashes";
    if (!lesson_function(lesson, mistake->function))
        return "\"function\" must be one of this lesson's";
    return json_array_size(mistake->edits) ? NULL
                                           : "it needs \"edits\": a list of length 1 or more";
}

GPtrArray *mistakes_read(const struct lesson *lesson, GError **error)
{
    g_autofree char *path = lesson_path(lesson, "solutions", "mistakes.json");
    g_autorecord struct mistakes_file *file = record_read(&mistakes_file_schema, path, error);
    FOR_EACH (const struct mistake, mistake, file ? file->mistakes : NULL) {
        const char *problem = flaw(lesson, file->mistakes, mistake);
        if (problem) {
            (void)fail_with(error, "%s: %s: %s", path, mistake->id, problem);
            return NULL;
        }
    }
    return file ? g_ptr_array_ref(file->mistakes) : NULL;
}
