/* Which file counts for a lesson: the one in FROM, or the one that OUT/files/ has from before. */
#ifndef CLASS_HISTORY_H
#define CLASS_HISTORY_H

#include "class/offers.h"

/* A new record, with the kept file. earlier is the student's last result, or NULL. */
struct history *history_read(const struct run *run, const char *key,
                             const struct student_result *earlier, const struct lesson *lesson);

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

#endif
