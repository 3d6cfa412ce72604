#include "quiz/formats.h"

#include "core/base/text.h"

enum {
    KEY_COLUMNS = 20 /* of letters, in one table */
};

static GString *start_page(const struct quiz *quiz, const char *kind, const char *style)
{
    GString *html = g_string_new(NULL);
    html_add(html,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<title>%s: %s</title>\n",
             quiz->title, kind);
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n<body>\n", style);
    return html;
}

static char *end_page(GString *html)
{
    return g_string_free(g_string_append(html, "</body>\n</html>\n"), FALSE);
}

static void add_heading(GString *html, const struct quiz *quiz, guint version)
{
    html_add(html,
             "<header><h1>%s</h1><p>Version <b>%u</b> of quiz %s</p></header>\n"
             "<p class=\"name\"><span>Name</span><span>Student number</span></p>\n"
             "<p>Each question has one right option: write its letter in the question's box below. "
             "Where your result has been rounded, take the nearest option. A basic calculator is "
             "enough.</p>\n<ol class=\"boxes\">",
             quiz->title, version + 1, quiz->code);
    for (guint i = 0; i < quiz->banks->len; i++)
        html_add(html, "<li>%u</li>", i + 1);
    g_string_append(html, "</ol>\n");
}

char *quiz_sheets(const struct quiz *quiz, const char *style)
{
    GString *html = start_page(quiz, "quiz", style);
    for (guint version = 0; version < quiz->versions; version++) {
        g_string_append(html, "<section class=\"version\">\n");
        add_heading(html, quiz, version);
        g_autoptr(GPtrArray) order = quiz_order(quiz, version);
        guint number = 0;
        FOR_EACH (const struct bank, bank, order) {
            const struct item *item = bank->items->pdata[version];
            html_add(html, "<article>\n<h2>%u. %s <small>Version %u</small></h2>\n", ++number,
                     bank->title, version + 1);
            g_string_append_printf(html, "%s<ol class=\"options\">\n", item->stem);
            FOR_EACH (const struct choice, choice, item->choices)
                g_string_append_printf(html, "<li>%s</li>\n", choice->text);
            g_string_append(html, "</ol>\n</article>\n");
        }
        g_string_append(html, "</section>\n");
    }
    return end_page(html);
}

static void add_letters(GString *html, const struct quiz *quiz, guint first)
{
    guint end = MIN(first + KEY_COLUMNS, quiz->banks->len);
    g_string_append(html, "<table class=\"letters\">\n<thead><tr><th>Version</th>");
    for (guint i = first; i < end; i++)
        html_add(html, "<th>%u</th>", i + 1);
    g_string_append(html, "</tr></thead>\n");
    for (guint version = 0; version < quiz->versions; version++) {
        g_autoptr(GPtrArray) order = quiz_order(quiz, version);
        html_add(html, "<tr><th>%u</th>", version + 1);
        for (guint i = first; i < end; i++) {
            const struct bank *bank = order->pdata[i];
            html_add(html, "<td>%c</td>", 'A' + item_right(bank->items->pdata[version]));
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table>\n");
}

/* Number the explanations, each of which many versions share, and list them in `html`. */
static GHashTable *add_notes(GString *html, const struct quiz *quiz)
{
    GHashTable *notes = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append(html, "<section class=\"notes\">\n<h2>Notes</h2>\n");
    FOR_EACH (const struct bank, bank, quiz->banks) {
        html_add(html, "<h3>%s</h3>\n", bank->name);
        FOR_EACH (const struct item, item, bank->items)
            FOR_EACH (const struct choice, choice, item->choices) {
                if (!*choice->why || g_hash_table_contains(notes, choice->why))
                    continue;
                guint number = g_hash_table_size(notes) + 1;
                g_hash_table_insert(notes, choice->why, GUINT_TO_POINTER(number));
                g_string_append_printf(html, "<p id=\"note-%u\"><b>%u.</b> %s</p>\n", number,
                                       number, choice->why);
            }
    }
    g_string_append(html, "</section>\n");
    return notes;
}

static void add_answers(GString *html, const struct quiz *quiz, guint version, GHashTable *notes)
{
    html_add(html,
             "<table class=\"answers\">\n<thead><tr><th colspan=\"2\">Version %u</th>"
             "<th>Answer</th><th colspan=\"4\">Note on each option</th></tr></thead>\n",
             version + 1);
    g_autoptr(GPtrArray) order = quiz_order(quiz, version);
    guint number = 0;
    FOR_EACH (const struct bank, bank, order) {
        const struct item *item = bank->items->pdata[version];
        guint right = item_right(item);
        html_add(html, "<tr><td>%u</td><td>%s</td>", ++number, bank->name);
        g_string_append_printf(html, "<td><b>%c</b> %s</td>", 'A' + right,
                               ((const struct choice *)item->choices->pdata[right])->text);
        char letter = 'A';
        FOR_EACH (const struct choice, choice, item->choices) {
            guint note = GPOINTER_TO_UINT(g_hash_table_lookup(notes, choice->why));
            if (note)
                html_add(html, "<td>%c: <a href=\"#note-%u\">%u</a></td>", letter, note, note);
            else
                g_string_append(html, "<td></td>");
            letter++;
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table>\n");
}

char *quiz_key(const struct quiz *quiz, const char *style)
{
    GString *html = start_page(quiz, "key", style);
    html_add(html, "<header><h1>%s</h1><p><b>Key</b> to quiz %s</p></header>\n", quiz->title,
             quiz->code);
    g_autofree char *warning = quiz_warning(quiz);
    if (warning)
        html_add(html, "<p class=\"warning\">%s</p>\n", warning);
    g_string_append(html, "<p>The numbers were rounded and varied for this quiz, so they are no "
                          "model's own.</p>\n");
    for (guint first = 0; first < quiz->banks->len; first += KEY_COLUMNS)
        add_letters(html, quiz, first);
    g_autoptr(GString) listed = g_string_new(NULL);
    g_autoptr(GHashTable) notes = add_notes(listed, quiz);
    for (guint version = 0; version < quiz->versions; version++)
        add_answers(html, quiz, version, notes);
    return end_page(g_string_append(html, listed->str));
}
