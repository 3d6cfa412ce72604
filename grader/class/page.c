#include "class/page.h"

#include "core/base/text.h"

#include <math.h>

GString *page_begin(const struct run *run, const char *over, const char *heading)
{
    GString *page =
        g_string_new("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n");
    html_add(page, "<title>%s: %s</title>\n", heading, over);
    g_string_append_printf(page, "<style>\n%s</style>\n", run->style);
    html_add(page, "<main>\n<p class=\"over\">%s</p>\n<h1><bdi>%s</bdi></h1>\n", over, heading);
    return page;
}

char *page_end(GString *page)
{
    return g_string_free(g_string_append(page, "</main>\n</html>\n"), FALSE);
}

const char *status_words(enum status status)
{
    return status == STATUS_COMPILE_ERROR ? "does not compile"
           : status == STATUS_ERROR       ? "grader fault"
                                          : status_names[status];
}

struct figure score_figure(double score)
{
    return isnan(score) ? (struct figure){"–"} : figure(score);
}
