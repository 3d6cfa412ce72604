#include "core/course/term.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>

DEFINE_SCHEMA(term_schema, struct term, FORMAT_MEMBER,
              {"generated", TEXT_AT(struct term, generated)},
              {"seed_sha256", TEXT_AT(struct term, seed_sha256)},
              {"seed_mark", TEXT_AT(struct term, seed_mark), MEMBER_ALWAYS},
              {"course", TEXT_AT(struct term, course)}, {"release", INT_AT(struct term, release)},
              {"release_sha256", TEXT_AT(struct term, release_sha256)});

struct term *term_read(GError **error)
{
    return g_file_test(TERM_FILE, G_FILE_TEST_EXISTS) ? record_read(&term_schema, TERM_FILE, error)
                                                      : record_new(&term_schema);
}

char *random_digits(GError **error)
{
    unsigned char random[32];
    if (getentropy(random, sizeof random) == 0)
        return g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof random);
    (void)fail_with(error, "the system gives no random numbers: %s", g_strerror(errno));
    return NULL;
}

char *seed_make(GError **error)
{
    g_autofree char *seed = random_digits(error);
    if (!seed)
        return NULL;
    g_autofree char *line = g_strconcat(seed, "\n", NULL);
    mode_t mask = umask(077);
    bool written = file_write(PRIVATE_SEED_FILE, line, error);
    umask(mask);
    if (!written)
        return NULL;
    puts("Made " PRIVATE_SEED_FILE ", from which this course's hidden cases are now drawn.\n"
         "Commit it to your private repository, so that all who grade use the same cases.\n");
    return g_steal_pointer(&seed);
}

bool seed_refuse(const char *evidence, GError **error)
{
    return fail_with(
        error,
        PRIVATE_SEED_FILE " %s %s.\n"
                          "Going on would give other hidden cases than this term's. To bring that "
                          "seed back, do one of:\n"
                          "  git checkout HEAD -- " PRIVATE_SEED_FILE "\n"
                          "  copy it from the clone where the handout was made, and commit it\n"
                          "  take it from the autograder's zip\n"
                          "For a new term, or if it is lost for good, add NEW_SEED=1 to make "
                          "handout or make gradescope.",
        g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS) ? "has changed:" : "is missing, but",
        evidence);
}

static bool was_committed(void)
{
    const char *const argv[] = {"git", "rev-list", "--all", "-1", "--", PRIVATE_SEED_FILE, NULL};
    g_autofree char *commit = NULL;
    return g_file_test(".git", G_FILE_TEST_EXISTS) && spawn(argv, &commit, NULL) && *commit;
}

bool seed_check(const struct course *course, bool ask_git, GError **error)
{
    g_autorecord struct term *term = term_read(error);
    if (!term)
        return false;
    bool present = g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS);
    g_autofree char *hash = text_hash(course->seed);
    if (*term->seed_sha256)
        return (present && strcmp(term->seed_sha256, hash) == 0) ||
               seed_refuse(present ? "a handout or an autograder was made with another"
                                   : "a handout or an autograder was made with it",
                           error);
    return present || !ask_git || !was_committed() ||
           seed_refuse("this repository's history has one", error);
}
