#include "class/zones.h"

#include "core/base/text.h"
#include "core/edit/tokens.h"

/* Letters that stand twice have their commonest meaning first. */
static const struct {
    const char *offset, *letters;
} meanings[] = {
    {"-10:00", "HST"},
    {"-09:00", "AKST"},
    {"-08:00", "PST AKDT"},
    {"-07:00", "MST PDT"},
    {"-06:00", "CST MDT"},
    {"-05:00", "EST CDT COT PET"},
    {"-04:00", "AST EDT"},
    {"-03:30", "NST"},
    {"-03:00", "ADT BRT ART"},
    {"-02:30", "NDT"},
    {"+05:30", "IST"},
    {"+00:00", "UTC GMT WET"},
    {"+01:00", "BST IST WEST CET MEZ WAT"},
    {"+02:00", "CEST MESZ EET SAST CAT IST"},
    {"+03:00", "EEST MSK TRT EAT IDT AST"},
    {"+04:00", "GST"},
    {"+05:00", "PKT"},
    {"+06:00", "BST"},
    {"+07:00", "ICT WIB"},
    {"+08:00", "AWST HKT SGT MYT PHT CST PST"},
    {"+09:00", "JST KST"},
    {"+09:30", "ACST"},
    {"+10:00", "AEST EST"},
    {"+10:30", "ACDT"},
    {"+11:00", "AEDT EST"},
    {"+12:00", "NZST"},
    {"+13:00", "NZDT"},
};

char *zone_offset(const char *letters, GDateTime *usual)
{
    char *spelt = text_match(letters, "^(?:GMT|UTC)([-+][01]\\d:[0-5]\\d)$");
    if (spelt)
        return spelt;
    g_autofree char *own = usual ? g_date_time_format(usual, "%:z") : NULL;
    const char *offset = "";
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (text_is_among(letters, meanings[i].letters) &&
            (!*offset || g_strcmp0(own, meanings[i].offset) == 0))
            offset = meanings[i].offset;
    return g_strdup(offset);
}
