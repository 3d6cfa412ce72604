#include "class/table.h"

#include "core/base/text.h"

#include <csv.h>
#include <math.h>

struct parse {
    GPtrArray *rows;
    GArray *row;
    size_t start, at;
};

static void clear_cell(void *cell)
{
    g_free(((struct cell *)cell)->text);
}

static void end_cell(void *bytes, size_t size, void *data)
{
    struct parse *parse = data;
    if (!parse->row) {
        parse->row = g_array_new(FALSE, FALSE, sizeof(struct cell));
        g_array_set_clear_func(parse->row, clear_cell);
        g_ptr_array_add(parse->rows, parse->row);
    }
    struct cell cell = {g_strstrip(text_safe_bytes(bytes, size)), parse->start, parse->at};
    g_array_append_val(parse->row, cell);
    parse->start = parse->at + 1;
}

static void end_row(G_GNUC_UNUSED int ending, void *data)
{
    struct parse *parse = data;
    parse->row = NULL;
    parse->start = parse->at + 1;
}

GPtrArray *table_parse(const char *bytes, size_t size, char separator)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct parse parse = {.rows = rows};
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        parse.start = 3;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    /* A byte at a time, since libcsv does not tell where a cell lies. */
    for (parse.at = parse.start; parse.at < size; parse.at++)
        csv_parse(&parser, bytes + parse.at, 1, end_cell, end_row, &parse);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, end_cell, end_row, &parse) == 0;
    csv_free(&parser);
    return closed ? g_steal_pointer(&rows) : NULL;
}

guint table_width(const GPtrArray *rows, guint row)
{
    return row < rows->len ? ((const GArray *)rows->pdata[row])->len : 0;
}

const struct cell *table_cell(const GPtrArray *rows, guint row, guint column)
{
    if (column >= table_width(rows, row))
        return NULL;
    return &g_array_index((const GArray *)rows->pdata[row], struct cell, column);
}

const char *table_text(const GPtrArray *rows, guint row, guint column)
{
    const struct cell *cell = table_cell(rows, row, column);
    return cell ? cell->text : "";
}

GString *table_new(void)
{
    return g_string_new("\xef\xbb\xbf");
}

void table_add_text(GString *table, const char *text)
{
    g_autofree char *inert = text_inert(text);
    size_t size = csv_write(NULL, 0, inert, strlen(inert));
    g_autofree char *quoted = g_malloc0(size + 1);
    csv_write(quoted, size, inert, strlen(inert));
    g_string_append_printf(table, "%s,", strpbrk(inert, ",;\"\t\n") ? quoted : inert);
}

void table_add_number(GString *table, double number)
{
    g_string_append_printf(table, "%s,", isnan(number) ? "" : figure(number).text);
}

void table_end_row(GString *table)
{
    table->str[table->len - 1] = '\n';
}

struct figure figure(double number)
{
    struct figure figure;
    g_ascii_formatd(figure.text, sizeof figure.text, "%.12g", round(number * 100) / 100 + 0.0);
    return figure;
}

struct figure signed_figure(double number)
{
    struct figure with_sign = {""};
    if (fabs(number) >= 0.005)
        g_snprintf(with_sign.text, sizeof with_sign.text, "%s%.24s", number < 0 ? "−" : "+",
                   figure(fabs(number)).text);
    return with_sign;
}
