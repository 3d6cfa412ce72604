#include "class/comments.h"

#include "class/match.h"
#include "core/base/text.h"
#include "core/verdict/page.h"

#include <math.h>

/* Add a paragraph that stays text, in a browser and in a spreadsheet that splits cells at a
 * semicolon. It is ASCII if it must go among the bytes of an unknown encoding. */
static void add_paragraph(GString *html, const char *text, bool ascii)
{
    g_string_append(html, "<p>");
    bool starts_cell = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = *at == '\t' ? ' ' : g_utf8_get_char(at);
        if (strchr("&<>", *at))
            g_string_append(html, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        else if ((starts_cell && strchr("=+-@", *at)) || (ascii && letter > 127))
            g_string_append_printf(html, "&#%u;", letter);
        else
            g_string_append_unichar(html, letter);
        starts_cell = html->str[html->len - 1] == ';' || (starts_cell && strchr(" \t\"", *at));
    }
    g_string_append(html, "</p>");
}

char *comment_html(const struct sheet *sheet, const struct row *work)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double sum = 0;
    FOR_EACH (const struct row_lesson, cell, work->lessons) {
        sum += cell->score;
        if (isnan(cell->score)) {
            g_string_append_printf(text, "%s: excused\n", cell->id);
            continue;
        }
        const struct lesson *lesson = course_lesson(sheet->course, cell->id);
        g_string_append_printf(text, "%s: %s of %s", cell->id, figure(cell->score).text,
                               figure(lesson->points).text);
        bool plain = cell->status == STATUS_PASSED || cell->status == STATUS_FAILED;
        g_string_append_printf(text, plain ? "\n" : " (%s)\n", status_words(cell->status));
    }
    if (work->lessons->len > 0 && !(fabs(sum - work->score) < 0.005))
        g_string_append_printf(text, "After adjustments and any late deduction: %s of %s\n",
                               figure(work->score).text, figure(work->max_score).text);
    g_string_append(text, work->comment);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    GString *html = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            add_paragraph(html, *line, !sheet->is_utf8);
    return g_string_free(html, html->len == 0);
}

/* A text without its white space, of which an export adds some for each paragraph. */
static char *unspaced(const char *text)
{
    GString *kept = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!g_unichar_isspace(g_utf8_get_char(at)))
            g_string_append_unichar(kept, g_utf8_get_char(at));
    return g_string_free(kept, FALSE);
}

static void gather_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize size,
                        void *gathered, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(gathered, text, (gssize)size);
}

/* What a reader sees of some HTML, unspaced. */
static char *shown(const char *html)
{
    g_autofree char *bare = text_replace(html, "<[^<>]*>|&nbsp;", "");
    /* GLib's parser undoes the escapes, and refuses a text that was not escaped. */
    g_autofree char *element = g_strconcat("<p>", bare, "</p>", NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    static const GMarkupParser parser = {.text = gather_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    return unspaced(g_markup_parse_context_parse(context, element, -1, NULL) ? text->str : bare);
}

/* Blackboard exports a comment's HTML. Moodle drops the tags, and newer versions undo the escapes.
 */
const char *comment_of_ours(const struct sheet *sheet, guint row,
                            const struct cell_history *history)
{
    const char *cell = table_text(sheet->rows, row, sheet->comment);
    if (!*cell || history->comments->len == 0)
        return NULL;
    /* Moodle may put an apostrophe before what a spreadsheet could take for a formula. */
    g_autofree char *text =
        sheet_decode(cell + (*cell == '\'' && cell[1] && strchr("=+-@", cell[1])));
    g_autofree char *as_text = unspaced(text);
    g_autofree char *as_html = shown(text);
    FOR_EACH (const char, html, history->comments) {
        g_autofree char *ours = shown(html);
        if (strcmp(ours, as_text) == 0 || strcmp(ours, as_html) == 0)
            return html;
    }
    return NULL;
}

char *comment_enter(const struct sheet *sheet, guint row, struct cell_history *history,
                    const char *html, bool *changes)
{
    const char *ours = comment_of_ours(sheet, row, history);
    *changes = false;
    if (!ours && *table_text(sheet->rows, row, sheet->comment)) {
        record_set(&history->typed_comment, NULL);
        return NULL;
    }
    if (*history->typed_comment) {
        *changes = true;
        return g_strdup(history->typed_comment);
    }
    /* Moodle takes every comment in the worksheet, so one of ours must be given its escapes back.
     */
    if (!html)
        return g_strdup(ours);
    *changes = g_strcmp0(html, ours) != 0;
    if (!g_ptr_array_find_with_equal_func(history->comments, html, g_str_equal, NULL))
        g_ptr_array_add(history->comments, g_strdup(html));
    return g_strdup(html);
}
