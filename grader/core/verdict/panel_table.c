/* Writes a grid, a line or a plot as a table of Graphviz, in the colours of the trees. */
#include "core/base/record.h"
#include "core/verdict/panel.h"
#include "support/dot.h"

#include <math.h>

#define BARE_TABLE "<table border=\"0\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"0\">"
#define INK "#1d2730"
#define QUIET_INK "#59626b"
#define WARNING_INK "#7c2d12"
#define WARNING_LINE "#c2410c"

enum {
    CELL_CHARACTERS = 30,
    HEADING_CHARACTERS = 72,
    PLOT_POINTS = 110, /* the height of a whole bar */
    BAR_POINTS = 30
};

static void add_words(nt_text *html, const char *text, int size, const char *ink, size_t width)
{
    nt_text_format(html, "<font point-size=\"%d\" color=\"%s\">", size, ink);
    nt_dot_add_text(html, text ? text : "", false, width);
    nt_text_add(html, "</font>");
}

static void add_caption_cell(nt_text *html, const char *attributes, const char *text)
{
    nt_text_format(html, "<td %s>", attributes);
    add_words(html, text, 12, QUIET_INK, CELL_CHARACTERS);
    nt_text_add(html, "</td>");
}

static void add_cell_words(nt_text *html, const struct panel_cell *cell, int size, const char *ink)
{
    const struct drawing_cell *drawn = &cell->drawn;
    const char *text = drawn->text ? drawn->text : "";
    if (drawn->token) {
        nt_text_format(html, "<font face=\"%s\" point-size=\"15\" color=\"%s\">", NT_DOT_TOKEN_FONT,
                       ink);
        nt_dot_add_text(html, text, true, CELL_CHARACTERS);
        nt_text_add(html, "</font>");
    } else {
        add_words(html, text, size, ink, CELL_CHARACTERS);
    }
    g_autofree char *warning =
        cell->difference ? g_strconcat("(!) ", cell->difference, NULL) : NULL;
    const char *remarks[] = {drawn->token ? nt_dot_token_name(text) : NULL, drawn->note, warning};
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        if (remarks[i] && *remarks[i]) {
            nt_text_add(html, "<br/>");
            add_words(html, remarks[i], 11, ink, CELL_CHARACTERS);
        }
    }
}

/* From the pale blue of a node to one on which dark text can still be read. */
static void add_shade(nt_text *html, double share)
{
    static const int pale[] = {0xea, 0xf2, 0xf8}, deep[] = {0x6f, 0xa8, 0xd2};
    nt_text_add(html, " bgcolor=\"#");
    for (size_t i = 0; i < 3; i++)
        nt_text_format(html, "%02x", (unsigned)lround(pale[i] + share * (deep[i] - pale[i])));
    nt_text_add(html, "\"");
}

static void add_box(nt_text *html, const struct panel_cell *cell)
{
    unsigned flags = cell->drawn.flags;
    bool cut = flags & NT_NODE_CUT, dark = !cut && flags & NT_NODE_CHOSEN;
    const char *ink = dark ? "white" : cell->difference ? WARNING_INK : cut ? "#70777f" : INK;
    nt_text_add(html, "<td width=\"34\" cellpadding=\"5\"");
    if (cell->difference)
        nt_text_add(html, " border=\"2\" color=\"" WARNING_LINE "\"");
    else if (cell->drawn.text)
        nt_text_format(html, " border=\"1\" color=\"%s\"", cut ? "#a9afb6" : "#8fb2cc");
    if (dark || cell->difference)
        nt_text_format(html, " bgcolor=\"%s\"", dark ? "#25628f" : "#fff3ea");
    else if (cell->drawn.text && !cut)
        add_shade(html, cell->drawn.share);
    nt_text_add(html, cut ? " style=\"dashed\">" : ">");
    add_cell_words(html, cell, 13, ink);
    nt_text_add(html, "</td>");
}

static void add_boxes(nt_text *html, const GArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        add_box(html, &g_array_index(cells, struct panel_cell, i));
}

