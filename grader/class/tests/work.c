#include "class/tests/work.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

char *right, *mistaken, *stub;

static char *answer(const char *code, const char *condition)
{
    return g_strdup_printf(
        "#include \"top_p.h\"\n"
        "#include <stdio.h>\n"
        "void top_p_mask(const double *probs, size_t n, double p, bool *keep)\n"
        "{\n"
        "    %s\n"
        "    size_t order[n];\n"
        "    rank_tokens(probs, n, order);\n"
        "    double above = 0;\n"
        "    for (size_t rank = 0; rank < n; rank++) {\n"
        "        keep[order[rank]] = rank == 0 || %s;\n"
        "        above += probs[order[rank]];\n"
        "    }\n"
        "}\n"
        "void min_p_mask(const double *probs, size_t n, double ratio, bool *keep)\n"
        "{\n"
        "    size_t order[n];\n"
        "    rank_tokens(probs, n, order);\n"
        "    for (size_t i = 0; i < n; i++)\n"
        "        keep[i] = probs[i] >= ratio * probs[order[0]];\n"
        "}\n",
        code, condition);
}

char *right_but(const char *code)
{
    return answer(code, "above < p");
}

static void prepare(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    assert_run(0, "mkdir -p grader/class && cp \"$TOP/grader/class/pages.css\" grader/class\n"
                  "rm -rf exercises/05-top-p/* && mkdir work\n"
                  "cp lessons/05-top-p/top_p.c " USUAL);
    right = right_but("");
    mistaken = answer("", "above + probs[order[rank]] < p");
    stub = read_text("lessons/05-top-p/top_p.c");
}

TCase *add_class_case(Suite *suite, const char *name)
{
    TCase *tests = add_course_case(suite, name);
    tcase_add_checked_fixture(tests, prepare, NULL);
    return tests;
}

void zip_list(const char *path, const GPtrArray *pairs)
{
    struct archive *writer = archive_write_new();
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    ck_assert_int_eq(archive_write_set_format_filter_by_ext(writer, path), ARCHIVE_OK);
    ck_assert_int_eq(archive_write_open_filename(writer, path), ARCHIVE_OK);
    for (guint i = 0; i < pairs->len; i += 2) {
        const char *name = pairs->pdata[i];
        const char *text = pairs->pdata[i + 1];
        bool link = *text == '>';
        g_autoptr(GBytes) bytes = *text == '<' ? file_read_bytes(text + 1, SIZE_MAX, NULL)
                                               : g_bytes_new(text, link ? 0 : strlen(text));
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_mode(entry, (link                          ? AE_IFLNK
                                       : g_str_has_suffix(name, "/") ? AE_IFDIR
                                                                     : AE_IFREG) |
                                          0755);
        archive_entry_set_symlink(entry, link ? text + 1 : NULL);
        archive_entry_set_size(entry, (la_int64_t)g_bytes_get_size(bytes));
        ck_assert_int_ge(archive_write_header(writer, entry), ARCHIVE_WARN);
        if (g_bytes_get_size(bytes) > 0)
            archive_write_data(writer, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        archive_entry_free(entry);
    }
    ck_assert_int_eq(archive_write_free(writer), ARCHIVE_OK);
}

void zip_up(const char *path, ...)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    va_list args;
    va_start(args, path);
    for (char *text; (text = va_arg(args, char *));)
        g_ptr_array_add(pairs, text);
    va_end(args);
    zip_list(path, pairs);
}

const json_t *result_of(const char *key)
{
    static json_t *result;
    g_autofree char *path = g_strdup_printf("out/results/%s.json", key);
    json_decref(result);
    result = json_read(path, NULL);
    ck_assert_msg(result != NULL, "no %s after:\n%.3000s", path, output);
    return result;
}

const json_t *lesson_of(const char *key)
{
    return json_array_get(json_object_get(result_of(key), "lessons"), 0);
}

const char *reason_for(const char *key, const char *path)
{
    const json_t *file = json_find(json_object_get(result_of(key), "files"), "path", path);
    ck_assert_msg(file != NULL, "%s is not listed for %s", path, key);
    return json_text(file, "reason");
}

void forget_history(void)
{
    g_autoptr(GPtrArray) paths = files_matching("out/results/*.json");
    g_ptr_array_add(paths, g_strdup("out/class.json"));
    for (guint i = 0; i < paths->len; i++) {
        json_auto_t *file = json_read(paths->pdata[i], NULL);
        json_object_del(file, "history");
        json_object_del(file, "entered");
        const json_t *row = json_array_get(json_object_get(file, "students"), 0);
        json_object_set_new(json_array_get(json_object_get(row, "lessons"), 0), "from_earlier_run",
                            json_true());
        ck_assert(json_write(paths->pdata[i], file, NULL));
    }
}
