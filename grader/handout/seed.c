#include "handout/seed.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <stdio.h>

enum {
    MARK_LENGTH = 16
};

/* Students can read the mark, and could test guesses against it. So only a seed that looks like one
 * from seed_make gets a mark, and one that a person thought up does not. */
static char *seed_mark(const char *seed)
{
    if (!g_regex_match_simple("^(?=.*[a-f])(?=.*\\d)[\\da-f]{64}$", seed, G_REGEX_RAW, 0))
        return g_strdup("");
    g_autofree char *labelled = g_strconcat("the mark of a handout\n", seed, NULL);
    g_autofree char *hash = text_hash(labelled);
    return g_strndup(hash, MARK_LENGTH);
}

/* An earlier handout shows which seed was used, even in a clone that has neither the seed nor the
 * record. */
static bool check_handout(const struct course *course, const struct manifest *manifest,
                          GError **error)
{
    if (!manifest || !manifest->read)
        return true;
    if (!g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS))
        return seed_refuse("that folder's handout was made with one", error);
    g_autofree char *mark = seed_mark(course->seed);
    /* The first handouts had neither a course nor a mark. */
    return (!*manifest->course && !*manifest->seed_mark) ||
           strcmp(manifest->seed_mark, mark) == 0 ||
           seed_refuse("that folder's handout was made with another", error);
}

struct term *term_begin(const struct course *course, const struct manifest *manifest, bool new_seed,
                        GError **error)
{
    if (!new_seed && (!seed_check(course, true, error) || !check_handout(course, manifest, error)))
        return NULL;
    g_autorecord struct term *term = term_read(error);
    if (!term)
        return NULL;
    g_autofree char *seed = g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS)
                                ? g_strdup(course->seed)
                                : seed_make(error);
    if (!seed)
        return NULL;
    g_autofree char *hash = text_hash(seed);
    g_autofree char *mark = seed_mark(seed);
    if (strcmp(term->seed_sha256, hash) != 0) {
        record_free(term);
        term = record_new(&term_schema);
    } else if (new_seed) {
        puts("The seed stays as it is. For a new one, delete " PRIVATE_SEED_FILE " first.");
    }

    /* A folder keeps its course even under a new seed, so that its students can go on updating. */
    const char *known = manifest && *manifest->course ? manifest->course
                        : *term->course               ? term->course
                                                      : mark;
    g_autofree char *name = *known ? g_strdup(known) : random_digits(error);
    if (!name)
        return NULL;
    record_set(&term->generated, "by make handout and make gradescope; commit it");
    record_set(&term->seed_sha256, hash);
    record_set(&term->seed_mark, mark);
    record_set(&term->course, name);
    return g_steal_pointer(&term);
}

bool term_save(const struct term *term, GError **error)
{
    json_auto_t *saved = json_read(TERM_FILE, NULL);
    json_auto_t *json = record_to_json(term);
    if (json_equal(saved, json))
        return true;
    if (!json_write(TERM_FILE, json, error))
        return false;
    puts("Noted in " TERM_FILE ". Commit that to your private repository.");
    return true;
}
