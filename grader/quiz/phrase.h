/* A piece of a printed page as the eye takes it in: its characters, words and numbers. */
#ifndef QUIZ_PHRASE_H
#define QUIZ_PHRASE_H

#include <glib.h>
#include <stdbool.h>

typedef struct phrase {
    char *text;       /* with no space around it */
    GPtrArray *words; /* of texts: its names and numbers, in order */
} Phrase;

struct phrase *phrase_new(const char *text);
struct phrase *phrase_from_html(const char *html);
void phrase_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phrase, phrase_free)

bool word_is_number(const char *word);

/* How often a word occurs. */
guint phrase_count(const struct phrase *phrase, const char *word);

/* How many different words are in both. */
guint phrase_shared_words(const struct phrase *a, const struct phrase *b);

/* At how many places both have the same word. */
guint phrase_agreements(const struct phrase *a, const struct phrase *b);

/* The fewest characters to add, remove or replace to make one into the other. */
guint phrase_distance(const struct phrase *a, const struct phrase *b);

/* The share of their characters that they have in common and in order, from 0 to 1. */
double phrase_likeness(const struct phrase *a, const struct phrase *b);

#endif
