#include "class/deadline.h"

#include "class/moment.h"
#include "core/base/text.h"

bool deadline_read(struct deadline *deadline, const struct assignment *assignment,
                   const char *typed, GError **error)
{
    const char *text = typed ? typed : assignment ? assignment->due : "";
    const char *name = assignment ? assignment->name : "";
    *deadline = (struct deadline){.rule = assignment ? assignment->late : (struct late_rule){0}};
    if (!typed && !*text)
        return deadline->rule.percent + deadline->rule.percent_per_day == 0 ||
               fail_with(error, "%s, assignment %s: a late rule needs a \"due\" time.", COURSE_FILE,
                         name);
    g_autoptr(GError) cause = NULL;
    deadline->due = moment_parse(text, (struct assumed){.to_the_end = true}, &cause);
    if (cause && typed)
        return fail_with(error,
                         "DUE needs a date, a time and a zone, as in "
                         "DUE='2027-01-15 23:59 -08:00': %s.",
                         cause->message);
    return !cause || fail_with(error, "%s, assignment %s: due = %s: %s.", COURSE_FILE, name, text,
                               cause->message);
}

const char *submission_time(const struct student *who, const struct standing *standing)
{
    const char *time = who->submitted;
    FOR_EACH (const struct adjustment, adjustment, standing->adjustments)
        time = *adjustment->submitted ? adjustment->submitted : time;
    return time;
}

/* The latest extension, in the adjustments or in Moodle's worksheet; NULL if there is none. */
static GDateTime *extension_of(const struct deadline *deadline, const struct student *who,
                               const struct standing *standing, GTimeZone *zone, char **words)
{
    struct assumed assumed = {.zone = zone, .to_the_end = true};
    GDateTime *latest = deadline->due && *who->due ? moment_parse(who->due, assumed, NULL) : NULL;
    if (latest && g_date_time_difference(latest, deadline->due) < G_TIME_SPAN_MINUTE)
        g_clear_pointer(&latest, g_date_time_unref);
    *words = latest ? moment_text(latest, false) : NULL;
    FOR_EACH (const struct adjustment, adjustment, standing->adjustments) {
        g_autoptr(GDateTime) own =
            *adjustment->due ? moment_parse(adjustment->due, assumed, NULL) : NULL;
        if (!own || (latest && g_date_time_compare(own, latest) <= 0))
            continue;
        g_clear_pointer(&latest, g_date_time_unref);
        latest = g_date_time_to_timezone(own, zone);
        g_free(*words);
        *words = g_strdup(adjustment->due);
    }
    return latest;
}

/* Where the clocks change, a day is 24 hours or one by the calendar, whichever ends later. */
static int days_begun(GDateTime *start, GDateTime *time)
{
    gint64 late = g_date_time_to_unix(time) - g_date_time_to_unix(start);
    int days = late > 0 ? (int)((late - 1) / (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)) + 1 : 0;
    g_autoptr(GDateTime) end = days > 1 ? g_date_time_add_days(start, days - 1) : NULL;
    return days - (end && g_date_time_to_unix(time) <= g_date_time_to_unix(end));
}

/* Moodle can give a person or a group another deadline, which not every worksheet shows. */
static bool moodle_allows(const struct deadline *deadline, const struct student *who,
                          const struct standing *standing)
{
    return deadline->moodle_has_one && *who->status && !who->late &&
           submission_time(who, standing) == who->submitted;
}

void deadline_apply(const struct deadline *deadline, const struct student *who,
                    struct standing *standing)
{
    const struct late_rule *rule = &deadline->rule;
    g_autoptr(GTimeZone) zone = deadline->due
                                    ? g_time_zone_ref(g_date_time_get_timezone(deadline->due))
                                    : g_time_zone_new_utc();
    g_autofree char *words = NULL;
    g_autoptr(GDateTime) extension = extension_of(deadline, who, standing, zone, &words);
    GDateTime *due = extension ? extension : deadline->due;
    g_autoptr(GDateTime) time =
        due ? moment_parse(submission_time(who, standing), (struct assumed){.zone = zone}, NULL)
            : NULL;
    if (!time) {
        standing->timing = extension   ? TIMING_EXTENDED
                           : who->late ? TIMING_LATE_UNTIMED
                                       : TIMING_FINE;
    } else if (g_date_time_compare(time, due) <= 0) {
        standing->timing = extension ? TIMING_EXTENDED : TIMING_FINE;
    } else if (!extension && moodle_allows(deadline, who, standing)) {
        standing->timing = TIMING_ALLOWED;
    } else {
        g_autoptr(GDateTime) grace = g_date_time_add_seconds(due, rule->grace_minutes * 60);
        standing->late_days = days_begun(grace, time);
        standing->timing = standing->late_days > 0 ? TIMING_LATE : TIMING_IN_GRACE;
    }
    /* Work with no time may have come within the grace, if there is any. */
    if (standing->timing == TIMING_LATE ||
        (standing->timing == TIMING_LATE_UNTIMED && rule->grace_minutes == 0))
        standing->late_percent =
            MIN(rule->percent + rule->percent_per_day * standing->late_days, rule->percent_most);
    if (!extension && due)
        words = moment_text(due, true);
    record_set(&standing->deadline, standing->timing == TIMING_FINE ? NULL : words);
}

char *timing_words(const struct student *who, const struct standing *standing)
{
    g_autofree char *time = moment_words(submission_time(who, standing));
    g_autofree char *due = moment_words(standing->deadline);
    int days = standing->late_days;
    switch (standing->timing) {
    case TIMING_LATE:
        return g_strdup_printf("Handed in on %s, and due on %s. That counts as %d day%s late.",
                               time, due, days, days == 1 ? "" : "s");
    case TIMING_LATE_UNTIMED:
        return g_strdup("Handed in late. The download does not say by how much.");
    case TIMING_IN_GRACE:
        return g_strdup_printf("Handed in on %s, within the grace after %s.", time, due);
    case TIMING_EXTENDED:
        return *time ? g_strdup_printf("Handed in on %s, within an extension to %s.", time, due)
                     : g_strdup_printf("The deadline was extended to %s.", due);
    default:
        return NULL;
    }
}
