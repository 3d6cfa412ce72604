/* CSV files, on top of libcsv. */
#ifndef CLASS_TABLE_H
#define CLASS_TABLE_H

#include "core/base/fail.h"

struct cell {
    char *text;        /* safe, and without the space around it */
    size_t start, end; /* of its bytes in the file, with any quotes */
};

/* The rows of a file, each a GArray of struct cell. NULL if a quote is never closed. */
GPtrArray *table_parse(const char *bytes, size_t size, char separator);

/* A cell, or NULL past the end of its row. */
const struct cell *table_cell(const GPtrArray *rows, guint row, guint column);
const char *table_text(const GPtrArray *rows, guint row, guint column); /* "" for no cell */
guint table_width(const GPtrArray *rows, guint row);

/* A new file, whose byte-order mark tells Excel that it is UTF-8. */
GString *table_new(void);

/* Add a cell. No spreadsheet takes the text for a formula, and NaN leaves a number's cell empty. */
void table_add_text(GString *table, const char *text);
void table_add_number(GString *table, double number);
void table_end_row(GString *table);

/* A number to at most two decimals, as every table and page shows scores. */
struct figure {
    char text[32];
};
struct figure figure(double number);

/* The same for a page, with its sign; empty for 0 and NaN. */
struct figure signed_figure(double number);

#endif
