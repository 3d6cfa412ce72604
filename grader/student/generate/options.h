/* What the user asked `make generate` for. */
#ifndef STUDENT_GENERATE_OPTIONS_H
#define STUDENT_GENERATE_OPTIONS_H

#include "core/base/fail.h"
#include "support/settings.h"

enum {
    MOST_TOKENS = 10000
};

/* Each fills the sampler's argument of the same name. Not all of them are offered. */
extern const nt_setting sampler_settings[NT_SETTING_ROWS];
bool is_offered(const nt_setting *setting);

/* The settings as they were typed; NULL where they were not given. */
struct option_texts {
    char *data, *server, *model, *prompt, *seed, *tokens;
    char *values[NT_SETTING_ROWS];
};

struct options {
    const struct option_texts *typed;
    uint64_t seed; /* a fresh one if none was given */
    size_t tokens;
    double values[NT_SETTING_ROWS];
};

/* Options that fill in typed, for GLib's parser. The caller frees the array with g_free. */
GOptionEntry *options_entries(struct option_texts *typed);

/* Check the settings, naming any that is out of range or makes no sense with the others. */
bool options_read(const struct option_texts *typed, struct options *options, GError **error);

/* Whether the setting of that name differs from its default. */
bool options_use(const struct options *options, const char *name);

/* A line that says so if a cut is on although the choice is greedy, or else "". */
char *options_warning(const struct options *options);

/* The seed and the settings that differ from their defaults, as they are given to make. */
char *options_text(const struct options *options);

#endif
