#include "class/dates.h"

#include <string.h>

/* How each month's name starts in English, French, Spanish, Portuguese, Italian, German, Dutch and
 * the Scandinavian languages; Finnish "marraskuu" is November. strptime knows only the locales that
 * this machine has installed. */
static const char *const months[] = {
    "jan|jän|ene|gen", "feb|fév|fev",  "mar(?!ras)|mär|mrz|maa|mrt",
    "apr|avr|abr",     "ma[yijg]|mei", "jun|juin|giu",
    "jul|juil|lug",    "aug|aoû|ago",  "sep|set",
    "o[ck]t|out|ott",  "nov",          "d[eéi]c|de[sz]"};

/* A date in one of three orders, and then the time, whose colon a file's name drops. */
static const char pattern[] =
    "(?J)(?<!\\d)(?:(?<day>\\d\\d?)(?:er|\\.)?\\s(?:de\\s)?(?<month>\\pL+)\\.?,?\\s(?:de\\s)?"
    "(?<year>\\d{4})"
    "|(?<month>\\pL+)\\.?\\s(?<day>\\d\\d?),?\\s(?<year>\\d{4})"
    "|(?<year>\\d{4})[-年]\\s?(?<month>\\d\\d?)[-月]\\s?(?<day>\\d\\d?))"
    "(?<gap>\\D+)(?<hour>\\d\\d?)(?:\\s?[-:_.h]\\s?)?(?<minute>\\d\\d)"
    "(?:[-:_.]?(?<second>\\d\\d))??\\s?(?:(?<half>[ap])\\.?\\s?m\\.?|uhr|h)?$";

static int number_in(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

int month_named(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++)
        if (g_regex_match_simple(months[i], word, G_REGEX_ANCHORED | G_REGEX_CASELESS, 0))
            return (int)i + 1;
    return 0;
}

static int month_in(const GMatchInfo *match)
{
    g_autofree char *name = g_match_info_fetch_named(match, "month");
    return g_ascii_isdigit(*name) ? number_in(match, "month") : month_named(name);
}

static int hour_in(const GMatchInfo *match)
{
    g_autofree char *half = g_match_info_fetch_named(match, "half");
    g_autofree char *gap = g_match_info_fetch_named(match, "gap");
    int hour = number_in(match, "hour");
    if (g_strcmp0(half, "p") == 0 || strstr(gap, "下午") || strstr(gap, "午後"))
        return hour % 12 + 12;
    return g_strcmp0(half, "a") == 0 || strstr(gap, "上午") || strstr(gap, "午前") ? hour % 12
                                                                                   : hour;
}

gint64 date_read(const char *text)
{
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *lower = g_utf8_strdown(text, -1);
    /* This also makes a plain space of the narrow one before "PM". */
    g_autofree char *plain = g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, plain, 0, &match))
        return 0;
    g_autoptr(GDateTime) time =
        g_date_time_new_utc(number_in(match, "year"), month_in(match), number_in(match, "day"),
                            hour_in(match), number_in(match, "minute"), number_in(match, "second"));
    return time ? MAX(g_date_time_to_unix(time), 0) : 0;
}

char *date_write(gint64 time, bool with_seconds)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time);
    return date ? g_date_time_format(date, with_seconds ? "%FT%T" : "%FT%R") : NULL;
}
