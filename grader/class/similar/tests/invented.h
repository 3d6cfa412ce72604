/* Invented classes with planted copies, for the tests and the benchmark of similar/. Their students
 * draw on the model-written answers under solutions/, which were made for the diagnosis. */
#ifndef CLASS_SIMILAR_TESTS_INVENTED_H
#define CLASS_SIMILAR_TESTS_INVENTED_H

#include "class/similar/pairs.h"

/* How innocent students choose among a lesson's answers. */
enum habit {
    HABIT_EVEN,   /* for each function, any answer is as likely as another */
    HABIT_SKEWED, /* a few answers are common, and many are rare */
    HABIT_STYLED, /* a student mostly follows one of a dozen styles, through all lessons */
    HABIT_FILES,  /* skewed, and they take whole files */
    HABITS
};

enum plant {
    PLANT_NONE,
    PLANT_LESSON, /* one lesson, which its author wrote as nobody else did */
    PLANT_RING,   /* likewise, but five copy it */
    PLANT_PLAIN,  /* every lesson, from an author who is no different from the rest */
    PLANT_MARKED, /* every lesson, from one who has added a line and a comment of their own to each
                   */
    PLANTS
};

typedef struct invented {
    const GPtrArray *lessons;
    guint students;
    char **files;       /* by student, then lesson */
    guint *authors;     /* whose work each student has: their own, unless they copied */
    enum plant *plants; /* for a copier */
} Invented;

struct invented *invented_new(const GPtrArray *lessons, guint students, enum habit habit,
                              guint32 seed);
void invented_free(struct invented *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invented, invented_free)

/* A source with its variables renamed. The flags say what else is done to it. */
enum {
    DISGUISE_LAYOUT = 1,
    DISGUISE_NO_COMMENTS = 2,
    DISGUISE_PADDING = 4,
    DISGUISES = 8
};
char *disguised(const char *source, guint flags, guint32 seed);

/* The answers in solutions/ID/wrong/SET.txt, without their labels. */
GPtrArray *labelled_answers(const struct lesson *lesson, const char *set, bool only_free);

/* The pairs among files that are ordered by student, then lesson. */
GArray *pairs_among(GHashTable *taught, const GPtrArray *lessons, char *const *files,
                    guint students);

struct findings {
    guint copiers[PLANTS], found[PLANTS]; /* found: listed with their author */
};

/* Returns how many of the pairs were not planted. */
guint findings_add(struct findings *findings, const struct invented *class, const GArray *pairs);

#endif
