#include "class/slips.h"

#include "core/base/text.h"
#include "core/edit/tokens.h"

#include <stdlib.h>

enum {
    NEARBY = 200,      /* tokens either side of the error, that are looked at */
    LONGEST_WORD = 64, /* that is taken for a misspelling */
    /* Added to a slip's distance from the error, by its kind. */
    RANK_USUAL = 0,
    RANK_LESS_USUAL = 1000,
    RANK_RARE = 2000
};

struct slip_search {
    const char *source;
    const struct token *tokens; /* the first is a real one */
    int count;
    int first, last; /* the tokens of the error's line */
    GArray *slips;
};

static void slip_clear(void *slip)
{
    g_free(((struct slip *)slip)->text);
}

static void offer_slip(const struct slip_search *search, size_t start, size_t end, const char *text,
                       int rank)
{
    bool bracket = strchr("()[]{}", *text ? *text : search->source[start]);
    struct slip slip = {start, end, g_strdup(text), rank, bracket};
    g_array_append_val(search->slips, slip);
}

static void offer_after(const struct slip_search *search, int at, const char *text, int rank)
{
    offer_slip(search, search->tokens[at].end, search->tokens[at].end, text, rank);
}

static void offer_instead(const struct slip_search *search, int at, const char *text, int rank)
{
    offer_slip(search, search->tokens[at].start, search->tokens[at].end, text, rank);
}

static bool starts_line(const struct slip_search *search, int at)
{
    const struct token *token = &search->tokens[at];
    return at == 0 || at == search->count ||
           memchr(search->source + token[-1].end, '\n', token->start - token[-1].end);
}

static bool is_operand(const struct token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER || token->kind == TOKEN_QUOTED;
}

static bool ends_value(const struct token *token)
{
    return is_operand(token) || token_is(token, ") ] ++ --");
}

static int indentation(const struct slip_search *search, int at)
{
    int width = 0;
    for (size_t i = search->tokens[at].start; i > 0 && search->source[i - 1] != '\n'; i--)
        width += search->source[i - 1] == '\t' ? 4 : 1;
    return width;
}

/* The compiler notices a lost brace late. This is the first token whose indentation is at odds with
 * the braces, or else the last of all. */
static int first_out_of_step(const struct slip_search *search)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int));
    int indent = 0;
    for (int at = 0; at < search->count; at++) {
        const struct token *token = &search->tokens[at];
        int outer = open->len ? g_array_index(open, int, open->len - 1) : -1;
        if (starts_line(search, at)) {
            bool runs_on = at > 0 && !token_is(token - 1, "; { } )");
            indent = runs_on ? indent : indentation(search, at);
            if (!runs_on &&
                (token_is(token, "}") ? indent != outer
                                      : indent <= outer && !token_is(token, "case default")))
                return at;
        }
        if (token_is(token, "{"))
            g_array_append_val(open, indent);
        else if (token_is(token, "}") && open->len > 0)
            g_array_set_size(open, open->len - 1);
    }
    return search->count - 1;
}

static void offer_braces(const struct slip_search *search, int surplus)
{
    int suspect = first_out_of_step(search);
    for (int at = MAX(suspect - 2 * NEARBY, 0); at < MIN(suspect + NEARBY, search->count); at++) {
        const struct token *token = &search->tokens[at];
        int distance = abs(at + 1 - suspect);
        if (surplus > 0 && token_is(token, "; }") && starts_line(search, at + 1))
            offer_after(search, at, "}", distance);
        /* Such places are few, and may lie a whole block before the brace that closes them. */
        if (surplus < 0 && token_is(token, ") else do") && starts_line(search, at + 1) &&
            !token_is(token + 1, "{"))
            offer_after(search, at, "{", distance / 20);
        if (token_is(token, surplus > 0 ? "{" : "}"))
            offer_instead(search, at, "", 1 + distance);
    }
}

/* Round or square brackets, of which the statement at the error has one too many or too few. */
static void offer_brackets(const struct slip_search *search, const char *open, const char *close,
                           int surplus)
{
    int first = search->first;
    int last = search->last;
    while (first > MAX(search->first - NEARBY, 0) && !token_is(&search->tokens[first - 1], "; { }"))
        first--;
    for (int at = first; at <= last; at++) {
        const struct token *token = &search->tokens[at];
        bool cuts_call = token_is(token + 1, "( [ . ->");
        if (surplus > 0 && ends_value(token) && !cuts_call)
            offer_after(search, at, close, last - at);
        bool called = token->kind == TOKEN_NAME || token_is(token, "if for while switch sizeof");
        bool starts = is_operand(token + 1) || token[1].kind == TOKEN_KEYWORD;
        if (surplus < 0 && (called || !ends_value(token)) &&
            (starts || token_is(token + 1, "( ) ! - * &")))
            offer_after(search, at, open, at - first + (called && starts ? 0 : NEARBY));
        if (token_is(token, surplus > 0 ? open : close))
            offer_instead(search, at, "", 1 + last - at);
    }
}

