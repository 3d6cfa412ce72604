#include "class/student.h"

#include "class/moment.h"
#include "class/sheet.h"
#include "core/base/text.h"

#include <stdlib.h>

enum {
    KEY_BYTES = 120
};

const char *const source_names[] = {"folder",      "canvas",     "moodle", "gradescope",
                                    "brightspace", "blackboard", NULL};

DEFINE_SCHEMA(
    student_schema, struct student, {"key", TEXT_AT(struct student, key), MEMBER_NEEDED},
    {"name", TEXT_AT(struct student, name), MEMBER_ALWAYS}, {"id", TEXT_AT(struct student, id)},
    {"source", CHOICE_AT(struct student, source, source_names), MEMBER_ALWAYS},
    {"late", FLAG_AT(struct student, late), MEMBER_ALWAYS},
    {"email", TEXT_AT(struct student, email)}, {"submitted", TEXT_AT(struct student, submitted)},
    {"due", TEXT_AT(struct student, due)}, {"id_unsure", FLAG_AT(struct student, id_unsure)},
    {"unsubmitted", TEXT_AT(struct student, unsubmitted)},
    {"status", TEXT_AT(struct student, status)}, {"listed_as", TEXT_AT(struct student, listed_as)},
    {"attachment", TEXT_AT(struct student, attachment)},
    {"sender", TEXT_AT(struct student, sender)}, {"members", TEXTS_AT(struct student, members)},
    {"zone", TEXT_AT(struct student, zone)});

bool source_dates_attempts(enum source source)
{
    return source == FROM_BRIGHTSPACE || source == FROM_BLACKBOARD;
}

void student_assign(struct student *to, const struct student *from)
{
    struct_assign(&student_schema, to, from);
}

char *student_key(const char *name)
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

const char *listed_name(const struct student *who)
{
    return *who->listed_as ? who->listed_as : who->name;
}

char *name_words(const char *name)
{
    g_autofree char *plain = sheet_plain(name);
    g_auto(GStrv) words = g_strsplit_set(plain, " ,._-", -1);
    qsort(words, g_strv_length(words), sizeof *words, compare_texts);
    return g_strstrip(g_strjoinv(" ", words));
}

char *name_letters(const char *name)
{
    g_autofree char *plain = sheet_plain(name);
    g_autofree char *apart = g_utf8_normalize(plain, -1, G_NORMALIZE_NFD);
    GString *letters = g_string_new(NULL);
    for (const char *at = apart; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(letters, g_utf8_get_char(at));
    return g_string_free(letters, FALSE);
}

bool names_share_a_word(const char *a, const char *b)
{
    g_autofree char *spaced = name_words(a);
    g_autofree char *other = name_letters(b);
    g_auto(GStrv) words = g_strsplit(spaced, " ", -1);
    bool shared = !*spaced || !*other;
    for (char **word = words; *word && !shared; word++) {
        g_autofree char *letters = name_letters(*word);
        shared = strlen(letters) > 1 && strstr(other, letters);
    }
    return shared;
}

guint64 submission_order(const struct student *who)
{
    g_autoptr(GDateTime) time = who->source == FROM_GRADESCOPE
                                    ? moment_parse(who->submitted, (struct assumed){0}, NULL)
                                    : NULL;
    return time ? (guint64)MAX(g_date_time_to_unix(time), 0) : 0;
}

static bool is_called(const char *name, const char *wanted)
{
    g_autofree char *words = name_words(name);
    return *words && strcmp(words, wanted) == 0;
}

static bool answers_to(const struct student *who, const char *wanted, bool as_member)
{
    bool matches = is_called(who->key, wanted) || is_called(who->id, wanted) ||
                   is_called(who->email, wanted) || is_called(who->name, wanted) ||
                   is_called(who->listed_as, wanted) || is_called(who->sender, wanted);
    FOR_EACH (const char, member, as_member ? who->members : NULL)
        matches |= is_called(member, wanted);
    return matches;
}

int student_find(const GPtrArray *students, const char *typed, GError **error)
{
    g_autofree char *wanted = name_words(typed);
    g_autoptr(GString) keys = g_string_new(NULL);
    int found = -1;
    int count = 0;
    /* Someone's own submission comes before their group's. */
    bool as_member = true;
    FOR_EACH (const struct student, who, students)
        as_member &= !answers_to(who, wanted, false);
    for (guint i = 0; i < students->len; i++) {
        const struct student *who = students->pdata[i];
        if (strcmp(who->key, typed) == 0)
            return (int)i;
        if (answers_to(who, wanted, as_member)) {
            found = (int)i;
            count++;
            g_string_append_printf(keys, "\n  %s", who->key);
        }
    }
    if (count > 1)
        (void)fail_with(error, "\"%s\" could be any of:%s", typed, keys->str);
    if (count == 0)
        (void)fail_with(error, "No student has the key, name, id or email \"%s\".", typed);
    return count == 1 ? found : -1;
}
