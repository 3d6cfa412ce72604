/* The student's own functions, each lesson's in a confined worker. When one asks for a stage, the
 * student's own version of that stage answers. */
#ifndef STUDENT_GENERATE_PROGRAMS_H
#define STUDENT_GENERATE_PROGRAMS_H

#include "core/run/run.h"
#include "student/generate/plan.h"

typedef struct programs {
    const struct plan *plan;
    enum build build;
    const char *substitute; /* NULL, or a file to compile in place of the student's */
    GHashTable *by_lesson;
    char *failure; /* why the student's code first failed to return; NULL while it has not */
} Programs;

struct programs *programs_new(const struct plan *plan, enum build build);
void programs_free(struct programs *programs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Programs, programs_free)

/* Make a measured call. Returns false only for a fault of the program; if the student's code does
 * not return, that sets programs->failure. */
bool programs_call(struct programs *programs, const struct call *call, struct outcome *outcome,
                   GError **error);

/* Set an input from numbers, if the function has one of that name. */
void call_set_numbers(struct call *call, const char *name, const double *numbers, size_t count);

#endif
