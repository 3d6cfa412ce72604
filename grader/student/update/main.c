/* make update: bring a student's copy to the latest handout.
 *
 * The Makefile and this program's source are among the files that change, so a copy that is half
 * updated may not build. Before the first of them changes, the release and this program are put
 * aside, and RESUME_MAKEFILE is written, with which make can finish the job from those alone. */
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/pack/bundle.h"
#include "core/pack/install.h"
#include "student/update/source.h"
#include "student/update/stubs.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REMEMBERED_SOURCE "from"
#define STAGED_RELEASE UPDATE_STATE "/release.zip"
#define STAGED_PROGRAM UPDATE_STATE "/program"
#define RESUME_HEADING "# make update wrote this file, and removes it when it has finished.\n"

static const char resume_makefile[] = RESUME_HEADING
    "ifeq ($(wildcard " STAGED_PROGRAM "),)\n"
    "include Makefile\n"
    "else\n"
    ".PHONY: stop update $(MAKECMDGOALS)\n"
    "$(sort stop $(filter-out update,$(MAKECMDGOALS))):\n"
    "\t@echo 'An update was cut short. Your work is safe. Run: make update' >&2; exit 2\n"
    "update:\n"
    "\t@" STAGED_PROGRAM " $(if $(filter command,$(origin FROM)),"
    "--from='$(subst ','\\'',$(value FROM))')\n"
    "endif\n";

static bool is_resuming(void)
{
    g_autofree char *text = file_read(RESUME_MAKEFILE, NULL);
    return text && g_str_has_prefix(text, RESUME_HEADING);
}

static bool check_copy(GError **error)
{
    if (!g_file_test(MANIFEST, G_FILE_TEST_EXISTS))
        return fail_with(error, "make update is for a student's copy of a handout, and this folder "
                                "has no " MANIFEST ".");
    if (g_file_test(RESUME_MAKEFILE, G_FILE_TEST_EXISTS) && !is_resuming())
        return fail_with(error, "make update needs the name " RESUME_MAKEFILE " while it works. "
                                "Rename yours for the time being.");
    return true;
}

static bool check_follows(const struct manifest *own, const struct manifest *offered,
                          GError **error)
{
    if (*own->course && *offered->course && strcmp(own->course, offered->course) != 0)
        return fail_with(error, "It is the handout of another course, or of another term.");
    if (offered->release < own->release)
        return fail_with(error, "It is older than this copy: release %d, where you have %d.",
                         offered->release, own->release);
    FOR_EACH (const char, id, own->lessons)
        if (!words_have(offered->lessons, id))
            return fail_with(error,
                             "It lacks lesson %s, which you have, so it is older than this copy or "
                             "does not follow it.",
                             id);
    return true;
}

static bool stage(const struct release *release, const char *program, GError **error)
{
    g_autofree char *manifest = manifest_format(release->manifest);
    bundle_add_text(release->bundle, MANIFEST, manifest);
    bool packed = bundle_write_zip(release->bundle, STAGED_RELEASE, error);
    g_tree_remove(release->bundle, MANIFEST);
    return packed && file_copy(program, STAGED_PROGRAM, error) &&
           (chmod(STAGED_PROGRAM, 0755) == 0 ||
            fail_with(error, STAGED_PROGRAM ": %s", g_strerror(errno))) &&
           file_write(RESUME_MAKEFILE, resume_makefile, error);
}

/* make does not rebuild for a changed rule. The make of macOS counts in whole seconds, so neither
 * does it for a source that changes just after this program was built from it. */
static void forget_build_if_changed(const struct manifest *own, const struct manifest *offered)
{
    for (GTreeNode *node = g_tree_node_first(offered->files); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        if (g_regex_match_simple("^Makefile$|[.]mk$|^(grader|lib)/.*[.][ch]$", name, G_REGEX_RAW,
                                 0) &&
            !manifest_has(own, name, g_tree_node_value(node))) {
            files_remove("build/obj");
            files_remove("build/worker");
            files_remove("build/plugins");
            return;
        }
    }
}

/* A merge that was left in conflict can make the copy's manifest unreadable. */
static struct manifest *read_own_manifest(GError **error)
{
    g_autoptr(GError) cause = NULL;
    struct manifest *manifest = manifest_read(MANIFEST, &cause);
    if (!manifest)
        (void)fail_with(error,
                        "%s\nIf a git pull has stopped on conflicts, undo it first: "
                        "git merge --abort",
                        cause->message);
    return manifest;
}

