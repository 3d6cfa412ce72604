/* Every setting of the sampler, described once. The library's defaults and checks, the nextok
 * command, its man page, the site and `make generate` all read this list.
 *
 * It is a macro because a handout has this file but no nt_params. Code that has the decoding layer
 * uses the array in decoding/params.h instead. */
#ifndef NEXTOK_SETTINGS_H
#define NEXTOK_SETTINGS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum nt_setting_type {
    NT_SETTING_REAL,   /* a finite double */
    NT_SETTING_COUNT,  /* a size_t, where 0 is off */
    NT_SETTING_WINDOW, /* a size_t, where 0 is the whole history */
    NT_SETTING_SWITCH, /* a bool */
    NT_SETTING_BIASES  /* bias and bias_count */
} nt_setting_type;

typedef struct nt_range {
    double least, most;
    bool excludes_least;
} nt_range;

typedef struct nt_setting {
    const char *name; /* of its member of nt_params, and of the argument in the course's sampler */
    size_t offset;    /* of that member */
    double initial;   /* the default, which changes nothing */
    nt_setting_type type;
    bool is_cut; /* it only removes tokens, and never the best, so a greedy choice ignores it */

    char letter;                /* the command's -l, or 0 */
    const char *option, *alias; /* its --option, and another spelling or NULL */
    const char *value;          /* what --help calls the value; NULL for a switch */
    const char *help;
    const char *manual; /* for the man page, where it says more than help; or NULL */

    const char *title; /* in a message about a real number that is out of range */
    nt_range range;    /* what the library takes, for a real number */

    /* What `make generate` takes, as the name in capitals. It does not offer a setting that lacks
     * this. grader/setup/settings.mk finds these names by the text of the rows. */
    nt_range course;
} nt_setting;

/* ROW(member of nt_params, default, the rest of an nt_setting), in the order of --help. */
/* clang-format off */
#define NT_SETTINGS(ROW) \
    ROW(temperature, 1, .type = NT_SETTING_REAL, .option = "temp", .alias = "temperature", \
        .value = "T", .help = "0 is greedy (default 1)", \
        .manual = "Divide the logits by T; 0 is greedy", \
        .title = "temperature", .range = {0, INFINITY, false}, .course = {0, 1000, false}) \
    ROW(top_k, 0, .type = NT_SETTING_COUNT, .is_cut = true, .option = "top-k", \
        .value = "K", .help = "keep the K likeliest tokens; 0 is off", .course = {0, 1e9, false}) \
    ROW(top_p, 1, .type = NT_SETTING_REAL, .is_cut = true, .option = "top-p", \
        .value = "P", .help = "keep the likeliest tokens that reach P together", \
        .title = "top-p", .range = {0, INFINITY, false}, .course = {0, 1, false}) \
    ROW(min_p, 0, .type = NT_SETTING_REAL, .is_cut = true, .option = "min-p", \
        .value = "R", .help = "keep tokens at least R times as likely as the best", \
        .title = "min-p", .range = {0, 1, false}, .course = {0, 1, false}) \
    ROW(temperature_last, 0, .type = NT_SETTING_SWITCH, .option = "temp-last", \
        .help = "cut first, then apply temperature, as llama.cpp does") \
    ROW(repetition, 1, .type = NT_SETTING_REAL, .option = "repeat-penalty", \
        .value = "F", .help = "weaken tokens already written; 1 is off", \
        .manual = "For a token already written, divide a positive logit by F and multiply " \
                  "any other by it", \
        .title = "the repetition penalty", .range = {0, INFINITY, true}, \
        .course = {0.01, 100, false}) \
    ROW(frequency, 0, .type = NT_SETTING_REAL, .option = "frequency-penalty", \
        .value = "X", .help = "subtract X for each time a token was written", \
        .title = "the frequency penalty", .range = {-INFINITY, INFINITY, false}, \
        .course = {-100, 100, false}) \
    ROW(presence, 0, .type = NT_SETTING_REAL, .option = "presence-penalty", \
        .value = "X", .help = "subtract X if a token was written at all", \
        .title = "the presence penalty", .range = {-INFINITY, INFINITY, false}, \
        .course = {-100, 100, false}) \
    ROW(penalty_window, 0, .type = NT_SETTING_WINDOW, .option = "repeat-last-n", \
        .value = "N", .help = "tokens that penalties see; -1 is all (default), 0 none") \
    ROW(bias, 0, .type = NT_SETTING_BIASES, .option = "logit-bias", .letter = 'l', \
        .value = "TOKEN=X", .help = "add X to a token's logit; -inf bans it", \
        .manual = "Add X to the logit of the token with that text; -inf bans it. Unnamed " \
                  "numbers go by their id")
/* clang-format on */

/* NT_SETTING_temperature and so on: each setting's place in the list. */
#define NT_SETTING_PLACE(member, ...) NT_SETTING_##member,
enum {
    NT_SETTINGS(NT_SETTING_PLACE) NT_SETTING_ROWS
};

static inline bool nt_in_range(nt_range range, double value)
{
    return (range.excludes_least ? value > range.least : value >= range.least) &&
           value <= range.most;
}

#endif
