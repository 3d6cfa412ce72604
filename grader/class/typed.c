#include "class/typed.h"

#include "class/sheet.h"
#include "core/base/files.h"
#include "core/base/text.h"

enum {
    TYPED_MB = 16,
    TOP_ROWS = 30,     /* in which the header may be */
    TITLED_CELLS = 200 /* of a row, that are looked at for titles */
};

char *typed_title(const struct typed *typed, guint row, guint column)
{
    g_autofree char *bare =
        text_replace(table_text(typed->rows, row, column), "(?<=\\S) *\\([^()]*\\)\\z|:\\z", "");
    return sheet_plain(g_strdelimit(bare, "_-", ' '));
}

bool typed_is(const struct typed *typed, guint row, guint column, const char *pattern)
{
    g_autofree char *title = typed_title(typed, row, column);
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", pattern);
    g_autofree char *match = text_match(title, whole);
    return match != NULL;
}

char *typed_place(const struct typed *typed, guint row)
{
    g_autofree char *path = text_safe(typed->path);
    return g_strdup_printf("%s, row %u", path, typed->numbers[row]);
}

static guint line_of(const char *text, size_t position)
{
    guint line = 1;
    for (size_t at = 0; at < position; at++)
        line += text[at] == '\n';
    return line;
}

static char *typed_text(const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read_bytes(path, (TYPED_MB << 20) + 1, error);
    if (!file)
        return NULL;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    g_autoptr(GString) text = text_decode(bytes, size);
    /* Files that were joined have byte-order marks within, and some exports pad with NULs. */
    bool binary = g_str_has_prefix(text->str, "PK\3\4") || g_str_has_prefix(text->str, "\xd0\xcf");
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++)
        if (g_str_has_prefix(text->str + i, "\xef\xbb\xbf"))
            i += 2;
        else if (text->str[i])
            text->str[kept++] = text->str[i];
    g_string_truncate(text, kept);
    const char *valid = NULL;
    if (size > TYPED_MB << 20)
        (void)fail_with(error, "%s is larger than the limit of %d MB.", path, TYPED_MB);
    else if (binary)
        (void)fail_with(error, "%s is a workbook. Save it as \"CSV UTF-8\".", path);
    else if (!text->str[strspn(text->str, " \t\n")])
        (void)fail_with(error, "%s is empty. Save it again, or remove it.", path);
    else if (g_utf8_validate(text->str, -1, &valid))
        return text_replace(text->str, "^```\\w*$", "");
    if (valid)
        (void)fail_with(error, "%s, line %u, is not UTF-8. Save the file as \"CSV UTF-8\".", path,
                        line_of(text->str, (size_t)(valid - text->str)));
    return NULL;
}

/* Find the header, and say how well the separator fits: by its titles, and then by the cells. */
static guint choose_header(struct typed *typed, const char *titles)
{
    guint most = 0;
    guint cells = 0;
    typed->header = NO_HEADER;
    for (guint row = 0; row < MIN(typed->rows->len, TOP_ROWS); row++) {
        guint width = MIN(table_width(typed->rows, row), TITLED_CELLS);
        guint known = 0;
        for (guint column = 0; column < width; column++)
            known += typed_is(typed, row, column, titles);
        typed->header = known > most ? row : typed->header;
        most = MAX(most, known);
        cells += width;
    }
    return most * (TOP_ROWS * TITLED_CELLS + 1) + cells;
}

/* A quote that is left open runs on to one in a later row, and takes the rows between for text. */
static bool check_quotes(const struct typed *typed, GError **error)
{
    for (guint row = 0; row < typed->rows->len; row++)
        for (guint column = 0; column < table_width(typed->rows, row); column++) {
            const struct cell *cell = table_cell(typed->rows, row, column);
            size_t quotes = 0;
            for (size_t at = cell->start; at < cell->end; at++)
                quotes += typed->text[at] == '"';
            g_autofree char *place =
                quotes % 2 && strchr(cell->text, '\n') ? typed_place(typed, row) : NULL;
            if (place)
                return fail_with(error, "%s has a quote that is never closed.", place);
        }
    return true;
}

static void number_rows(struct typed *typed)
{
    typed->numbers = g_new(guint, typed->rows->len);
    size_t next = 0;
    guint number = 0;
    for (guint row = 0; row < typed->rows->len; row++) {
        for (; next < table_cell(typed->rows, row, 0)->start; next++)
            number += typed->text[next] == '\n';
        typed->numbers[row] = ++number;
        next = table_cell(typed->rows, row, table_width(typed->rows, row) - 1)->end + 1;
    }
}

struct typed *typed_read(const char *path, const char *titles, GError **error)
{
    g_autoptr(Typed) best = g_new0(struct typed, 1);
    best->path = g_strdup(path);
    best->text = typed_text(path, error);
    if (!best->text)
        return NULL;
    guint fit = 0;
    bool unclosed = false;
    for (const char *separator = ",;\t"; *separator; separator++) {
        struct typed trial = {best->path, best->text, *separator, NULL, NULL, NO_HEADER};
        trial.rows = table_parse(best->text, strlen(best->text), *separator);
        unclosed |= !trial.rows;
        guint own = trial.rows ? choose_header(&trial, titles) : 0;
        GPtrArray *worse = own > fit ? best->rows : trial.rows;
        if (own > fit)
            *best = trial;
        fit = MAX(fit, own);
        g_clear_pointer(&worse, g_ptr_array_unref);
    }
    guint widest = 0;
    for (guint row = 0; best->rows && row < best->rows->len; row++)
        widest = MAX(widest, table_width(best->rows, row));
    if (!best->rows || (unclosed && widest < 2)) {
        g_autofree char *before = text_match(best->text, "(?s)\\A(.*(?:^|[,;\\t]) *)\"");
        (void)fail_with(error,
                        "%s has a quote that is never closed, near line %u. Double any quote "
                        "within a quoted cell.",
                        path, line_of(best->text, before ? strlen(before) : 0));
        return NULL;
    }
    number_rows(best);
    return check_quotes(best, error) ? g_steal_pointer(&best) : NULL;
}

void typed_free(struct typed *typed)
{
    g_free(typed->path);
    g_free(typed->text);
    g_free(typed->numbers);
    g_clear_pointer(&typed->rows, g_ptr_array_unref);
    g_free(typed);
}
