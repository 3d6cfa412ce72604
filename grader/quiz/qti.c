/* QTI 1.2, in the layout that Canvas itself exports. */
#include "quiz/formats.h"

#include "core/pack/bundle.h"
#include "quiz/xml.h"

#define RESPONSE "response1"

/* Canvas replaces whatever has an identifier that it has imported before, so each starts with the
 * quiz's code. */
struct package {
    const struct quiz *quiz;
    struct xml *xml;
    char *id;
    guint groups, items; /* written so far */
};

static void add_material(struct xml *xml, const char *html)
{
    /* Some importers read HTML 4, which has no name for the apostrophe. */
    g_autoptr(GString) block = g_string_new(NULL);
    g_string_printf(block, "<div>%s</div>", html);
    g_string_replace(block, "&apos;", "&#39;", 0);
    xml_open(xml, "material", NULL);
    xml_add(xml, "mattext", block->str, "texttype", "text/html", NULL);
    xml_close(xml, 1);
}

static void add_field(struct xml *xml, const char *label, const char *entry)
{
    xml_open(xml, "qtimetadatafield", NULL);
    xml_add(xml, "fieldlabel", label, NULL);
    xml_add(xml, "fieldentry", entry, NULL);
    xml_close(xml, 1);
}

/* The identifier of a choice, which is a number, followed by suffix. */
static char *choice_id(const struct package *package, guint choice, const char *suffix)
{
    return g_strdup_printf("%u%s", 10 * package->items + choice + 1, suffix);
}

static void add_presentation(const struct package *package, const struct item *item)
{
    struct xml *xml = package->xml;
    xml_open(xml, "presentation", NULL);
    add_material(xml, item->stem);
    xml_open(xml, "response_lid", "ident", RESPONSE, "rcardinality", "Single", NULL);
    xml_open(xml, "render_choice", NULL);
    for (guint i = 0; i < item->choices->len; i++) {
        g_autofree char *id = choice_id(package, i, "");
        xml_open(xml, "response_label", "ident", id, NULL);
        add_material(xml, ((const struct choice *)item->choices->pdata[i])->text);
        xml_close(xml, 1);
    }
    xml_close(xml, 3);
}

static void open_condition(const struct package *package, guint choice, const char *goes_on)
{
    g_autofree char *id = choice_id(package, choice, "");
    xml_open(package->xml, "respcondition", "continue", goes_on, NULL);
    xml_open(package->xml, "conditionvar", NULL);
    xml_add(package->xml, "varequal", id, "respident", RESPONSE, NULL);
    xml_close(package->xml, 1);
}

/* Canvas gives a choice the score of the last condition that names it, so the score comes last. */
static void add_processing(const struct package *package, const struct item *item)
{
    struct xml *xml = package->xml;
    xml_open(xml, "resprocessing", NULL);
    xml_open(xml, "outcomes", NULL);
    xml_add(xml, "decvar", NULL, "maxvalue", "100", "minvalue", "0", "varname", "SCORE", "vartype",
            "Decimal", NULL);
    xml_close(xml, 1);
    for (guint i = 0; i < item->choices->len; i++) {
        g_autofree char *feedback = choice_id(package, i, "_fb");
        if (!*((const struct choice *)item->choices->pdata[i])->why)
            continue;
        open_condition(package, i, "Yes");
        xml_add(xml, "displayfeedback", NULL, "feedbacktype", "Response", "linkrefid", feedback,
                NULL);
        xml_close(xml, 1);
    }
    open_condition(package, item_right(item), "No");
    xml_add(xml, "setvar", "100", "action", "Set", "varname", "SCORE", NULL);
    xml_close(xml, 2);
}

static void add_qti_item(struct package *package, const struct bank *bank, guint version)
{
    struct xml *xml = package->xml;
    const struct item *item = bank->items->pdata[version];
    g_autofree char *id =
        g_strdup_printf("%s_group%u_version%u", package->id, package->groups, version + 1);
    package->items++;
    g_autofree char *title = g_strdup_printf("%s, version %u", bank->name, version + 1);
    xml_open(xml, "item", "ident", id, "title", title, NULL);
    xml_open(xml, "itemmetadata", NULL);
    xml_open(xml, "qtimetadata", NULL);
    add_field(xml, "question_type", "multiple_choice_question");
    add_field(xml, "points_possible", "1");
    xml_close(xml, 2);
    add_presentation(package, item);
    add_processing(package, item);
    for (guint i = 0; i < item->choices->len; i++) {
        const char *why = ((const struct choice *)item->choices->pdata[i])->why;
        g_autofree char *feedback = choice_id(package, i, "_fb");
        if (!*why)
            continue;
        xml_open(xml, "itemfeedback", "ident", feedback, NULL);
        xml_open(xml, "flow_mat", NULL);
        add_material(xml, why);
        xml_close(xml, 2);
    }
    xml_close(xml, 1);
}

