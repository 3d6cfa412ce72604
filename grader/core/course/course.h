/* The course in the current folder: its settings and its lessons. */
#ifndef CORE_COURSE_COURSE_H
#define CORE_COURSE_COURSE_H

#include "core/course/function.h"

#define COURSE_FILE "lessons/course.ini"
#define PRIVATE_SEED_FILE "solutions/seed"

/* A record, of lesson.json. */
struct lesson {
    char *id;     /* "05-top-p" */
    char *number; /* "05"; the whole id if another lesson has the same number */
    char *title;
    char *file;   /* "top_p.c" */
    char *header; /* "top_p.h" */
    /* Paths from the top of the course. */
    char *exercise, *stub, *solution, *table;
    bool has_solution; /* false in a handout, where only the visible cases can be run */
    double points;
    GPtrArray *functions; /* of struct function */
};

struct caps {
    double call_ms, memory_mb, output_kb, source_kb, compile_seconds;
};

/* What lateness costs, in percent of an assignment's points. */
struct late_rule {
    double grace_minutes;
    double percent, percent_per_day, percent_most;
};

struct assignment {
    char *name;
    char *lessons; /* as course_select takes them */
    char *column;  /* its title in a gradebook */
    char *due;     /* as it was typed, or "" */
    struct late_rule late;
};

typedef struct course {
    char *title;
    char *seed; /* the private seed if there is one, else the course file's */
    double points, visible_percent;
    bool diagnosis; /* whether to tell students where their code goes wrong */
    struct caps caps;
    GPtrArray *lessons;     /* of struct lesson, in order */
    GPtrArray *assignments; /* of struct assignment, in the course file's order */
} Course;

struct course *course_open(GError **error);
void course_free(struct course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* The lessons that words names, in course order: numbers, ranges (01-03), names, paths or function
 * names, divided by spaces or commas. NULL means all. The lessons stay the course's. */
GPtrArray *course_select(const struct course *course, const char *words, GError **error);

/* The lessons that ASSIGNMENT= or LESSON= stands for. Either may be NULL, and with neither, all are
 * chosen. assignment may be NULL, and otherwise receives the one that was named. */
GPtrArray *course_choose(const struct course *course, const char *name, const char *words,
                         const struct assignment **assignment, GError **error);

/* "15-tokens and 15-typical", for the caller to free; NULL unless several have that number. */
char *course_sharers(const struct course *course, guint64 number);

/* The lesson with that id, or NULL. */
const struct lesson *course_lesson(const struct course *course, const char *id);

/* A function of any lesson, or NULL. lesson may be NULL, and otherwise receives its lesson. */
const struct function *course_function(const struct course *course, const char *name,
                                       const struct lesson **lesson);

/* A function of one lesson, or NULL. */
const struct function *lesson_function(const struct lesson *lesson, const char *name);

/* "lessons/05-top-p/README.md" from "lessons" and "README.md". */
char *lesson_path(const struct lesson *lesson, const char *top, const char *name);

/* Fill in a course, whose lessons are loaded, from the text of its course file. */
bool course_read_settings(struct course *course, const char *text, GError **error);

#endif
