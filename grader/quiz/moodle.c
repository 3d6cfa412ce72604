/* Moodle XML, as question/format/xml/format.php in Moodle reads it. */
#include "quiz/formats.h"

#include "core/base/text.h"
#include "quiz/xml.h"

static void add_moodle_html(struct xml *xml, const char *name, const char *html)
{
    xml_open(xml, name, "format", "html", NULL);
    xml_add(xml, "text", html, NULL);
    xml_close(xml, 1);
}

/* The questions that follow go into this category. In its path, a slash of a name is doubled. The
 * quiz's code keeps the versions of one quiz apart from those of the next. */
static void add_category(struct xml *xml, const struct quiz *quiz, const struct bank *bank)
{
    g_autofree char *names = g_strdup_printf("%s (%s)\n%s", quiz->title, quiz->code, bank->name);
    g_autofree char *escaped = text_replace(names, "/", "//");
    g_autofree char *path = g_strconcat("$course$/top/", g_strdelimit(escaped, "\n", '/'), NULL);
    xml_open(xml, "question", "type", "category", NULL);
    xml_open(xml, "category", NULL);
    xml_add(xml, "text", path, NULL);
    xml_close(xml, 2);
}

static void add_multichoice(struct xml *xml, const struct bank *bank, guint version)
{
    const struct item *item = bank->items->pdata[version];
    g_autofree char *name = g_strdup_printf("%s, version %u", bank->name, version + 1);
    xml_open(xml, "question", "type", "multichoice", NULL);
    xml_open(xml, "name", NULL);
    xml_add(xml, "text", name, NULL);
    xml_close(xml, 1);
    add_moodle_html(xml, "questiontext", item->stem);
    add_moodle_html(xml, "generalfeedback",
                    ((const struct choice *)item->choices->pdata[item_right(item)])->why);
    xml_add(xml, "defaultgrade", "1", NULL);
    xml_add(xml, "single", "true", NULL);
    xml_add(xml, "shuffleanswers", "true", NULL);
    xml_add(xml, "answernumbering", "ABCD", NULL);
    FOR_EACH (const struct choice, choice, item->choices) {
        xml_open(xml, "answer", "fraction", choice->right ? "100" : "0", "format", "html", NULL);
        xml_add(xml, "text", choice->text, NULL);
        add_moodle_html(xml, "feedback", choice->right ? "" : choice->why);
        xml_close(xml, 1);
    }
    xml_close(xml, 1);
}

char *quiz_moodle(const struct quiz *quiz)
{
    struct xml *xml = xml_new();
    xml_open(xml, "quiz", NULL);
    FOR_EACH (const struct bank, bank, quiz->banks) {
        add_category(xml, quiz, bank);
        for (guint version = 0; version < quiz->versions; version++)
            add_multichoice(xml, bank, version);
    }
    return xml_finish(xml);
}
