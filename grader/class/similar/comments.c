#include "class/similar/comments.h"

enum {
    PHRASE = 4 /* words in a trait */
};

/* Comments on one exercise are much alike, so a word says little unless the course never uses it.
 * In Chinese or Japanese, each character is taken for a word. */
#define BITS_OF_WORD 3.0F
#define BITS_OF_NEW_WORD 6.0F
#define BITS_OF_CHARACTER 2.0F
/* What opens a file may be a form in any language, so it is never enough by itself. */
#define BITS_OF_OPENING 24.0F

struct word {
    guint64 hash;
    guint32 line;
    bool wide;
};

/* Letter case and punctuation are dropped, and with them the marks of a comment. */
static GArray *words_read(const char *at, const char *end, guint32 line)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(struct word));
    bool in_word = false;
    while (at < end) {
        gunichar c = (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char_validated(at, end - at);
        bool valid = c < 0x80 || g_unichar_validate(c);
        at = valid ? g_utf8_next_char(at) : at + 1;
        line += c == '\n';
        if (!valid || !(g_unichar_isalnum(c) || c == '_')) {
            in_word = false;
            continue;
        }
        bool wide = c >= 0x80 && g_unichar_iswide(c);
        if (!in_word || wide)
            g_array_append_vals(words, &(struct word){2, line, wide}, 1);
        struct word *word = &g_array_index(words, struct word, words->len - 1);
        word->hash = hash_extend(word->hash, g_unichar_tolower(c));
        in_word = !wide;
    }
    return words;
}

/* The hash of the phrase that starts at `first`, with any word in the place `open`, if that is one.
 */
static guint64 phrase_hash(const GArray *words, guint first, guint open)
{
    guint64 hash = 3;
    for (guint i = first; i < MIN(first + PHRASE, words->len); i++)
        hash = hash_extend(hash, i - first == open ? 0 : g_array_index(words, struct word, i).hash);
    return hash;
}

void taught_add_prose(GHashTable *taught, const char *text)
{
    g_autoptr(GArray) words = words_read(text, text + strlen(text), 1);
    for (guint i = 0; i < words->len; i++) {
        g_hash_table_add(taught, GSIZE_TO_POINTER(g_array_index(words, struct word, i).hash));
        g_hash_table_add(taught, GSIZE_TO_POINTER(phrase_hash(words, i, PHRASE)));
    }
}

void taught_add_variations(GHashTable *taught, const char *text)
{
    g_autoptr(GArray) words = words_read(text, text + strlen(text), 1);
    for (guint i = 0; i < words->len; i++)
        for (guint open = 0; open < PHRASE; open++)
            g_hash_table_add(taught, GSIZE_TO_POINTER(phrase_hash(words, i, open)));
}

static bool is_taught(GHashTable *taught, const GArray *words, guint first)
{
    for (guint open = 0; open <= PHRASE; open++)
        if (taught_has(taught, phrase_hash(words, first, open)))
            return true;
    return false;
}

/* Whether a comment is a form that was filled in: a name and a date, a pledge, or a licence. */
static bool is_heading(const char *start, const char *end)
{
    static GRegex *heading;
    if (!heading)
        heading = g_regex_new(
            "\\b(name|authors?|student|id|e-?mail|date|course|section|partners?|"
            "collaborators?)\\s*:|@author|@file|\\b(copyright|licen[cs]e|pledge|"
            "honou?r|integrity|my own work|created (by|on)|template|homework|20\\d\\d)\\b",
            G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_match_full(heading, start, end - start, 0, 0, NULL, NULL);
}

/* Whether a comment starts with the number of a blank, as those of every release's stubs do. */
static bool labels_a_blank(const char *start)
{
    const char *number = start + 2 + strspn(start + 2, " ");
    size_t digits = strspn(number, G_CSET_DIGITS);
    return start[1] == '*' && digits > 0 && number[digits] == ':';
}

static void read_comment(GHashTable *taught, const struct gap *gap, const char *end, GArray *traits)
{
    if (labels_a_blank(gap->start))
        return;
    g_autoptr(GArray) words = words_read(gap->start, end, gap->line);
    guint before = traits->len;
    guint phrases = words->len < PHRASE ? 0 : words->len - PHRASE + 1;
    for (guint i = 0; i < phrases; i++) {
        if (is_taught(taught, words, i))
            continue;
        const struct word *last = &g_array_index(words, struct word, i + PHRASE - 1);
        float bits = last->wide                       ? BITS_OF_CHARACTER
                     : taught_has(taught, last->hash) ? BITS_OF_WORD
                                                      : BITS_OF_NEW_WORD;
        struct trait trait = {.hash = phrase_hash(words, i, PHRASE),
                              .bits = bits,
                              .line = last->line,
                              .kind = TRAIT_COMMENT,
                              .part = gap->part};
        g_array_append_val(traits, trait);
    }
    /* A comment that is largely the course's may be wholly so, in another release's wording. No
     * stub has a comment of the // kind, so that must have more of the course in it. */
    guint own = traits->len - before;
    if (own > 0 && (3 * own <= (gap->start[1] == '*' ? 2 : 1) * phrases ||
                    (!gap->in_function && is_heading(gap->start, end))))
        g_array_set_size(traits, before);
}

/* The end of the comment that starts here. Lines of // that follow one another are one comment. */
static const char *comment_end(const char *start, const char *limit)
{
    if (start[1] == '*') {
        const char *close = g_strstr_len(start + 2, limit - start - 2, "*/");
        return close ? close + 2 : limit;
    }
    for (const char *at = start;;) {
        const char *end = memchr(at, '\n', (size_t)(limit - at));
        if (!end)
            return limit;
        at = end + 1 + strspn(end + 1, " \t");
        if (at + 1 >= limit || at[0] != '/' || at[1] != '/')
            return end;
    }
}

static void mark_opening(GArray *traits, guint first)
{
    float bits = 0;
    for (guint i = first; i < traits->len; i++)
        bits += g_array_index(traits, struct trait, i).bits;
    for (guint i = first; i < traits->len; i++) {
        struct trait *trait = &g_array_index(traits, struct trait, i);
        trait->bits *= MIN(1, BITS_OF_OPENING / bits);
        trait->opening = true;
    }
}

void comments_read(GHashTable *taught, struct gap gap, GArray *traits)
{
    guint first = traits->len;
    bool opening = gap.opens_file; /* until the first #include */
    while (gap.start + 1 < gap.end) {
        const char *next = gap.start + 1;
        if (opening && *gap.start == '#') {
            mark_opening(traits, first);
            opening = false;
        } else if (*gap.start == '/' && (*next == '/' || *next == '*')) {
            next = comment_end(gap.start, gap.end);
            read_comment(taught, &gap, next, traits);
        }
        gap.line += line_ends(gap.start, next);
        gap.start = next;
    }
}
