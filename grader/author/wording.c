#include "author/wording.h"

#include "core/base/text.h"

char *wording_token(const char *token)
{
    g_autofree char *safe = text_safe(*token ? token : "(empty)");
    g_autofree char *spaced = text_replace(safe, "\\G | (?= *\\z)", "\u2423");
    g_autoptr(GString) text = g_string_new(spaced);
    /* A | would end a table's cell, and an HTML comment would end the figure's mark. */
    const char *const swaps[][2] = {
        {"\n", "\\n"}, {"\t", "\\t"}, {"|", "\u2223"}, {"`", "\u02cb"}, {"<!--", "<!\u2010-"}};
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++)
        g_string_replace(text, swaps[i][0], swaps[i][1], 0);
    return g_strdup_printf("`%s`", text->str);
}

char *wording_plain(const char *text)
{
    g_autofree char *safe = g_strstrip(text_safe(text));
    if (!*safe)
        return wording_token(text);
    g_autofree char *line = text_replace(safe, "[\\n\\t]+", " ");
    g_autofree char *escaped = text_replace(line, "[\\\\`*_\\[\\]<>|&~#$]|\\A[-+]", "\\\\\\0");
    /* Otherwise "1. " could open a list, and "<!--" a comment in a handout. */
    g_autofree char *unlisted = text_replace(escaped, "\\A(\\d+)([.)] )", "\\1\\\\\\2");
    return text_replace(unlisted, "<!--", "<\\\\!--");
}

char *wording_count(size_t count)
{
    static const char *const names[] = {
        "no",       "one",     "two",     "three",     "four",     "five",     "six",
        "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
        "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
    if (count < G_N_ELEMENTS(names))
        return g_strdup(names[count]);
    g_autofree char *digits = g_strdup_printf("%zu", count);
    return text_replace(digits, "(?<=\\d)(?=(\\d{3})+$)", ",");
}
