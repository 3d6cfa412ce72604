/* How options look to a student who knows nothing of the lesson.
 *
 * A measure gives each option a number. It makes one blind rule for each rank: take the option
 * that has the lowest number, the second lowest, and so on. */
#ifndef QUIZ_LOOKS_H
#define QUIZ_LOOKS_H

#include "quiz/question.h"

enum measure {
    /* Of any option by itself. */
    MEASURE_LENGTH,
    MEASURE_VARIETY,
    MEASURE_ECHO,
    MEASURE_FIRST_NUMBER,
    MEASURE_SUM,
    MEASURE_ROUNDNESS,
    MEASURE_ZEROS,
    /* Of a result. */
    MEASURE_HEARSAY,
    /* Of a change to a line. */
    MEASURE_LINE,
    MEASURE_EDIT,
    MEASURE_LIKE_LISTED,
    MEASURE_GROWTH,
    MEASURE_LISTED_LENGTH,
    MEASURE_DEPTH,
    MEASURE_UNUSED_NAMES,
    MEASURE_NEW_NAMES,
    MEASURE_NEW_TOLD_NAMES,
    MEASURE_NEW_CONSTANTS,
    /* Of an option beside the other three. */
    MEASURE_LIKENESS,
    MEASURE_TWIN,
    MEASURE_SHARED_WORDS,
    MEASURE_VOTES,
    MEASURE_OFF_MEAN,
    MEASURE_GAP,
    MEASURE_SAME_LINE,
    MEASURE_OFF_LINES,
    MEASURES
};

extern const char *const measure_names[MEASURES];

/* What each rule scores on one version. Options that tie share the mark. */
struct marks {
    double of[MEASURES][OPTIONS];
};

/* The options that a version could offer, numbered as they are added. The first is the right one.
 */
typedef struct looks Looks;

/* stem is the HTML of the question. For changes, it is without the listing. */
struct looks *looks_new(const char *stem);
void looks_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Looks, looks_free)

/* wins is how many earlier versions had this result as their answer. */
void looks_add_result(struct looks *looks, const char *html, guint wins);

/* The option that puts `code` in place of listed[line]. The list ends with NULL. */
void looks_add_change(struct looks *looks, char *const *listed, size_t line, const char *code);

guint looks_count(const struct looks *looks);

/* The marks if these options are offered, of which the first is the right one. */
void looks_mark(const struct looks *looks, const guint offered[OPTIONS], struct marks *marks);

#endif
