/* The settings that a lab asks for, and the files that they name. */
#include "core/base/files.h"
#include "core/base/text.h"
#include "student/lab/host/host.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_FILE_MB = 4,
    SETTINGS_WIDTH = 86
};

/* The names that were asked for, in order; and for some of them, the value to print. */
static GPtrArray *asked_names;
static GHashTable *shown_values;

/* By name or path. */
static GHashTable *loaded_sets, *loaded_lines;

static const char *ask(const char *name)
{
    host_expect(false, lab_format("for the setting %s", name));
    if (!asked_names) {
        asked_names = g_ptr_array_new();
        shown_values = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!words_have(asked_names, name))
        g_ptr_array_add(asked_names, g_strdup(name));
    return setting_in(host.settings, name);
}

static const char *ask_trimmed(const char *name)
{
    const char *typed = ask(name);
    return typed ? g_strstrip(g_strdup(typed)) : NULL;
}

static void show(const char *name, const char *value)
{
    g_hash_table_insert(shown_values, g_strdup(name), (char *)value);
}

bool lab_was_given(const char *name)
{
    return setting_in(host.settings, name) != NULL;
}

const char *lab_string(const char *name, const char *usual)
{
    const char *typed = ask(name);
    return typed ? typed : usual;
}

double settings_number(const char *name, double usual, double least, double most, bool whole,
                       bool shown)
{
    const char *text = ask_trimmed(name);
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : usual;
    if (text && (end == text || *end || !(value >= least && value <= most) ||
                 (whole && value != floor(value))))
        lab_refuse("%s=%s: expected a %snumber from %.15g to %.15g%s.", name, text,
                   whole ? "whole " : "", least, most,
                   *end == ',' && !whole ? ", with a point in place of the comma" : "");
    if (text || (shown && !isnan(usual)))
        show(name, lab_format("%.15g", value));
    return value;
}

double lab_number(const char *name, double usual, double least, double most)
{
    return settings_number(name, usual, least, most, false, true);
}

size_t lab_count(const char *name, size_t usual, size_t least, size_t most)
{
    return (size_t)settings_number(name, (double)usual, (double)least, (double)most, true,
                                   usual >= least);
}

bool lab_switch(const char *name, bool usual)
{
    static const char *const off[] = {"0", "n", "no", "off", "false", NULL};
    static const char *const on[] = {"1", "y", "yes", "on", "true", NULL};
    const char *text = ask_trimmed(name);
    if (!text)
        return usual;
    g_autofree char *word = g_ascii_strdown(text, -1);
    bool value = g_strv_contains(on, word);
    if (!value && !g_strv_contains(off, word))
        lab_refuse("%s=%s: expected 1 or 0.", name, text);
    show(name, value ? "1" : "0");
    return value;
}

uint64_t lab_seed(uint64_t usual)
{
    const char *text = ask_trimmed("SEED");
    /* A confined process has no source of randomness but the clock. */
    guint64 seed = usual == LAB_FRESH_SEED ? (guint64)g_get_real_time() % 1000000000 : usual;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &seed, NULL))
        lab_refuse("SEED=%s: expected a whole number from 0 to %" PRIu64 ".", text, UINT64_MAX);
    show("SEED", lab_format("%" PRIu64, (uint64_t)seed));
    return seed;
}

const char *const *lab_strings(const char *name, const char *usual, size_t *count)
{
    GPtrArray *list = g_ptr_array_new();
    g_autoptr(GString) item = g_string_new(NULL);
    for (const char *at = lab_string(name, usual); at; at = *at ? at + 1 : NULL) {
        if (at[0] == '\\' && at[1] && strchr("n|\\", at[1])) {
            at++;
            g_string_append_c(item, *at == 'n' ? '\n' : *at);
        } else if (*at && *at != '|') {
            g_string_append_c(item, *at);
        } else if (item->len > 0) {
            g_ptr_array_add(list, g_strdup(item->str));
            g_string_truncate(item, 0);
        }
    }
    *count = list->len;
    if (*count == 0 && lab_was_given(name))
        lab_refuse("%s holds no text. A bar divides its items, so write \\| for the bar itself.",
                   name);
    return (const char *const *)g_ptr_array_free(list, FALSE);
}

