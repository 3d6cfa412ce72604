/* Reads the course file. */
#include "core/course/course.h"

#include "core/base/text.h"

#include <ini.h>

/* The longest line that inih reads whole. */
enum {
    LINE_LIMIT = 195
};

struct ini_reader {
    struct course *course;
    GHashTable *seen;
    GError *error; /* the first */
};

static bool read_number(const char *name, const char *text, double least, double most,
                        double *number, GError **error)
{
    /* 7,5 is seven and a half, but 1,000 could be one or a thousand. */
    const char *comma = strchr(text, ',');
    if (comma && strspn(comma + 1, G_CSET_DIGITS) == 3)
        return fail_with(error, "%s = %s is ambiguous; write it without the comma", name, text);
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    *number = g_ascii_strtod(plain, &end);
    if (strstr(name, "percent"))
        end += strspn(end, " %");
    if (end == plain || *end || !(*number >= least && *number <= most))
        return fail_with(error, "%s must be a number from %g to %g, not \"%s\"", name, least, most,
                         text);
    return true;
}

static bool read_switch(const char *name, const char *text, bool *on, GError **error)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        *on = i % 2;
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    }
    return fail_with(error, "%s must be on or off, not \"%s\"", name, text);
}

static bool set_text(char **setting, const char *text)
{
    g_free(*setting);
    *setting = text_safe(text);
    return true;
}

static bool set_assignment(const struct course *course, const char *title, const char *name,
                           const char *text, GError **error)
{
    struct assignment *assignment = NULL;
    FOR_EACH (struct assignment, known, course->assignments)
        assignment = strcmp(known->name, title) == 0 ? known : assignment;
    if (!assignment) {
        assignment = g_new0(struct assignment, 1);
        *assignment = (struct assignment){text_safe(title), g_strdup(""), text_safe(title),
                                          g_strdup(""), .late.percent_most = 100};
        g_ptr_array_add(course->assignments, assignment);
    }
    if (strcmp(name, "lessons") == 0)
        return set_text(&assignment->lessons, text);
    if (strcmp(name, "column") == 0)
        return set_text(&assignment->column, text);
    if (strcmp(name, "due") == 0)
        return set_text(&assignment->due, text);
    struct late_rule *late = &assignment->late;
    if (strcmp(name, "grace_minutes") == 0)
        return read_number(name, text, 0, 1e6, &late->grace_minutes, error);
    double *percent = strcmp(name, "late_percent") == 0           ? &late->percent
                      : strcmp(name, "late_percent_per_day") == 0 ? &late->percent_per_day
                      : strcmp(name, "late_percent_most") == 0    ? &late->percent_most
                                                                  : NULL;
    if (percent)
        return read_number(name, text, 0, 100, percent, error);
    return fail_with(error,
                     "an assignment has no \"%s\". It has lessons, column, due, grace_minutes, "
                     "late_percent, late_percent_per_day and late_percent_most",
                     name);
}

static bool set_points(const struct course *course, const char *name, const char *text,
                       GError **error)
{
    g_autoptr(GPtrArray) lessons = course_select(course, name, error);
    FOR_EACH (struct lesson, lesson, lessons)
        if (!read_number(name, text, 0, 1e6, &lesson->points, error))
            return false;
    return lessons != NULL;
}

static bool set(struct course *course, const char *section, const char *name, const char *text,
                GError **error)
{
    const struct {
        const char *section, *name;
        double *number, least, most;
    } numbers[] = {
        {"course", "points", &course->points, 0, 1e6},
        {"course", "visible_percent", &course->visible_percent, 0, 100},
        {"caps", "call_ms", &course->caps.call_ms, 50, 60000},
        {"caps", "memory_mb", &course->caps.memory_mb, 16, 16384},
        {"caps", "output_kb", &course->caps.output_kb, 1, 16384},
        {"caps", "source_kb", &course->caps.source_kb, 16, 16384},
        {"caps", "compile_seconds", &course->caps.compile_seconds, 1, 100},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (strcmp(section, numbers[i].section) == 0 && strcmp(name, numbers[i].name) == 0)
            return read_number(name, text, numbers[i].least, numbers[i].most, numbers[i].number,
                               error);
    if (strcmp(section, "course") == 0 && strcmp(name, "title") == 0)
        return set_text(&course->title, text);
    if (strcmp(section, "course") == 0 && strcmp(name, "seed") == 0)
        return set_text(&course->seed, text);
    if (strcmp(section, "course") == 0 && strcmp(name, "diagnosis") == 0)
        return read_switch(name, text, &course->diagnosis, error);
    if (strcmp(section, "points") == 0)
        return set_points(course, name, text, error);
    if (g_str_has_prefix(section, "assignment "))
        return set_assignment(course, section + strlen("assignment "), name, text, error);
    return fail_with(error, "there is no setting \"%s\" under [%s]", name, section);
}

static int handle(void *data, const char *typed_section, const char *typed_name,
                  const char *typed_text)
{
    struct ini_reader *reader = data;
    if (reader->error)
        return 0;
    g_autofree char *section = g_strstrip(g_ascii_strdown(typed_section, -1));
    g_autofree char *name = g_ascii_strdown(typed_name, -1);
    size_t length = strlen(typed_text);
    bool quoted =
        length >= 2 && strchr("\"'", *typed_text) && typed_text[length - 1] == *typed_text;
    g_autofree char *text = quoted ? g_strndup(typed_text + 1, length - 2) : g_strdup(typed_text);
    if (!g_hash_table_add(reader->seen, g_strconcat(section, "]", name, NULL)))
        return fail_with(&reader->error, "\"%s\" is set twice under [%s]", name, section);
    return set(reader->course, section, name, text, &reader->error);
}

bool course_read_settings(struct course *course, const char *text, GError **error)
{
    set_text(&course->title, "nextok");
    set_text(&course->seed, "1");
    course->points = 10;
    course->visible_percent = 40;
    course->diagnosis = true;
    course->caps = (struct caps){
        .call_ms = 500, .memory_mb = 128, .output_kb = 64, .source_kb = 256, .compile_seconds = 10};

    /* Pasted text has no-break spaces. A # starts a comment, unless a number follows it. */
    g_autofree char *spaced = text_replace(text, "\u00a0", " ");
    g_autofree char *bare = text_replace(spaced, "[ \t]# +[^\\d \n].*", "");
    /* inih would take an indented line for more of the value above it. */
    g_auto(GStrv) lines = g_strsplit(bare, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (strchr(";#", *g_strstrip(lines[i])))
            *lines[i] = '\0';
        if (strlen(lines[i]) > LINE_LIMIT)
            return fail_with(error, "%s:%zu: a line may have %d bytes", COURSE_FILE, i + 1,
                             LINE_LIMIT);
    }
    g_autofree char *flush = g_strjoinv("\n", lines);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct ini_reader reader = {course, seen, NULL};
    int line = ini_parse_string(flush, handle, &reader);
    g_autoptr(GError) cause = reader.error;
    if (line != 0)
        return fail_with(error, "%s:%d: %s", COURSE_FILE, line,
                         cause ? cause->message : "expected [section] or name = value");

    if (g_hash_table_size(seen) == 0)
        return fail_with(error, "%s holds no settings. Was it saved whole?", COURSE_FILE);
    FOR_EACH (const struct assignment, assignment, course->assignments) {
        if (!*assignment->lessons)
            return fail_with(error, "%s: assignment %s lists no lessons", COURSE_FILE,
                             assignment->name);
    }
    FOR_EACH (struct lesson, lesson, course->lessons) {
        lesson->points = lesson->points < 0 ? course->points : lesson->points;
    }
    return true;
}
