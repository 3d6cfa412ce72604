#include "quiz/phrase.h"

#include "core/base/record.h"

bool word_is_number(const char *word)
{
    return g_ascii_isdigit(word[*word == '-']);
}

/* 0 if no word starts here. */
static size_t word_length(const char *text)
{
    if (!word_is_number(text))
        return strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    size_t length = 1 + strspn(text + 1, G_CSET_DIGITS);
    if (text[length] == '.' && g_ascii_isdigit(text[length + 1]))
        length += 1 + strspn(text + length + 1, G_CSET_DIGITS);
    return length;
}

struct phrase *phrase_new(const char *text)
{
    struct phrase *phrase = g_new(struct phrase, 1);
    *phrase = (struct phrase){g_strstrip(g_strdup(text)), g_ptr_array_new_with_free_func(g_free)};
    for (const char *at = phrase->text; *at;) {
        size_t length = word_length(at);
        if (length)
            g_ptr_array_add(phrase->words, g_strndup(at, length));
        at += MAX(length, 1);
    }
    return phrase;
}

struct phrase *phrase_from_html(const char *html)
{
    static const char *const signs[][2] = {{"\u2212", "-"},  {"&lt;", "<"},   {"&gt;", ">"},
                                           {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
    g_autoptr(GString) text = g_string_new(NULL);
    bool in_tag = false;
    for (const char *at = html; *at; at++) {
        if (!in_tag && *at != '<')
            g_string_append_c(text, *at);
        else if (g_str_has_prefix(at, "<td") || g_str_has_prefix(at, "<th"))
            g_string_append_c(text, ' ');
        in_tag = *at == '<' || (in_tag && *at != '>');
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_replace(text, signs[i][0], signs[i][1], 0);
    return phrase_new(text->str);
}

void phrase_free(void *data)
{
    struct phrase *phrase = data;
    if (!phrase)
        return;
    g_ptr_array_unref(phrase->words);
    g_free(phrase->text);
    g_free(phrase);
}

guint phrase_count(const struct phrase *phrase, const char *word)
{
    guint count = 0;
    FOR_EACH (const char, other, phrase->words)
        count += strcmp(word, other) == 0;
    return count;
}

guint phrase_shared_words(const struct phrase *a, const struct phrase *b)
{
    guint shared = 0;
    for (guint i = 0, first = 0; i < a->words->len; i++) {
        g_ptr_array_find_with_equal_func(a->words, a->words->pdata[i], g_str_equal, &first);
        shared += first == i && phrase_count(b, a->words->pdata[i]) > 0;
    }
    return shared;
}

guint phrase_agreements(const struct phrase *a, const struct phrase *b)
{
    guint count = 0;
    for (guint i = 0; i < MIN(a->words->len, b->words->len); i++)
        count += strcmp(a->words->pdata[i], b->words->pdata[i]) == 0;
    return count;
}

guint phrase_distance(const struct phrase *a, const struct phrase *b)
{
    /* row[j] is the distance from what has been read of a to the first j characters of b. */
    guint length = (guint)strlen(b->text);
    g_autofree guint *row = g_new0(guint, (size_t)length + 1);
    for (guint j = 0; j <= length; j++)
        row[j] = j;
    for (const char *at = a->text; *at; at++) {
        guint diagonal = row[0]++;
        for (guint j = 1; j <= length; j++) {
            guint replaced = diagonal + (*at != b->text[j - 1]);
            guint shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[length];
}

/* The eye finds the longest run that both have, and then does likewise on each side of it. */
static size_t matched(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t longest = 0, in_a = 0, in_b = 0;
    for (size_t i = 0; i + longest < a_length; i++)
        for (size_t j = 0; j + longest < b_length; j++) {
            size_t run = 0;
            while (i + run < a_length && j + run < b_length && a[i + run] == b[j + run])
                run++;
            if (run > longest) {
                longest = run;
                in_a = i;
                in_b = j;
            }
        }
    if (longest == 0)
        return 0;
    size_t a_end = in_a + longest, b_end = in_b + longest;
    return matched(a, in_a, b, in_b) + longest +
           matched(a + a_end, a_length - a_end, b + b_end, b_length - b_end);
}

double phrase_likeness(const struct phrase *a, const struct phrase *b)
{
    bool in_order = strcmp(a->text, b->text) <= 0; /* so that ties fall the same way for b and a */
    const char *first = in_order ? a->text : b->text, *second = in_order ? b->text : a->text;
    size_t characters = strlen(first) + strlen(second);
    size_t common = matched(first, strlen(first), second, strlen(second));
    return characters ? 2 * (double)common / (double)characters : 1;
}
