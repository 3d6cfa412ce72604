/* Naming people, finding them and making notes about them. */
#include "class/roster.h"

#include "class/sheet.h"
#include "core/base/text.h"

#include <stdlib.h>

enum {
    KEY_BYTES = 120
};

char *roster_key(const char *name)
{
    g_autofree char *plain = text_replace(name, "^[-. ]|[/\\\\:*?\"<>|\\t\\n]|[. ]\\z", "_");
    if (*name && strcmp(plain, name) == 0 && strlen(name) <= KEY_BYTES)
        return g_steal_pointer(&plain);
    g_autofree char *hash = text_hash(name);
    size_t room = KEY_BYTES - strlen("~123456");
    if (strlen(plain) > room)
        *g_utf8_find_prev_char(plain, plain + room) = '\0';
    return g_strdup_printf("%s~%.6s", plain, hash);
}

const char *listed_name(const json_t *who)
{
    return json_text(who, *json_text(who, "listed_as") ? "listed_as" : "name");
}

char *name_words(const char *name)
{
    g_autofree char *plain = sheet_plain(name);
    g_auto(GStrv) words = g_strsplit_set(plain, " ,._-", -1);
    qsort(words, g_strv_length(words), sizeof *words, compare_texts);
    return g_strstrip(g_strjoinv(" ", words));
}

guint64 submission_order(const json_t *who)
{
    const char *text = json_text(who, "submitted");
    g_autoptr(GDateTime) time = *text ? time_parse(text) : NULL;
    return time ? (guint64)MAX(g_date_time_to_unix(time), 0) : 0;
}

static bool is_called(const char *name, const char *wanted)
{
    g_autofree char *words = name_words(name);
    return *words && strcmp(words, wanted) == 0;
}

int roster_find(const json_t *people, const char *typed, GError **error)
{
    const char *const fields[] = {"key", "id", "email", "name", "listed_as"};
    g_autofree char *wanted = name_words(typed);
    g_autoptr(GString) keys = g_string_new(NULL);
    int found = -1;
    int count = 0;
    for (size_t i = 0; i < json_array_size(people); i++) {
        const json_t *who = json_object_get(json_array_get(people, i), "student");
        if (json_text_is(who, "key", typed))
            return (int)i;
        bool matches = false;
        for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
            matches |= is_called(json_text(who, fields[field]), wanted);
        const json_t *members = json_object_get(who, "members");
        for (size_t j = 0; j < json_array_size(members); j++)
            matches |= is_called(json_string_value(json_array_get(members, j)), wanted);
        if (matches) {
            found = (int)i;
            count++;
            g_string_append_printf(keys, "\n  %s", json_text(who, "key"));
        }
    }
    if (count > 1)
        (void)fail_with(error, "\"%s\" could be any of:%s", typed, keys->str);
    if (count == 0)
        (void)fail_with(error, "No student has the key, name, id or email \"%s\".", typed);
    return count == 1 ? found : -1;
}

G_GNUC_PRINTF(2, 0)
static json_t *note_new(const char *about, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    json_t *note = json_object();
    json_set_text(note, "about", about);
    json_set_text(note, "text", text);
    return note;
}

void note_add(json_t *notes, const char *about, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_array_append_new(notes, note_new(about, format, args));
    va_end(args);
}

void note_conflict(json_t *notes, const char *about, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *note = note_new(about, format, args);
    va_end(args);
    json_object_set_new(note, "conflict", json_true());
    size_t place = 0;
    while (json_flag(json_array_get(notes, place), "conflict"))
        place++;
    json_array_insert_new(notes, place, note);
}
