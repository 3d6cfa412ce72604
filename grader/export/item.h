/* The things that are exported, and where they are found. Only what a handout shows is read. */
#ifndef EXPORT_ITEM_H
#define EXPORT_ITEM_H

#include "core/course/course.h"
#include "export/grid.h"

/* A table or a picture. */
struct item {
    char *name; /* of its files, without an ending */
    char *title;
    struct grid *table; /* NULL for a picture */
    struct grid *whole; /* for the CSV file, where `table` leaves something out; or NULL */
    char *picture;      /* the path of an SVG file, or NULL */
    GPtrArray *sets;    /* the data sets that it may come from, each an nt_data of the catalogue */
    bool sets_unsure;   /* they are all of the lesson's, since nothing tells which it uses */
};

/* A lesson, or a page such as the primer, with all that it has. */
struct chapter {
    char *id, *title;
    GPtrArray *sets; /* all that it draws on */
    GPtrArray *items;
};

/* Add an item with no contents yet. Its name is made from `name`, and is new in the chapter. */
struct item *chapter_add(struct chapter *chapter, const char *name, const char *title);

void item_credit_all(struct item *item, const struct chapter *chapter);

struct chapter *chapter_new(const char *id);
void chapter_free(void *chapter);

/* shown.c: add the tables and the pictures of the chapter's README, and take its title. */
bool chapter_add_shown(struct chapter *chapter, GError **error);

/* cases.c: add a table of the visible cases of each function. */
bool chapter_add_cases(struct chapter *chapter, const struct lesson *lesson, GError **error);

#endif
