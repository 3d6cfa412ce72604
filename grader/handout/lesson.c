#include "handout/lesson.h"

#include "core/base/files.h"
#include "core/verdict/grader.h"
#include "handout/template.h"

#include <stdio.h>

/* Each template under lesson/, and where it goes. */
static const char *const layout[][2] = {
    {"README.md", "lessons/@id@/README.md"},
    {"lesson.json", "lessons/@id@/lesson.json"},
    {"header.h", "lessons/@id@/@stem@.h"},
    {"cases.json", "lessons/@id@/cases.json"},
    {"tree.c", "lessons/@id@/tree.c"},
    {"lab.c", "lessons/@id@/lab.c"},
    {"solution.c", "solutions/@id@/@stem@.c"},
    {"hidden.json", "solutions/@id@/hidden.json"},
    {"mistakes.json", "solutions/@id@/mistakes.json"},
    {"quiz.json", "solutions/@id@/quiz.json"},
    {"right.c", "solutions/@id@/right/clearing.c"},
};

/* A lesson's folder is searched first, so its header would hide one of these. */
static const char reserved[] =
    "^(tree|lab|lab_.*|course|harness|drawing|figures|runtime|std[a-z]*|math|strings?|features|"
    "alloca|endian|assert|ctype|errno|float|limits|time|inttypes|signal|unistd)$";

static bool check_name(const struct course *course, const char *name, const char *stem,
                       GError **error)
{
    if (!g_regex_match_simple("^[a-z][a-z0-9-]{0,39}$", name, G_REGEX_RAW, 0))
        return fail_with(error, "NAME must start with a letter, and have at most 40 English "
                                "letters, digits and dashes: make lesson NAME=typical");
    if (g_regex_match_simple(reserved, stem, G_REGEX_RAW, 0))
        return fail_with(error, "%s.h or %s.c already means something else. Choose another NAME.",
                         stem, stem);
    g_autofree char *file = g_strconcat(stem, ".c", NULL);
    g_autofree char *function = g_strconcat(stem, "_mask", NULL);
    const char *const words[] = {name, stem, file, function};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(GPtrArray) found = course_select(course, words[i], NULL);
        if (found)
            return fail_with(error, "Lesson %s already uses the name %s. Choose another NAME.",
                             ((const struct lesson *)found->pdata[0])->id, words[i]);
    }
    return true;
}

/* One more than that of any lesson, or of any folder that a lesson has left behind. */
static unsigned next_number(void)
{
    g_autoptr(GPtrArray) folders = files_matching("lessons/[0-9]*");
    g_ptr_array_extend_and_steal(folders, files_matching("solutions/[0-9]*"));
    g_ptr_array_extend_and_steal(folders, files_matching("exercises/[0-9]*"));
    unsigned last = 0;
    FOR_EACH (const char, folder, folders)
        last = MAX(last, (unsigned)g_ascii_strtoull(strchr(folder, '/') + 1, NULL, 10));
    return last + 1;
}

static bool lay_out(const json_t *values, GError **error)
{
    g_autoptr(GTree) bundle = bundle_new();
    for (size_t i = 0; i < G_N_ELEMENTS(layout); i++) {
        g_autofree char *template = g_strdup_printf("lesson/%s.in", layout[i][0]);
        g_autofree char *path = template_fill(layout[i][1], values);
        if (!template_add(bundle, path, template, values, error))
            return false;
    }
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node)) {
        GBytes *bytes = g_tree_node_value(node);
        if (!file_write_bytes(g_tree_node_key(node), g_bytes_get_data(bytes, NULL),
                              g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}

int command_lesson(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autofree char *name = g_strstrip(g_ascii_strdown(settings->name ? settings->name : "", -1));
    g_autofree char *stem = g_strdelimit(g_strdup(g_strdelimit(name, " _", '-')), "-", '_');
    if (!check_name(grader->course, name, stem, &error))
        return fault(error);
    g_autofree char *number = g_strdup_printf("%02u", next_number());
    g_autofree char *id = g_strconcat(number, "-", name, NULL);
    g_autofree char *guard = g_ascii_strup(stem, -1);
    g_autofree char *title = g_strdelimit(g_strdup(name), "-", ' ');
    *title = g_ascii_toupper(*title);
    json_auto_t *values = json_pack("{ss ss ss ss ss}", "id", id, "number", number, "stem", stem,
                                    "guard", guard, "title", title);
    if (!lay_out(values, &error))
        return fault(error);
    puts(id);
    return EXIT_FINE;
}
