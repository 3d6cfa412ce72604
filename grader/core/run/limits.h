/* What the compiler and a worker may use, whatever the grader inherited from its shell. */
#ifndef CORE_RUN_LIMITS_H
#define CORE_RUN_LIMITS_H

#include "core/course/course.h"

enum {
    TOOL_FILE_SIZE = 64 << 20
};

enum child {
    CHILD_TOOL,
    CHILD_WORKER
};

/* Undo what this process inherited that would keep it from running children or writing files. */
void limits_loosen(void);

/* Between fork and exec: give this process its limits, and the usual handling of signals. */
void limits_impose(enum child child, const struct caps *caps);

/* Fail, naming the option of ulimit, if a hard limit gives a child less than it is due. Its failure
 * may then be the machine's doing. */
bool limits_suffice(enum child child, const struct caps *caps, GError **error);

#endif
