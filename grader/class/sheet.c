/* What the cells of a gradebook say. */
#include "class/sheet.h"

#include "core/base/text.h"

#include <math.h>

char *sheet_plain(const char *text)
{
    g_autofree char *safe = text_safe(text);
    g_autofree char *folded = g_utf8_casefold(safe, -1);
    char *plain = g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));
    const char *rest = plain + strspn(plain, G_CSET_DIGITS);
    const char *from = plain;
    if (rest > plain && (!*rest || (strchr(".,", *rest) && !rest[1 + strspn(rest + 1, "0")]))) {
        plain[rest - plain] = '\0';
        while (from[0] == '0' && from[1])
            from++;
    }
    char *to = plain;
    for (; *from; from++)
        if (!g_ascii_isspace(*from) || !g_ascii_isspace(from[1]))
            *to++ = g_ascii_isspace(*from) ? ' ' : *from;
    *to = '\0';
    return plain;
}

double sheet_number(const char *text)
{
    g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    /* Where a number has both marks, the first is between thousands. */
    g_autofree char *pointed =
        strchr(normal, ',') && strchr(normal, '.')
            ? text_replace(normal, "^(\\d{1,3})[.,](?=\\d{3}[.,]\\d+$)", "\\1")
            : g_strdup(normal);
    g_strdelimit(pointed, ",", '.');
    char *end;
    double number = g_ascii_strtod(pointed, &end);
    return end > pointed && !*end && isfinite(number) ? number : NAN;
}

bool sheet_is_blank(const char *text)
{
    return !*text || strcmp(text, "-") == 0;
}

bool sheet_shows(const char *text, double score)
{
    return fabs(sheet_number(text) - score) < 0.001;
}

double sheet_score(const struct sheet *sheet, double score, double max_score)
{
    if (sheet->maximum > 0 && max_score > 0)
        score *= sheet->maximum / max_score;
    return sheet_number(figure(score).text);
}

guint sheet_column_with(const struct sheet *sheet, guint row, const char *wanted)
{
    for (guint column = 0; column < table_width(sheet->rows, row); column++) {
        g_autofree char *plain = sheet_plain(table_text(sheet->rows, row, column));
        if (strcmp(plain, wanted) == 0)
            return column;
    }
    return NO_COLUMN;
}

guint sheet_column(const struct sheet *sheet, const char *title)
{
    return sheet_column_with(sheet, sheet->header, title);
}

char *sheet_participant(const char *text)
{
    g_autofree char *plain = sheet_plain(text);
    const char *digits = plain + strcspn(plain, G_CSET_DIGITS);
    bool fits = digits > plain && *digits && !digits[strspn(digits, G_CSET_DIGITS)];
    return fits ? sheet_plain(digits) : NULL;
}

char *sheet_person(const struct sheet *sheet, guint row)
{
    const char *text = row > sheet->header ? table_text(sheet->rows, row, sheet->id) : "";
    if (sheet->service == FROM_MOODLE)
        return sheet_participant(text);
    g_autofree char *name = sheet_plain(table_text(sheet->rows, row, sheet->name));
    return *text && strcmp(name, "points possible") != 0 ? sheet_plain(text) : NULL;
}

void sheet_free(struct sheet *sheet)
{
    g_bytes_unref(sheet->bytes);
    g_clear_pointer(&sheet->rows, g_ptr_array_unref);
    for (size_t i = 0; i < INDEXES; i++)
        g_clear_pointer(&sheet->index[i], g_hash_table_unref);
    g_free(sheet->stamp);
    g_free(sheet->awaits);
    g_free(sheet);
}