static int surplus_of(const struct slip_search *search, const char *open, const char *close)
{
    int surplus = 0;
    for (int at = 0; at < search->count; at++)
        surplus += token_is(&search->tokens[at], open) - token_is(&search->tokens[at], close);
    return surplus;
}

/* Says whether the brackets are unbalanced, in which case no other change can help. */
static bool offer_balance(const struct slip_search *search)
{
    static const char *const pairs[][2] = {{"(", ")"}, {"[", "]"}, {"{", "}"}};
    int surplus[G_N_ELEMENTS(pairs)];
    int faults = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        surplus[i] = surplus_of(search, pairs[i][0], pairs[i][1]);
        faults += abs(surplus[i]);
    }
    for (size_t i = 0; faults == 1 && i < G_N_ELEMENTS(pairs); i++) {
        if (surplus[i] != 0 && *pairs[i][0] == '{')
            offer_braces(search, surplus[i]);
        else if (surplus[i] != 0)
            offer_brackets(search, pairs[i][0], pairs[i][1], surplus[i]);
    }
    /* One bracket in place of another. */
    for (int at = search->first; faults == 2 && at <= search->last; at++)
        for (size_t from = 0; from < 2 * G_N_ELEMENTS(pairs); from++)
            for (size_t to = 0; to < 2 * G_N_ELEMENTS(pairs); to++)
                if (token_is(&search->tokens[at], pairs[from / 2][from % 2]) && from != to &&
                    surplus[from / 2] * (from % 2 ? -1 : 1) > 0 &&
                    surplus[to / 2] * (to % 2 ? -1 : 1) < 0)
                    offer_instead(search, at, pairs[to / 2][to % 2], search->last - at);
    return faults > 0;
}

/* A separator that is missing, or is the wrong one; a stray sign; and a word typed twice. */
static void offer_separators(const struct slip_search *search)
{
    for (int at = MAX(search->first - 1, 0); at <= search->last; at++) {
        const struct token *token = &search->tokens[at];
        int distance = at - search->first + 1;
        bool ends = ends_value(token) || token_is(token, "} break continue return");
        bool next_starts = is_operand(token + 1) || token[1].kind == TOKEN_KEYWORD;
        if (ends && (starts_line(search, at + 1) || token_is(token + 1, "}")))
            offer_after(search, at, ";", RANK_USUAL + distance);
        else if (ends && (next_starts || token_is(token + 1, "++ --")))
            offer_after(search, at, ";", RANK_LESS_USUAL + distance);
        if (ends && next_starts)
            offer_after(search, at, ",", RANK_LESS_USUAL + distance);
        else if (ends && token_is(token + 1, "( { - * &"))
            offer_after(search, at, ",", RANK_RARE + distance);
        if (token_is(token, ": , ."))
            offer_instead(search, at, ";", RANK_LESS_USUAL + distance);
        if (token_is(token, "; ."))
            offer_instead(search, at, ",", RANK_RARE + distance);
        if (token_is(token, "=< =>") || (token_is(token, "=") && token_is(token + 1, "< >")))
            offer_slip(search, token->start, token[1].end,
                       *token[1].text == '<' ? "<=" : ">=", RANK_USUAL);
        if (strcmp(token->text, token[1].text) == 0 && !token_is(token, "( ) [ ] { }"))
            offer_instead(search, at, "", RANK_USUAL + distance);
        else if (token_is(token, "; , . : ` \\ @ # $") ||
                 (token[-1].kind != TOKEN_END && token_is(token - 1, "; { }") &&
                  starts_line(search, at + 1) && !token_is(token, "{ }")))
            offer_instead(search, at, "", RANK_RARE + distance);
    }
}

/* A sign that a word processor has put in place of C's, such as a long minus. */
static void offer_ascii(const struct slip_search *search)
{
    const char *at = search->source + search->tokens[search->first].start;
    const char *end = search->source + search->tokens[search->last].end;
    while (at < end && (unsigned char)*at < 0x80)
        at++;
    if (at >= end || (gint32)g_utf8_get_char_validated(at, -1) < 0)
        return;
    g_autofree char *sign = g_utf8_substring(at, 0, 1);
    g_autofree char *plain = g_str_to_ascii(sign, "C");
    size_t start = (size_t)(at - search->source);
    const char *text = strstr("−–—", sign) ? "-" : strcmp(sign, "×") == 0 ? "*" : plain;
    offer_slip(search, start, start + strlen(sign), strcmp(sign, "\u037e") == 0 ? ";" : text, -2);
    offer_slip(search, start, start + strlen(sign), "", -1);
}

