/* The form of a predict-first question. questions.js gives it life; until then it is hidden, and
 * the answer unfolds as it does on GitHub. */
#include "site/question.h"

#include "core/base/text.h"
#include "core/oracle/texts.h"
#include "site/typeset.h"

struct form {
    const struct page *page;
    cmark_node *place;
    GString *html;
};

/* Add data-value="..." for a figure's name or a plain number, as "54.2%" or "-5050". */
static void add_value(const struct form *form, const char *name)
{
    const char *figure = texts_get(form->page->site->figures, name);
    g_autofree char *signs = text_replace(figure && *figure ? figure : name, "\u2212", "-");
    g_autofree char *value = text_replace(signs, ",(?=\\d{3})", "");
    if (!g_regex_match_simple("^-?\\d+(\\.\\d+)?%?$", value, 0, 0))
        page_report(form->page, form->place, "%s is neither a number nor a figure that is one",
                    name);
    html_add(form->html, " data-value=\"%s\"", value);
}

/* Cut "left | right" at the bar, and return the right part. NULL for a line without one. */
static const char *split(const struct form *form, char *line)
{
    char *bar = strstr(line, " | ");
    if (!bar) {
        if (*g_strstrip(line))
            page_report(form->page, form->place, "expected \"answer | reply\", not: %s", line);
        return NULL;
    }
    *bar = '\0';
    g_strstrip(line);
    return g_strstrip(bar + strlen(" | "));
}

static void add_number(const struct form *form, char **lines)
{
    g_string_append(form->html, "<form class=\"number\" hidden");
    add_value(form, g_strstrip(lines[0] + strlen("number")));
    g_string_append(form->html,
                    "><label>Your answer <input autocomplete=\"off\" spellcheck=\"false\" "
                    "size=\"10\" required></label> <button>Check</button>\n");
    for (char **line = lines + 1; *line; line++) {
        const char *reply = split(form, *line);
        if (!reply)
            continue;
        g_autofree char *prose = typeset_prose(reply);
        g_string_append(form->html, "<template");
        add_value(form, *line);
        g_string_append_printf(form->html, ">%s</template>\n", prose);
    }
}

static void add_choices(const struct form *form, char **lines)
{
    int right = 0;
    g_string_append(form->html, "<form class=\"choice\" hidden>\n");
    for (char **line = lines + 1; *line; line++) {
        const char *reply = split(form, *line);
        if (!reply)
            continue;
        bool is_right = strcmp(reply, "right") == 0;
        g_autofree char *option = typeset_prose(*line);
        g_autofree char *prose = typeset_prose(is_right ? "" : reply);
        g_string_append_printf(form->html, "<button%s>%s</button><template>%s</template>\n",
                               is_right ? " data-right" : "", option, prose);
        right += is_right;
    }
    if (right == 0)
        page_report(form->page, form->place, "no option is marked \"| right\"");
}

char *question_form(const struct page *page, cmark_node *place, const char *comment)
{
    struct form form = {page, place, g_string_new(NULL)};
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    (g_str_has_prefix(comment, "number") ? add_number : add_choices)(&form, lines);
    g_string_append(form.html, "<p class=\"reply\" role=\"status\"></p></form>\n");
    return g_string_free(form.html, FALSE);
}