static GPtrArray *read_lines(const char *typed)
{
    g_autofree char *path = path_typed(typed);
    GError *error = NULL;
    g_autoptr(GBytes) bytes = file_read_bytes(path, (MOST_FILE_MB << 20) + 1, &error);
    if (!bytes)
        lab_refuse("%s", error->message);
    if (g_bytes_get_size(bytes) > MOST_FILE_MB << 20)
        lab_refuse("%s is over %d MB, which is the most that a lab reads.", path, MOST_FILE_MB);
    g_autoptr(GString) text = text_decode_file(bytes);
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        lab_refuse("%s is not plain text in UTF-8. Save it again in that form.", path);
    GPtrArray *lines = g_ptr_array_new();
    g_auto(GStrv) all = g_strsplit(text->str, "\n", -1);
    for (char **line = all; *line; line++)
        if (*g_strstrip(*line))
            g_ptr_array_add(lines, g_strdup(*line));
    if (lines->len == 0)
        lab_refuse("%s is empty.", path);
    return lines;
}

static nt_data *read_set(const char *name)
{
    GError *error = NULL;
    nt_data *data = data_open(name, &error);
    if (!data)
        lab_refuse("%s", error->message);
    return data;
}

void settings_read_files(void)
{
    loaded_sets = g_hash_table_new(g_str_hash, g_str_equal);
    loaded_lines = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, name, host.order->sets)
        g_hash_table_insert(loaded_sets, name, read_set(name));
    FOR_EACH (char, path, host.order->files)
        g_hash_table_insert(loaded_lines, path, read_lines(path));
}

const char *const *lab_lines(const char *name, size_t *count)
{
    const char *path = ask(name);
    *count = 0;
    if (!path)
        return NULL;
    if (host.ordering)
        g_ptr_array_add(host.order->files, g_strdup(path));
    const GPtrArray *lines =
        host.ordering ? read_lines(path) : g_hash_table_lookup(loaded_lines, path);
    if (!lines)
        lab_refuse("The path in %s has a control character.", name);
    *count = lines->len;
    return (const char *const *)lines->pdata;
}

const nt_data *lab_data(const char *name)
{
    host_expect(false, "lab_data");
    if (host.ordering)
        g_ptr_array_add(host.order->sets, g_strdup(name));
    const nt_data *data = host.ordering ? read_set(name) : g_hash_table_lookup(loaded_sets, name);
    if (!data)
        lab_refuse("The name of the data set %s has a control character.", name);
    return data;
}

void settings_check(void)
{
    for (char **typed = host.settings; *typed; typed++) {
        g_autofree char *name = g_strndup(*typed, strcspn(*typed, "="));
        if (words_have(asked_names, name))
            continue;
        g_autoptr(GString) known = g_string_new("LESSON, LAB, FROM");
        FOR_EACH (const char, other, asked_names)
            g_string_append_printf(known, ", %s", other);
        lab_refuse("This lab has no setting called %s.\n%s", name,
                   text_wrap(lab_format("It takes %s.", known->str), SETTINGS_WIDTH));
    }
}

static void print_wrapped(const char *title, const GString *words)
{
    if (words->len == 0)
        return;
    g_autofree char *wrapped = text_wrap(words->str + 1, SETTINGS_WIDTH);
    g_autofree char *indented = text_indent(wrapped, "          ");
    fprintf(lab_output, "%s%s", title, indented + strlen(title));
}

void settings_print(void)
{
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    FOR_EACH (const char, name, asked_names) {
        const char *value = g_hash_table_lookup(shown_values, name);
        if (value)
            g_string_append_printf(values, " %s=%s", name, value);
        else
            g_string_append_printf(others, " %s", name);
    }
    print_wrapped("Settings:", values);
    print_wrapped("Others:", others);
}