static void add_group(struct package *package, const struct bank *bank)
{
    struct xml *xml = package->xml;
    g_autofree char *id = g_strdup_printf("%s_group%u", package->id, ++package->groups);
    xml_open(xml, "section", "ident", id, "title", bank->name, NULL);
    xml_open(xml, "selection_ordering", NULL);
    xml_open(xml, "selection", NULL);
    xml_add(xml, "selection_number", "1", NULL);
    xml_open(xml, "selection_extension", NULL);
    xml_add(xml, "points_per_item", "1", NULL);
    xml_close(xml, 3);
    for (guint version = 0; version < package->quiz->versions; version++)
        add_qti_item(package, bank, version);
    xml_close(xml, 1);
}

static char *assessment(struct package *package)
{
    struct xml *xml = package->xml = xml_new();
    xml_open(xml, "questestinterop", "xmlns", "http://www.imsglobal.org/xsd/ims_qtiasiv1p2", NULL);
    xml_open(xml, "assessment", "ident", package->id, "title", package->quiz->title, NULL);
    xml_open(xml, "qtimetadata", NULL);
    add_field(xml, "cc_maxattempts", "1");
    xml_close(xml, 1);
    xml_open(xml, "section", "ident", "root_section", NULL);
    FOR_EACH (const struct bank, bank, package->quiz->banks)
        add_group(package, bank);
    return xml_finish(xml);
}

/* The quiz arrives unpublished, and keeps its results back until the instructor lets them out. */
static char *canvas_settings(const struct package *package)
{
    g_autofree char *points = g_strdup_printf("%u", package->quiz->banks->len);
    struct xml *xml = xml_new();
    xml_open(xml, "quiz", "identifier", package->id, "xmlns",
             "http://canvas.instructure.com/xsd/cccv1p0", NULL);
    xml_add(xml, "title", package->quiz->title, NULL);
    xml_add(xml, "description", "Where your result has been rounded, take the nearest option.",
            NULL);
    xml_add(xml, "shuffle_answers", "true", NULL);
    xml_add(xml, "hide_results", "always", NULL);
    xml_add(xml, "quiz_type", "assignment", NULL);
    xml_add(xml, "points_possible", points, NULL);
    xml_add(xml, "allowed_attempts", "1", NULL);
    xml_add(xml, "available", "false", NULL);
    return xml_finish(xml);
}

static char *qti_manifest(const char *id, const char *questions, const char *settings)
{
    g_autofree char *manifest_id = g_strconcat(id, "_manifest", NULL);
    g_autofree char *settings_id = g_strconcat(id, "_settings", NULL);
    struct xml *xml = xml_new();
    xml_open(xml, "manifest", "identifier", manifest_id, "xmlns",
             "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1", NULL);
    xml_open(xml, "metadata", NULL);
    xml_add(xml, "schema", "IMS Content", NULL);
    xml_add(xml, "schemaversion", "1.1.3", NULL);
    xml_close(xml, 1);
    xml_add(xml, "organizations", NULL, NULL);
    xml_open(xml, "resources", NULL);
    xml_open(xml, "resource", "identifier", id, "type", "imsqti_xmlv1p2", NULL);
    xml_add(xml, "file", NULL, "href", questions, NULL);
    xml_add(xml, "dependency", NULL, "identifierref", settings_id, NULL);
    xml_close(xml, 1);
    xml_open(xml, "resource", "identifier", settings_id, "type",
             "associatedcontent/imscc_xmlv1p1/learning-application-resource", "href", settings,
             NULL);
    xml_add(xml, "file", NULL, "href", settings, NULL);
    return xml_finish(xml);
}

GTree *quiz_qti(const struct quiz *quiz)
{
    g_autofree char *id = g_strconcat("nextok", quiz->code, NULL);
    g_autofree char *questions_path = g_strdup_printf("%s/%s.xml", id, id);
    g_autofree char *settings_path = g_strdup_printf("%s/assessment_meta.xml", id);
    struct package package = {.quiz = quiz, .id = id};
    g_autofree char *questions = assessment(&package);
    g_autofree char *settings = canvas_settings(&package);
    g_autofree char *manifest = qti_manifest(id, questions_path, settings_path);
    GTree *bundle = bundle_new();
    bundle_add_text(bundle, "imsmanifest.xml", manifest);
    bundle_add_text(bundle, questions_path, questions);
    bundle_add_text(bundle, settings_path, settings);
    return bundle;
}
