#include "core/course/term.h"

#include "core/base/spawn.h"
#include "core/base/text.h"

json_t *seed_read_record(GError **error)
{
    return g_file_test(RELEASE_RECORD, G_FILE_TEST_EXISTS) ? json_read(RELEASE_RECORD, error)
                                                           : json_object();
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
    json_auto_t *record = seed_read_record(error);
    if (!record)
        return false;
    bool present = g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS);
    g_autofree char *hash = text_hash(course->seed);
    if (*json_text(record, "seed_sha256"))
        return (present && json_text_is(record, "seed_sha256", hash)) ||
               seed_refuse(present ? "a handout or an autograder was made with another"
                                   : "a handout or an autograder was made with it",
                           error);
    return present || !ask_git || !was_committed() ||
           seed_refuse("this repository's history has one", error);
}