/* Very short names are all near each other, so they may differ only in case. */
static bool is_misspelling(const char *a, const char *b)
{
    bool is_short = MIN(strlen(a), strlen(b)) < 2 || MAX(strlen(a), strlen(b)) < 3;
    return strcmp(a, b) != 0 && (is_short ? g_ascii_strcasecmp(a, b) == 0 : words_are_near(a, b));
}

static void offer_spellings(const struct slip_search *search, const char *message)
{
    g_autofree char *words =
        g_strconcat(message,
                    " return double float int for if else while size_t const bool true "
                    "false break continue void static sizeof unsigned INFINITY NULL",
                    NULL);
    g_auto(GStrv) suggested = g_regex_split_simple("\\W+", words, G_REGEX_RAW, 0);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = suggested; *name; name++)
        g_hash_table_add(names, *name);
    for (int at = 0; at < search->count; at++)
        if (search->tokens[at].kind == TOKEN_NAME)
            g_hash_table_add(names, search->tokens[at].text);
    guint count = 0;
    g_autofree char **known = (char **)g_hash_table_get_keys_as_array(names, &count);
    qsort(known, count, sizeof *known, compare_texts);
    for (int at = search->first; at <= search->last; at++) {
        const struct token *token = &search->tokens[at];
        if (token->kind != TOKEN_NAME || strlen(token->text) > LONGEST_WORD)
            continue;
        g_autofree char *quoted = g_strdup_printf("['`‘](%s)['`’]", token->text);
        g_autofree char *blamed = g_str_is_ascii(token->text) ? text_match(message, quoted) : NULL;
        for (guint i = 0; i < count; i++)
            if (is_misspelling(token->text, known[i]))
                offer_instead(search, at, known[i], blamed ? RANK_USUAL : RANK_RARE);
        /* The name may be right, and its declaration misspelt. */
        for (int before = at - 1; blamed && before >= MAX(at - 10 * NEARBY, 0); before--)
            if (search->tokens[before].kind == TOKEN_NAME &&
                is_misspelling(search->tokens[before].text, token->text))
                offer_instead(search, before, token->text, RANK_USUAL + 1);
    }
}

static int compare_slips(const void *a, const void *b)
{
    return ((const struct slip *)a)->rank - ((const struct slip *)b)->rank;
}

/* The tokens of a line, or else the last before it. */
static void find_line(struct slip_search *search, int line)
{
    const char *start = search->source;
    for (; line > 1 && strchr(start, '\n'); line--)
        start = strchr(start, '\n') + 1;
    size_t from = line > 0 ? (size_t)(start - search->source) : strlen(start);
    size_t to = from + strcspn(search->source + from, "\n");
    while (search->last + 1 < search->count && search->tokens[search->last + 1].start < to)
        search->last++;
    search->first = search->last;
    while (search->first > 0 && search->tokens[search->first - 1].start >= from)
        search->first--;
    search->last = MIN(search->last, search->first + NEARBY);
}

GArray *slips_find(const char *source, int line, const char *message)
{
    g_autoptr(GArray) tokens = tokens_read(source);
    GArray *slips = g_array_new(FALSE, FALSE, sizeof(struct slip));
    g_array_set_clear_func(slips, slip_clear);
    struct slip_search search = {source, tokens_first(tokens), (int)tokens->len - 2, 0, 0, slips};
    if (search.count <= 0)
        return slips;
    find_line(&search, line);
    if (!offer_balance(&search)) {
        offer_ascii(&search);
        offer_separators(&search);
        offer_spellings(&search, message);
    }
    g_array_sort(slips, compare_slips);
    return slips;
}

char *slip_apply(const struct slip *slip, const char *source)
{
    return g_strdup_printf("%.*s%s%s", (int)slip->start, source, slip->text, source + slip->end);
}

char *slip_words(const struct slip *slip, const char *source)
{
    int line = 1;
    for (size_t i = 0; i < slip->start; i++)
        line += source[i] == '\n';
    g_autofree char *old =
        text_safe_bytes(source + slip->start, MIN(slip->end - slip->start, LONGEST_WORD));
    if (*old && *slip->text)
        return g_strdup_printf("\"%s\" for \"%s\" in line %d", slip->text, old, line);
    return g_strdup_printf("\"%s\" %s line %d", *old ? old : slip->text,
                           *old ? "removed from" : "added to", line);
}
