#include "class/moment.h"

#include "class/dates.h"
#include "core/base/text.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST = 120, /* bytes */
    ABSENT = -1,
    DAY = 24 * 60 * 60,
    /* The numbers that spreadsheets give to 1 January 2000 and 2100. */
    SERIAL_2000 = 36526,
    SERIAL_2100 = 73051
};

#define UNKNOWN_ZONE \
    "\"%s\" is no time or zone that is known. A zone is written as America/New_York or -05:00"

struct moment_fields {
    int year, month, day, hour, minute, second;
};

/* Remove the first match of a pattern from text, and return its groups; NULL if there is none. */
static GStrv cut_match(GString *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (!g_regex_match(regex, text->str, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(regex);
    GStrv groups = g_new0(char *, (gsize)count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(match, i + 1);
        groups[i] = group ? group : g_strdup("");
    }
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_string_insert_c(g_string_erase(text, start, end - start), start, ' ');
    return groups;
}

static int digits_value(const char *digits)
{
    return *digits ? (int)strtol(digits, NULL, 10) : ABSENT;
}

#define SLASHED "(?<![\\d/.-])(\\d\\d?)([/.-]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d)(?![\\d:])"

enum date_order moment_order(const char *text)
{
    g_autoptr(GString) rest = g_string_new(strlen(text) <= LONGEST ? text : "");
    g_auto(GStrv) parts = cut_match(rest, SLASHED);
    if (parts && (*parts[1] == '.' || digits_value(parts[0]) > 12))
        return ORDER_DAY_FIRST;
    return parts && digits_value(parts[2]) > 12 ? ORDER_MONTH_FIRST : ORDER_UNKNOWN;
}

static bool take_serial(GString *text, struct moment_fields *fields)
{
    g_auto(GStrv) serial = cut_match(text, "^(\\d{5}(?:[.,]\\d+)?)(?!\\d)");
    double days = serial ? g_ascii_strtod(g_strdelimit(serial[0], ",", '.'), NULL) : 0;
    if (days < SERIAL_2000 || days >= SERIAL_2100)
        return false;
    g_autoptr(GDateTime) start = g_date_time_new_utc(2000, 1, 1, 0, 0, 0);
    g_autoptr(GDateTime) at = g_date_time_add_seconds(start, round((days - SERIAL_2000) * DAY));
    g_date_time_get_ymd(at, &fields->year, &fields->month, &fields->day);
    if (days > floor(days)) {
        fields->hour = g_date_time_get_hour(at);
        fields->minute = g_date_time_get_minute(at);
        fields->second = g_date_time_get_second(at) ? g_date_time_get_second(at) : ABSENT;
    }
    return true;
}

static bool take_date(GString *text, enum date_order order, struct moment_fields *fields,
                      GError **error)
{
    order = moment_order(text->str) ? moment_order(text->str) : order;
    g_auto(GStrv) iso =
        cut_match(text, "(\\d{4})[/.年-] ?(\\d\\d?)[/.月-] ?(\\d\\d?)(?:T(?=\\d)|日)?");
    if (iso) {
        *fields = (struct moment_fields){
            digits_value(iso[0]), digits_value(iso[1]), digits_value(iso[2]), ABSENT, 0, ABSENT};
        return true;
    }
    g_auto(GStrv) slashed = cut_match(text, SLASHED);
    g_auto(GStrv) named =
        slashed ? NULL
                : cut_match(text, "(?|\\b(\\d\\d?)(?:st|nd|rd|th|er)?[ .-]+(?:de )?(\\pL{3,10})()|"
                                  "\\b()(\\pL{3,10})\\.? (\\d\\d?)(?:st|nd|rd|th)?)"
                                  "[ ,.-]+(?:de )?(\\d{4}|\\d\\d)(?![\\d:])");
    if (slashed) {
        if (order == ORDER_UNKNOWN && digits_value(slashed[0]) != digits_value(slashed[2]))
            return fail_with(error, "either number could be the month. Name it, as in 3 Feb 2027");
        fields->day = digits_value(slashed[order == ORDER_DAY_FIRST ? 0 : 2]);
        fields->month = digits_value(slashed[order == ORDER_DAY_FIRST ? 2 : 0]);
        fields->year = digits_value(slashed[3]);
    } else if (named) {
        fields->day = MAX(digits_value(named[0]), digits_value(named[2]));
        fields->month = month_named(named[1]);
        fields->year = digits_value(named[3]);
    } else if (!take_serial(text, fields)) {
        return fail_with(error, "it needs a date with its year, as in 2027-01-15 23:59");
    }
    fields->year += fields->year < 100 ? 2000 : 0;
    return true;
}

static void take_time(GString *text, struct moment_fields *fields)
{
    g_auto(GStrv) time = cut_match(
        text, "(?<![\\d+-])(\\d\\d?)(?:[:.h](\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)?|(?= ?[ap]\\.?m))"
              "(?: ?([ap])\\.?m\\b\\.?)?");
    if (!time)
        return;
    fields->hour = digits_value(time[0]);
    fields->minute = MAX(digits_value(time[1]), 0);
    fields->second = digits_value(time[2]);
    if (*time[3] && fields->hour <= 12)
        fields->hour = fields->hour % 12 + (g_ascii_tolower(*time[3]) == 'p' ? 12 : 0);
}

/* The zone that is all that is left of a text. */
static GTimeZone *zone_in(GString *text, GTimeZone *assumed, GError **error)
{
    g_strfreev(cut_match(text, "\\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\b(?!/)\\.?"));
    g_strfreev(cut_match(text, "\\b(?:at|um|à|a las|às|om)\\b"));
    g_strfreev(cut_match(text, "\\b(?:uhr|uur|h)\\b"));
    const char *name = g_strstrip(g_strdelimit(text->str, ",()", ' '));
    if (!*name && !assumed)
        (void)fail_with(error, "it needs a zone, such as America/New_York or -05:00");
    if (!*name)
        return assumed ? g_time_zone_ref(assumed) : NULL;
    g_autoptr(GString) rest = g_string_new(name);
    g_auto(GStrv) offset =
        cut_match(rest, "^(?:z|utc|gmt)? ?(?:([-+])([01]?\\d)(?::?([0-5]\\d))?)?$");
    if (offset)
        return g_time_zone_new_offset(
            (*offset[0] == '-' ? -60 : 60) *
            (MAX(digits_value(offset[1]), 0) * 60 + MAX(digits_value(offset[2]), 0)));
    GTimeZone *zone = g_regex_match_simple("^\\w+(/[\\w+-]+)+$", name, 0, 0)
                          ? g_time_zone_new_identifier(name)
                          : NULL;
    if (!zone)
        (void)fail_with(error, UNKNOWN_ZONE, name);
    return zone;
}

GDateTime *moment_parse(const char *text, struct assumed assumed, GError **error)
{
    g_autofree char *normal =
        strlen(text) <= LONGEST ? g_utf8_normalize(text, -1, G_NORMALIZE_NFKC) : NULL;
    g_autoptr(GString) rest = g_string_new(normal ? g_strstrip(normal) : "");
    g_string_replace(rest, "−", "-", 0);
    struct moment_fields at = {.hour = ABSENT, .second = ABSENT};
    if (!take_date(rest, assumed.order, &at, error))
        return NULL;
    take_time(rest, &at);
    g_auto(GStrv) letters =
        assumed.zone ? cut_match(rest, "(?<![\\w/])(?!gmt|sat)((?-i)[A-Z]{2,4}T)(?![\\w/])") : NULL;
    g_autoptr(GTimeZone) zone = zone_in(rest, assumed.zone, error);
    if (!zone)
        return NULL;
    if (at.hour == ABSENT && !assumed.to_the_end) {
        (void)fail_with(error, "it needs the time of day");
        return NULL;
    }
    if (at.hour == ABSENT || (at.hour == 24 && at.minute == 0))
        at = (struct moment_fields){at.year, at.month, at.day, 23, 59, 59};
    if (at.second == ABSENT)
        at.second = assumed.to_the_end ? 59 : 0;
    GDateTime *moment =
        g_date_time_new(zone, at.year, at.month, at.day, at.hour, at.minute, at.second);
    if (!moment)
        (void)fail_with(error, "there is no such day or time");
    /* Such letters as CST stand for several zones, so they count only if they are the assumed
     * one's. */
    if (moment && letters &&
        strcmp(letters[0], g_date_time_get_timezone_abbreviation(moment)) != 0) {
        g_clear_pointer(&moment, g_date_time_unref);
        (void)fail_with(error, UNKNOWN_ZONE, letters[0]);
    }
    return moment;
}

char *moment_text(GDateTime *moment, bool with_offset)
{
    return g_date_time_format(moment, with_offset ? "%FT%T%:z" : "%FT%T");
}

char *moment_words(const char *text)
{
    g_autoptr(GDateTime) zoned = moment_parse(text, (struct assumed){0}, NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = moment_parse(text, (struct assumed){.zone = utc}, NULL);
    return moment ? g_date_time_format(moment,
                                       zoned ? "%-d %b %Y, %H:%M (UTC%:z)" : "%-d %b %Y, %H:%M")
                  : g_strdup(text);
}
