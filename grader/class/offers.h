/* What a student's submission offers for each lesson. */
#ifndef CLASS_OFFERS_H
#define CLASS_OFFERS_H

#include "class/roster.h"
#include "class/run.h"

/* What FROM has for one student and lesson. Texts that do not apply are NULL. */
struct offer {
    GBytes *file;
    char *path;
    char *absence;  /* why there is no file */
    bool failed;    /* the file is there, and could not be read */
    char *note;     /* how the file was chosen */
    char *doubt;    /* why its score would not be final */
    char *if_zero;  /* a doubt that applies if the file is missing, a stub, or does not compile */
    bool untouched; /* the file is a stub; known only with if_zero */
    enum {
        SURE,
        SURE_IF_PASSED,  /* the note becomes a doubt unless the file earns every point */
        SURE_IF_COMPILED /* the note becomes a doubt unless the file compiles */
    } certainty;
    char *digest;    /* of the file and its rivals; NULL if there is neither */
    guint64 upload;  /* higher for later work; 0 where that is unknown */
    double modified; /* the time in a Moodle download, or 0 */
    bool late;
};

/* An array of so many empty offers. */
GArray *offers_new(guint count);

/* An offer for each of the run's lessons. Adds a struct listed_file to listing for each file. */
GArray *offers_find(const struct run *run, const struct submission *submission, GPtrArray *listing);

/* Whether a file has no work in it. */
bool file_is_untouched(const struct run *run, const struct lesson *lesson, GBytes *file);

#endif