static bool apply(const struct release *release, GError **error)
{
    g_autorecord struct manifest *own = read_own_manifest(error);
    if (!own)
        return false;
    forget_build_if_changed(own, release->manifest);
    if (!install(".", own, release->manifest, release->bundle, NULL, error) ||
        !stubs_catch_up(error))
        return false;
    FOR_EACH (const char, id, release->manifest->lessons) {
        g_autofree char *safe = text_safe(id);
        if (!words_have(own->lessons, id))
            printf("New lesson: lessons/%s/README.md\n", safe);
    }
    unlink(RESUME_MAKEFILE);
    unlink(STAGED_RELEASE);
    return true;
}

static bool resume(GError **error)
{
    puts("Finishing the update that was cut short.");
    g_autoptr(Release) release = source_read(STAGED_RELEASE, error);
    g_prefix_error(error, STAGED_RELEASE ": ");
    return release && apply(release, error);
}

static bool update_from(const char *from, bool remember, const char *program, GError **error)
{
    g_autorecord struct manifest *own = read_own_manifest(error);
    if (!own)
        return false;
    g_autofree char *name = source_name(from);
    g_autoptr(Release) release = NULL;
    if (path_is_within(from, ".") && path_is_within(".", from))
        (void)fail_with(error, "It is this copy itself.");
    else
        release = source_read(from, error);
    if (!release || !check_follows(own, release->manifest, error) ||
        !install_check(".", release->bundle, error)) {
        g_prefix_error(error, "Nothing was taken from %s.\n", name);
        return false;
    }
    /* Catching up first records the stubs that the work began from, before the tables change. */
    if ((remember && !state_write(REMEMBERED_SOURCE, from, error)) || !stubs_catch_up(error) ||
        !stage(release, program, error) || !apply(release, error))
        return false;
    printf("This copy is up to date with %s.\n", name);
    return true;
}

/* The source is the first there is of: FROM, the handout in which `make update OUT=...` was typed,
 * and the remembered one. */
static bool update(const char *from, const char *typed_in, const char *program, GError **error)
{
    if (!check_copy(error))
        return false;
    bool resumed = is_resuming() && g_file_test(STAGED_RELEASE, G_FILE_TEST_EXISTS);
    if (resumed && !resume(error))
        return false;
    g_autofree char *remembered = state_read(REMEMBERED_SOURCE);
    const char *source = from ? from : typed_in ? typed_in : remembered;
    if (!source)
        return resumed ||
               fail_with(error, "Say where your instructor's latest handout is. It is "
                                "remembered:\n  make update FROM=folder, zip or git URL");
    if (from || !resumed)
        return update_from(source, from != NULL, program, error);
    /* A resumed update has succeeded even if its source can no longer be read. */
    GError *cause = NULL;
    if (!update_from(source, false, program, &cause)) {
        if (is_resuming()) {
            g_propagate_error(error, cause);
            return false;
        }
        puts("That update is finished, but no later one could be looked for.");
        (void)fault(cause);
    }
    return true;
}

/* An absolute path if there is such a file, and otherwise the text, which may be a URL. */
static char *locate_source(const char *typed)
{
    g_autofree char *path = path_typed(typed);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path_resolve(path) : g_steal_pointer(&path);
}

static bool run(const char *typed_program, const char *typed_from, const char *out, GError **error)
{
    g_autofree char *program = path_resolve(typed_program);
    g_autofree char *from = typed_from && *typed_from ? locate_source(typed_from) : NULL;
    g_autofree char *typed_in = out ? g_get_current_dir() : NULL;
    g_autofree char *copy = path_typed(out ? out : ".");
    if (!program || chdir(copy) != 0)
        return fail_with(error, "%s: %s", program ? copy : typed_program, g_strerror(errno));
    /* Killing make can leave an earlier run at work. This one waits for it. */
    int lock = open(".", O_RDONLY | O_CLOEXEC);
    (void)flock(lock, LOCK_EX);
    bool updated = update(from, typed_in, program, error);
    close(lock);
    return updated;
}

int main(int argc, char **argv)
{
    /* libarchive gives up on a name that the locale cannot spell. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        (void)setlocale(LC_CTYPE, "en_US.UTF-8");
    g_autofree char *from = NULL;
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "The latest handout", "PLACE"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The copy to update, if not this one", "FOLDER"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    return g_option_context_parse(context, &argc, &argv, &error) && run(argv[0], from, out, &error)
               ? EXIT_FINE
               : fault(error);
}
