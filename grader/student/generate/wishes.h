/* What the user asked `make generate` for. */
#ifndef STUDENT_GENERATE_WISHES_H
#define STUDENT_GENERATE_WISHES_H

#include "core/base/fail.h"

/* A setting of the sampler. It fills the argument of the same name. */
struct dial {
    const char *name; /* the make setting is this in capitals */
    double neutral;   /* the default, which changes nothing */
    double least, most;
    bool whole;
};

enum {
    DIALS = 7,
    MOST_TOKENS = 10000
};
extern const struct dial dials[DIALS];

/* The settings as they were typed; NULL where they were not given. */
struct typed {
    char *data, *server, *model, *prompt, *seed, *tokens;
    char *dials[DIALS];
};

struct wishes {
    const struct typed *typed;
    uint64_t seed; /* a fresh one if none was given */
    size_t tokens;
    double values[DIALS];
};

/* Options that fill in typed, for GLib's parser. The caller frees the array with g_free. */
GOptionEntry *wishes_options(struct typed *typed);

/* Check the settings, naming any that is out of range or makes no sense with the others. */
bool wishes_read(const struct typed *typed, struct wishes *wishes, GError **error);

/* Whether the dial of that name has been moved from its default. */
bool wishes_uses(const struct wishes *wishes, const char *name);

/* Whether a cut is on although the choice is greedy. */
bool wishes_cut_in_vain(const struct wishes *wishes);

/* The seed and the dials that were moved, as they are given to make. */
char *wishes_text(const struct wishes *wishes);

#endif
