/* Which file counts for a lesson: the one in FROM, or the one that OUT/files/ has from before. */
#ifndef CLASS_HISTORY_H
#define CLASS_HISTORY_H

#include "class/class.h"

/* What FROM has for one student and lesson. Texts that do not apply are NULL. */
struct offer {
    GBytes *file;
    char *path;
    char *absence; /* why there is no file */
    bool failed;   /* the absence is the machine's doing */
    char *note;    /* how the file was chosen */
    char *doubt;   /* why its score would not be final */
    enum {
        SURE,
        SURE_IF_PASSED,  /* the note becomes a doubt unless the file earns every point */
        SURE_IF_COMPILED /* or unless it compiles */
    } certainty;
    char *digest;    /* of the file and its rivals; NULL if there is neither */
    guint64 upload;  /* higher for later work; 0 where that is unknown */
    gint64 modified; /* the time in a Moodle download, or 0 */
    bool late;
};

/* An array of so many empty offers. */
GArray *offers_new(guint count);

/* choose.c: an offer for each of the run's lessons. Adds to listing what became of each file. */
GArray *offers_find(const struct run *run, const struct student *student, json_t *listing);

/* Whether a file has no work in it. */
bool file_is_untouched(const struct run *run, const struct lesson *lesson, GBytes *file);

/* What earlier runs left for one student and lesson. A result holds it under "history". */
typedef struct history {
    GBytes *kept;    /* the file under OUT/files/, or NULL */
    char *graded;    /* the hash of the file that the last run left there, or "" */
    GPtrArray *seen; /* the digests of the offers so far, the latest last */
    guint64 upload;  /* of the latest */
    gint64 modified;
    bool mended;     /* the instructor has changed the kept file */
    char *doubt;     /* stands until an offer or the instructor settles it */
    bool unnumbered; /* it came from Canvas, in a version that did not record the upload */
    bool late;
} History;

/* earlier is the student's last result, or NULL. */
struct history *history_read(const struct run *run, const char *key, const json_t *earlier,
                             const struct lesson *lesson);
json_t *history_json(const struct history *history);
void history_free(struct history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

enum choice {
    TAKE_OFFER,
    KEEP_NOTHING_OFFERED,
    KEEP_OVER_OLDER,
    KEEP_OVER_STUB,
    KEEP_MENDED,
    KEEP_IN_DOUBT
};

/* Choose, and bring the history up to date. */
enum choice history_choose(const struct run *run, const struct lesson *lesson, const char *key,
                           struct history *history, const struct offer *offer);

/* assess.c. Grade a student on some offers and on what OUT has, write their files, and return
 * their row. offers is NULL for a student whom FROM lacks. */
json_t *student_judge(const struct run *run, json_t *who, const GArray *offers, json_t *listing);

/* student.c. A new object with some of an object's members, named with spaces between them. */
json_t *pick_members(const json_t *object, const char *names);

/* The student's last result in OUT; NULL if there is none. */
json_t *earlier_result(const struct run *run, const char *key);

#endif
