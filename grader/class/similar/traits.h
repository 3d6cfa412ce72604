/* What a student has put into a file that the course did not give them, as hashes of short runs of
 * code and of words. Layout, the order of functions and the names of variables make no difference.
 */
#ifndef CLASS_SIMILAR_TRAITS_H
#define CLASS_SIMILAR_TRAITS_H

#include "core/course/course.h"

enum trait_kind {
    TRAIT_CODE,      /* a run of tokens, or a whole function */
    TRAIT_COMMENT,   /* a run of words, or a whole function with its comments */
    TRAIT_BEHAVIOUR, /* a wrong output */
    TRAIT_KEY        /* whole files: it helps to find a match, and is no evidence itself */
};

/* A part of a file is one of the lesson's functions, with its helpers and its comments. */
enum {
    PARTS = 16,
    PART_OTHER = PARTS - 1
};

struct trait {
    guint64 hash;
    float bits;   /* roughly how surprising it is to someone who knows the course's text */
    guint32 line; /* from 1; 0 if it is in no one line */
    guint8 kind, part;
    bool opening; /* in a comment above the first #include */
};

/* `taught` is the set of the hashes of all that the course gives to everyone. */
GHashTable *taught_new(void);
void taught_add_source(GHashTable *taught, const char *source);
void taught_add_prose(GHashTable *taught, const char *text);
/* Add a text's phrases with any one word changed, as when a variable is renamed in comments too. */
void taught_add_variations(GHashTable *taught, const char *text);

static inline bool taught_has(GHashTable *taught, guint64 hash)
{
    return g_hash_table_contains(taught, GSIZE_TO_POINTER(hash));
}

/* An array of struct trait, of which the last is the key of the whole file. Any text can be read.
 */
GArray *traits_read(GHashTable *taught, const struct lesson *lesson, const char *source);

/* Add that a function of the lesson gives a wrong output, which `outcome` describes. */
void traits_add_behaviour(GArray *traits, const struct lesson *lesson, const char *function,
                          const char *outcome);

/* The hash of a sequence, from that of its start and its next element. */
static inline guint64 hash_extend(guint64 hash, guint64 next)
{
    hash = (hash ^ next) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

static inline guint64 hash_text(const char *text)
{
    guint64 hash = 1;
    while (*text)
        hash = hash_extend(hash, (guchar)*text++);
    return hash;
}

#endif
