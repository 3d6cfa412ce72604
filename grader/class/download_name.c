#include "class/download_name.h"

#include "class/dates.h"
#include "core/base/text.h"

/* Some of the text between two of Brightspace's dashes. */
#define UNDASHED "(?:(?! - ).)*?"

/* The person comes first and takes the shortest match, so a file name that a student chose cannot
 * pass for someone else's id. */
static const char *const patterns[SOURCES] = {
    [FROM_FOLDERS] = "(?s)^(?<name>.*)",
    /* An anonymous name, a group's such as team_2, or any other. */
    [FROM_CANVAS] =
        "(?siJ)^(?:(?<late>late_)?(?<id>anon_[a-z\\d]{5})"
        "|(?<name>[^_]*" GROUP_WORD "_\\d{1,2})_(?<id>\\d+)(?=_[1-9]\\d{2,}_|_(?:text|link)\\.)"
        "|(?<name>.*?)(?<late>_late)?_(?<id>\\d+))_"
        "(?:(?<upload>\\d+)_|(?=(?:text|link)\\.html$))(?<file>.+)",
    /* The default group has no number. */
    [FROM_MOODLE] = "(?s)^(?<name>.*?)(?:_(?<id>\\d+))?_assignsubmission_[a-z]+_?(?<file>.*)",
    [FROM_GRADESCOPE] = "^(?<name>submission_\\d+)$",
    /* The second number is the assignment's. In any language, a date has a year and then a time. */
    [FROM_BRIGHTSPACE] =
        "^(?<attempt>(?<id>\\d+)-\\d+ - (?<name>.+?) ?- (?<date>" UNDASHED
        "(?<!\\d)(?:\\d{4})?20\\d\\d(?:\\d{4})?\\D" UNDASHED "\\d\\D{0,3}\\d\\d" UNDASHED "))"
        "(?: \\(\\d+\\))?(?: - (?<file>.+)|(?<typed>\\.html))?$",
    /* The word before the date is "attempt", in the course's language. */
    [FROM_BLACKBOARD] = ("^(?<attempt>(?<name>.+?_.+?)_[^_\\d]+_(?<date>\\d{4}(?:-\\d\\d){5}))"
                         "(?:_(?<file>.+)|(?<receipt>\\.txt))$"),
};

static const GRegex *regex_for(enum source source)
{
    static GRegex *compiled[SOURCES];
    if (!compiled[source])
        compiled[source] = g_regex_new(patterns[source], G_REGEX_RAW, 0, NULL);
    return compiled[source];
}

bool download_name_fits(enum source source, const char *text)
{
    return g_regex_match(regex_for(source), text, 0, NULL);
}

/* A named part of a match; "" if the pattern has none. */
static char *part(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

static bool has_part(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = part(match, name);
    return *text;
}

static void read_canvas(const GMatchInfo *match, struct download_name *name)
{
    g_autofree char *upload = part(match, "upload");
    name->upload = g_ascii_strtoull(upload, NULL, 10);
    name->late = has_part(match, "late");
    if (!*upload)
        return;
    g_autofree char *sent = name->file;
    /* If the name is a group's that ends in a number, that number was taken for the id. */
    name->id_unsure = g_ascii_isdigit(*sent) && sent[strspn(sent, G_CSET_DIGITS)] == '_';
    /* Canvas adds a number to a name that it has seen before, and after seven of those a UUID. */
    name->file =
        text_replace(sent, "(-[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}|-\\d+)+(?=\\.[cC]$)", "");
}

static void read_attempt(const GMatchInfo *match, struct download_name *name)
{
    g_autofree char *date = part(match, "date");
    name->upload = (guint64)date_read(date);
    name->is_receipt = has_part(match, "receipt");
    if (has_part(match, "typed"))
        record_set(&name->file, TYPED_TEXT);
}

struct download_name *download_name_read(enum source source, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex_for(source), text, 0, &match))
        return NULL;
    struct download_name *name = g_new(struct download_name, 1);
    *name = (struct download_name){.name = part(match, "name"),
                                   .id = part(match, "id"),
                                   .file = part(match, "file"),
                                   .attempt = part(match, "attempt")};
    char *dash = source == FROM_BRIGHTSPACE ? g_strrstr(name->name, " - ") : NULL;
    name->sender = g_strdup(dash ? dash + strlen(" - ") : "");
    if (dash)
        *dash = '\0';
    if (source == FROM_CANVAS)
        read_canvas(match, name);
    if (source_dates_attempts(source))
        read_attempt(match, name);
    return name;
}

void download_name_free(struct download_name *name)
{
    g_free(name->name);
    g_free(name->id);
    g_free(name->sender);
    g_free(name->file);
    g_free(name->attempt);
    g_free(name);
}
