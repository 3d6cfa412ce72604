#include "class/standing.h"

#include <math.h>

static const char *const timing_names[] = {
    "fine", "late", "late_untimed", "in_grace", "extended", "allowed", NULL};

static void adjustment_clear(void *adjustment)
{
    g_free(((struct adjustment *)adjustment)->student);
    g_free(((struct adjustment *)adjustment)->place);
}

DEFINE_SCHEMA_WITH(adjustment_schema, struct adjustment, adjustment_clear,
                   {"lesson", TEXT_AT(struct adjustment, lesson)},
                   {"add", NUMBER_AT(struct adjustment, add)},
                   {"set", NUMBER_AT(struct adjustment, set), MEMBER_ALWAYS | MEMBER_NULLABLE},
                   {"due", TEXT_AT(struct adjustment, due)},
                   {"submitted", TEXT_AT(struct adjustment, submitted)},
                   {"excused", FLAG_AT(struct adjustment, excused)},
                   {"comment", TEXT_AT(struct adjustment, comment)},
                   {"made_for", TEXT_AT(struct adjustment, made_for)});

DEFINE_SCHEMA(standing_schema, struct standing,
              {"adjustments", RECORDS_AT(struct standing, adjustments, adjustment_schema)},
              {"group", TEXT_AT(struct standing, group)},
              {"timing", CHOICE_AT(struct standing, timing, timing_names)},
              {"deadline", TEXT_AT(struct standing, deadline)},
              {"late_days", INT_AT(struct standing, late_days)},
              {"late_percent", NUMBER_AT(struct standing, late_percent), .least = 0, .most = 100});

void standing_assign(struct standing *to, const struct standing *from)
{
    struct_assign(&standing_schema, to, from);
}

bool standing_equal(const struct standing *a, const struct standing *b)
{
    json_auto_t *first = struct_to_json(&standing_schema, a);
    json_auto_t *second = struct_to_json(&standing_schema, b);
    return json_equal(first, second);
}

struct ruling standing_ruling(const struct standing *standing, const char *lesson)
{
    struct ruling ruling = {.set = NAN};
    FOR_EACH (const struct adjustment, adjustment, standing->adjustments) {
        if (strcmp(adjustment->lesson, lesson) != 0)
            continue;
        ruling.set = isnan(adjustment->set) ? ruling.set : adjustment->set;
        ruling.add += adjustment->add;
        ruling.excused |= adjustment->excused;
    }
    return ruling;
}

char *standing_comment(const struct standing *standing)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const struct adjustment, adjustment, standing->adjustments)
        if (*adjustment->comment)
            g_string_append_printf(text, "%s%s%s%s", text->len ? "\n" : "", adjustment->lesson,
                                   *adjustment->lesson ? ": " : "", adjustment->comment);
    return g_string_free(text, FALSE);
}
