#include "export/latex.h"

#include "core/base/text.h"
#include "core/markdown/markdown.h"

enum {
    LINE_CHARS = 66,  /* about as many as a line of the article class holds */
    GAP_CHARS = 2,    /* between two columns */
    LONGEST_WORD = 16 /* a longer one may be broken anywhere */
};

static const struct {
    gunichar character;
    const char *latex;
} symbols[] = {
    {0x00A0, "~"},
    {0x00A7, "\\S{}"},
    {0x00B0, "$^\\circ$"},
    {0x00B1, "$\\pm$"},
    {0x00B5, "$\\mu$"},
    {0x00B7, "$\\cdot$"},
    {0x00C6, "\\AE{}"},
    {0x00D7, "$\\times$"},
    {0x00D8, "\\O{}"},
    {0x00DF, "\\ss{}"},
    {0x00E6, "\\ae{}"},
    {0x00F7, "$\\div$"},
    {0x00F8, "\\o{}"},
    {0x0153, "\\oe{}"},
    {0x02CB, "\\`{}"},
    {0x0394, "$\\Delta$"},
    {0x03A3, "$\\Sigma$"},
    {0x2010, "-{}"},
    {0x2013, "\\textendash{}"},
    {0x2014, "\\textemdash{}"},
    {0x2018, "`{}"},
    {0x2019, "'{}"},
    {0x201C, "\\textrm{``}"},
    {0x201D, "\\textrm{''}"},
    {0x2022, "$\\bullet$"},
    {0x2026, "\\ldots{}"},
    {0x20AC, "\\texteuro{}"},
    {0x2190, "$\\leftarrow$"},
    {0x2192, "$\\rightarrow$"},
    {0x2212, "$-$"},
    {0x221A, "$\\surd$"},
    {0x221E, "$\\infty$"},
    {0x2223, "$|$"},
    {0x2248, "$\\approx$"},
    {0x2260, "$\\neq$"},
    {0x2264, "$\\leq$"},
    {0x2265, "$\\geq$"},
    {0x2423, "\\textvisiblespace{}"},
    {0x25CB, "$\\circ$"},
    {0x25CF, "$\\bullet$"},
};

/* From U+03B1. NULL for those that LaTeX has no name for. */
static const char *const greek[] = {
    "alpha", "beta",   "gamma",   "delta",  "varepsilon", "zeta", "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",     "xi",         NULL,   "pi",   "rho",   "varsigma",
    "sigma", "tau",    "upsilon", "varphi", "chi",        "psi",  "omega"};

/* LaTeX's command for a combining accent, or 0. */
static char accent_command(gunichar mark)
{
    static const char from_0300[] = "`'^~=\0u.\"\0rHv";
    if (mark == 0x0327)
        return 'c';
    return from_0300[MIN(mark - 0x0300, sizeof from_0300 - 1)];
}

static void add_ascii(GString *out, char character, bool in_code)
{
    /* Only the typewriter font has all of these, under their own numbers, in every encoding. */
    if (strchr("\\{}~^_\"<>|$", character))
        g_string_append_printf(out, in_code ? "\\symbol{%d}" : "\\texttt{\\symbol{%d}}", character);
    else if (strchr("#%&", character))
        g_string_append_printf(out, "\\%c", character);
    else if (character == ' ' && in_code)
        g_string_append(out, "\\ ");
    else if (character == '`' || character == '\'')
        g_string_append_printf(out, "{%c}", character);
    else
        g_string_append_c(out, character);
}

/* Add a raised or lowered digit or sign; false if the character is none. */
static bool add_script(GString *out, gunichar character)
{
    bool raised = character == 0xB2 || character == 0xB3 || character == 0xB9 ||
                  (character >= 0x2070 && character < 0x2080);
    bool lowered = character >= 0x2080 && character < 0x2090;
    gunichar plain = character;
    if (raised || lowered)
        g_unichar_fully_decompose(character, TRUE, &plain, 1);
    plain = plain == 0x2212 && (raised || lowered) ? '-' : plain;
    if (plain < 0x80)
        g_string_append_printf(out, "${}%c{%c}$", raised ? '^' : '_', (char)plain);
    return plain < 0x80;
}

static void add_other(GString *out, gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (symbols[i].character == character) {
            g_string_append(out, symbols[i].latex);
            return;
        }
    gunichar letter = 0;
    gunichar mark = 0;
    bool accented = g_unichar_decompose(character, &letter, &mark) && letter < 0x80 &&
                    g_unichar_isalpha(letter) && accent_command(mark);
    if (accented)
        g_string_append_printf(out, "\\textrm{\\%c{%s%c}}", accent_command(mark),
                               letter == 'i' ? "\\" : "", (char)letter);
    else if (character - 0x03B1 < G_N_ELEMENTS(greek) && greek[character - 0x03B1])
        g_string_append_printf(out, "$\\%s$", greek[character - 0x03B1]);
    else if (!add_script(out, character))
        g_string_append_printf(out, "\\codepoint{%04X}", character);
}