/* Graphviz refuses a table without a row, and a row without a cell. */
static void add_rows(nt_text *html, const struct panel *panel)
{
    nt_text_add(html, "<table border=\"0\" cellborder=\"0\" cellspacing=\"3\"><tr><td></td>");
    for (guint i = 0; panel->kind == PANEL_GRID && i < panel->columns->len; i++)
        add_caption_cell(html, "valign=\"bottom\"", panel->columns->pdata[i]);
    nt_text_add(html, "</tr>");
    FOR_EACH (const struct panel_row, row, panel->rows) {
        nt_text_add(html, "<tr>");
        add_caption_cell(html, "align=\"right\" balign=\"right\"", row->label);
        if (panel->kind == PANEL_GRID) {
            add_boxes(html, row->cells);
        } else {
            nt_text_add(html, "<td align=\"left\"><table border=\"0\" cellborder=\"0\" "
                              "cellspacing=\"2\"><tr>");
            add_boxes(html, row->cells);
            nt_text_add(html, "<td></td></tr></table></td>");
        }
        nt_text_add(html, "</tr>");
    }
    nt_text_add(html, "</table>");
}

/* Dark, pale and middling, so that they stay apart in a grey printout. */
static const char *series_colour(guint row)
{
    static const char *const colours[] = {"#25628f", "#b5d0e4", "#b39b5d"};
    return colours[row % G_N_ELEMENTS(colours)];
}

static void add_swatch(nt_text *html, long width, long height, const char *colour)
{
    nt_text_format(html,
                   "<td fixedsize=\"true\" width=\"%ld\" height=\"%ld\" cellpadding=\"0\" "
                   "bgcolor=\"%s\"></td>",
                   width, height, colour);
}

/* The words stand on the bar. The room above them takes up the rest of the plot's height. */
static void add_bar(nt_text *html, const struct panel_cell *cell, guint row)
{
    long height = lround(PLOT_POINTS * cell->drawn.share);
    nt_text_format(html,
                   "<td>" BARE_TABLE "<tr><td valign=\"bottom\" cellpadding=\"2\" height=\"%ld\">",
                   PLOT_POINTS + 50 - height);
    add_cell_words(html, cell, 11, cell->difference ? WARNING_INK : INK);
    nt_text_add(html, "</td></tr><tr>");
    add_swatch(html, BAR_POINTS, height + 1, cell->difference ? WARNING_LINE : series_colour(row));
    nt_text_add(html, "</tr></table></td>");
}

static void add_bars(nt_text *html, const struct panel *panel)
{
    guint columns = panel->columns->len, rows = panel->rows->len;
    FOR_EACH (const struct panel_row, row, panel->rows)
        columns = MAX(columns, row->cells->len);
    nt_text_add(html, BARE_TABLE "<tr><td></td>");
    for (guint column = 0; column < columns; column++) {
        for (guint r = 0; r < rows; r++) {
            const GArray *cells = ((const struct panel_row *)panel->rows->pdata[r])->cells;
            if (column < cells->len)
                add_bar(html, &g_array_index(cells, struct panel_cell, column), r);
            else
                nt_text_add(html, "<td></td>");
        }
        nt_text_add(html, "<td width=\"18\"></td>");
    }
    nt_text_format(html, "</tr><tr><td colspan=\"%u\" height=\"1\" bgcolor=\"#8a929b\"></td></tr>",
                   1 + columns * (rows + 1));
    nt_text_add(html, "<tr><td width=\"18\"></td>");
    g_autofree char *span = g_strdup_printf("colspan=\"%u\" cellpadding=\"3\"", MAX(rows, 1));
    for (guint column = 0; column < panel->columns->len; column++) {
        add_caption_cell(html, span, panel->columns->pdata[column]);
        nt_text_add(html, "<td></td>");
    }
    nt_text_add(html, "</tr></table>");
}

static void add_legend(nt_text *html, const struct panel *panel)
{
    nt_text_add(html, "<tr><td><table border=\"0\" cellborder=\"0\"><tr><td></td>");
    for (guint r = 0; r < panel->rows->len; r++) {
        const char *label = ((const struct panel_row *)panel->rows->pdata[r])->label;
        if (label) {
            add_swatch(html, 11, 11, series_colour(r));
            add_caption_cell(html, "align=\"left\"", label);
        }
    }
    nt_text_add(html, "</tr></table></td></tr>");
}

char *panel_table(const struct panel *panel)
{
    nt_text html = {0};
    nt_text_add(&html, BARE_TABLE "<tr><td align=\"left\" balign=\"left\" cellpadding=\"3\">");
    add_words(&html, panel->title, 13, INK, HEADING_CHARACTERS);
    nt_text_add(&html, "</td></tr><tr><td>");
    (panel->kind == PANEL_PLOT ? add_bars : add_rows)(&html, panel);
    nt_text_add(&html, "</td></tr>");
    if (panel->kind == PANEL_PLOT)
        add_legend(&html, panel);
    nt_text_add(&html, "</table>");
    char *table = nt_text_take(&html);
    if (!table)
        g_error("out of memory");
    return table;
}
