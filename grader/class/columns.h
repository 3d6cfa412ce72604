/* Finding the columns of a sheet whose header and service are known. */
#ifndef CLASS_COLUMNS_H
#define CLASS_COLUMNS_H

#include "class/sheet.h"

/* The first column whose header is an assignment's; NO_COLUMN if there is none. */
guint columns_first_assignment(const struct sheet *sheet);

/* Find the grade, its maximum and the columns that go with it. The titles are sheet_read's. */
bool columns_find(struct sheet *sheet, const char *path, const char *typed, const char *title,
                  GError **error);

#endif
