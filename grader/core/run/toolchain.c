#include "core/run/toolchain.h"

#include "core/base/files.h"
#include "core/run/run.h"

#ifdef __clang__
const char compiler_version[] = __VERSION__;
#else
const char compiler_version[] = "gcc " __VERSION__;
#endif

/* Headers may be links into these. Not all of /usr: a container often has its project in /usr/src.
 */
static void add_usual_folders(GPtrArray *readable, const char *root)
{
    const char *const parts[] = {"bin", "lib", "lib64", "libexec", "include"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_ptr_array_add(readable, g_build_filename(root, parts[i], NULL));
}

/* A rule for such a path would only slow each start of a tool. */
static bool is_in_usual_folder(const char *path)
{
    const char *below = g_str_has_prefix(path, "/usr/") ? path + strlen("/usr") : path;
    return (g_str_has_prefix(below, "/lib/") || g_str_has_prefix(below, "/include")) &&
           !strstr(below, "/..");
}

static void extend_path(char ***environment, const char *variable, const char *folder)
{
    const char *before = g_environ_getenv(*environment, variable);
    g_autofree char *after = before ? g_strconcat(before, ":", folder, NULL) : g_strdup(folder);
    *environment = g_environ_setenv(*environment, variable, after, TRUE);
}

static void read_line(struct toolchain *toolchain, const char *kind, const char *path)
{
    if (strcmp(kind, "compiler") == 0)
        toolchain->compiler = g_strdup(path);
    else if (strcmp(kind, "linker") == 0)
        toolchain->linker = g_strdup(path);
    else if (strcmp(kind, "addr2line") == 0)
        toolchain->addr2line = g_strdup(path);
    else if (strcmp(kind, "atos") == 0)
        toolchain->atos = g_strdup(path);
    else if (strcmp(kind, "libraries") == 0)
        extend_path(&toolchain->environment, "LD_LIBRARY_PATH", path);
    else if (!is_in_usual_folder(path))
        g_ptr_array_add(toolchain->readable, g_strdup(path));

    /* gcc may look for its assembler along PATH. */
    if (g_str_has_suffix(path, "/as")) {
        g_autofree char *folder = g_path_get_dirname(path);
        extend_path(&toolchain->environment, "PATH", folder);
    }
}

bool toolchain_read(struct toolchain *toolchain, const char *home, GError **error)
{
    toolchain->list = g_build_filename(home, "bin", "toolchain.txt", NULL);
    toolchain->readable = g_ptr_array_new_with_free_func(g_free);
    toolchain->environment = g_environ_setenv(NULL, "TMPDIR", ".", TRUE);
    /* On a Mac, cc is whichever compiler these choose. */
    const char *const choices[] = {"DEVELOPER_DIR", "SDKROOT"};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (g_getenv(choices[i]))
            extend_path(&toolchain->environment, choices[i], g_getenv(choices[i]));
    g_autofree char *text = file_read(toolchain->list, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 2);
        if (words[0] && words[1])
            read_line(toolchain, words[0], words[1]);
    }
    if (!toolchain->compiler || !g_file_test(toolchain->compiler, G_FILE_TEST_IS_EXECUTABLE))
        return fail_with(error, "The compiler that built the grader has gone. Run `make clean` and "
                                "try again.");

    extend_path(&toolchain->environment, "PATH", "/usr/bin:/bin");
    g_autofree char *prefix = g_canonicalize_filename("../..", toolchain->compiler);
    const char *const roots[] = {"/", "/usr", prefix};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        add_usual_folders(toolchain->readable, roots[i]);
    g_ptr_array_add(toolchain->readable, NULL);
    return true;
}

void toolchain_clear(struct toolchain *toolchain)
{
    g_free(toolchain->list);
    g_free(toolchain->compiler);
    g_free(toolchain->linker);
    g_free(toolchain->addr2line);
    g_free(toolchain->atos);
    g_strfreev(toolchain->environment);
    g_clear_pointer(&toolchain->readable, g_ptr_array_unref);
}
