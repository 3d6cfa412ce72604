/* The forms of a question's function: the solution's own, and those with mistakes. */
#ifndef QUIZ_LISTING_H
#define QUIZ_LISTING_H

#include "core/run/solver.h"
#include "quiz/question.h"

struct listing {
    const struct mistake *mistake; /* NULL for the solution */
    char **lines;                  /* the function, without comments and empty lines */
    size_t changed;          /* for a fault: the index of the one line that is not the solution's */
    char *source;            /* the whole file */
    struct program *program; /* once it has been run */
};

typedef struct listings {
    struct solver *solver;
    const struct lesson *lesson;
    const struct question *question;
    GPtrArray *all;      /* of struct listing: the solution, then each of the question's mistakes */
    GHashTable *changed; /* those from listing_with_line, by their text */
} Listings;

/* NULL on failure. */
struct listings *listings_new(struct solver *solver, const struct lesson *lesson,
                              const struct question *question, GError **error);
void listings_free(struct listings *listings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listings, listings_free)

/* A listing that also has the changed line of another. It stays the set's. */
struct listing *listing_with_line(struct listings *listings, const struct listing *listing,
                                  const struct listing *other);

/* As program_call, compiling on first use. */
bool listing_call(const struct listings *listings, struct listing *listing, const struct call *call,
                  struct outcome *outcome, GError **error);

void html_add_listing(GString *html, const struct listing *listing, bool numbered);

#endif