static void add_text(GString *out, const char *text, bool in_code)
{
    size_t word = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        word = character == ' ' ? 0 : word + 1;
        bool starts_number = character == '-' && word == 1 && g_ascii_isdigit(at[1]) && !in_code;
        /* Two dashes would merge into one, and in some fonts so would two commas. */
        if (at > text && at[-1] == *at && (*at == '-' || *at == ','))
            g_string_append(out, "\\kern0pt");
        if (word > LONGEST_WORD || (character >= 0x2E80 && word > 1))
            g_string_append(out, "\\allowbreak{}");
        if (starts_number)
            g_string_append(out, "$-$");
        else if (character == ' ' && in_code && at > text && at[-1] == '"')
            g_string_append_c(out, '~'); /* a break would hide the space that starts a token */
        else if (character < 0x80)
            add_ascii(out, g_ascii_isspace(*at) ? ' ' : *at, in_code);
        else
            add_other(out, character);
    }
}

char *latex_escape(const char *text)
{
    g_autofree char *safe = text_safe(text);
    GString *out = g_string_new(NULL);
    add_text(out, safe, false);
    return g_string_free(out, FALSE);
}

static void add_inlines(GString *out, cmark_node *parent)
{
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        const char *command = type == CMARK_NODE_CODE     ? "\\texttt{"
                              : type == CMARK_NODE_STRONG ? "\\textbf{"
                              : type == CMARK_NODE_EMPH   ? "\\emph{"
                                                          : "";
        g_string_append(out, command);
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE)
            add_text(out, cmark_node_get_literal(node), type == CMARK_NODE_CODE);
        else if (type == CMARK_NODE_SOFTBREAK)
            g_string_append(out, " \\newline "); /* which a column of natural width ignores */
        else
            add_inlines(out, node);
        g_string_append(out, *command ? "}" : "");
    }
}

/* In characters. */
struct extent {
    double whole, word; /* of the longest cell, and of the longest word */
};

static void measure(cmark_node *cell, struct extent *extent)
{
    g_autofree char *text = markdown_words(cell);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    extent->whole = MAX(extent->whole, (double)g_utf8_strlen(text, -1));
    for (char **word = words; *word; word++)
        extent->word = MAX(extent->word, (double)MIN(g_utf8_strlen(*word, -1), LONGEST_WORD));
}

/* Each column's share of the line: room for its longest word, and a part of what is left. NULL if
 * the table fits without breaking a cell. */
static double *column_shares(const struct grid *grid)
{
    size_t columns = grid->aligns->len;
    g_autofree struct extent *extents = g_new0(struct extent, columns);
    for (guint i = 0; i < grid->cells->len; i++)
        measure(grid->cells->pdata[i], &extents[i % columns]);
    struct extent total = {0};
    for (size_t i = 0; i < columns; i++) {
        extents[i].whole = MIN(extents[i].whole, LINE_CHARS);
        total.whole += extents[i].whole + GAP_CHARS;
        total.word += extents[i].word + GAP_CHARS;
    }
    if (total.whole <= LINE_CHARS || total.whole == total.word)
        return NULL;
    double line = MAX(total.word, LINE_CHARS);
    double spare = (line - total.word) / (total.whole - total.word);
    double *shares = g_new(double, columns);
    for (size_t i = 0; i < columns; i++)
        shares[i] =
            (extents[i].word + GAP_CHARS + spare * (extents[i].whole - extents[i].word)) / line;
    return shares;
}

char *grid_latex(const struct grid *grid)
{
    size_t columns = grid->aligns->len;
    g_assert(columns > 0);
    g_autofree double *shares = column_shares(grid);
    const char *environment = grid->is_long ? "longtable" : "tabular";
    GString *out = g_string_new(NULL);
    const char *size = grid->is_long ? "{\\footnotesize\n" : shares ? "{\\small%\n" : "";
    g_string_printf(out, "%s\\begin{%s}{", size, environment);
    for (size_t i = 0; i < columns; i++) {
        if (shares)
            g_string_append_printf(out, "p{\\dimexpr0.%03d\\linewidth-2\\tabcolsep}",
                                   (int)(shares[i] * 999));
        else
            g_string_append_c(out, grid->aligns->str[i]);
    }
    g_string_append(out, "}\n\\hline\n");
    for (guint i = 0; i < grid->cells->len; i++) {
        char align = grid->aligns->str[i % columns];
        if (shares)
            g_string_append(out, align == 'r'   ? "\\raggedleft "
                                 : align == 'c' ? "\\centering "
                                                : "\\raggedright ");
        /* Outside braces, a [ or * that starts a row would be read as a part of the last one's end.
         */
        g_string_append_c(out, '{');
        add_inlines(out, grid->cells->pdata[i]);
        g_string_append(out, (i + 1) % columns ? "} & " : "} \\tabularnewline\n");
        if (i + 1 == columns)
            g_string_append(out, grid->is_long ? "\\hline\n\\endhead\n" : "\\hline\n");
        else if (grid->is_long && (i + 1) % columns == 0 && i + 1 < grid->cells->len)
            g_string_append(out, "\\hline\n");
    }
    g_string_append_printf(out, "\\hline\n\\end{%s}%s\n", environment, *size ? "}" : "");
    if (strstr(out->str, "\\codepoint"))
        g_string_prepend(out, LATEX_CODEPOINT);
    return g_string_free(out, FALSE);
}
