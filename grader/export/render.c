#include "export/render.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/spawn.h"
#include "core/oracle/texts.h"
#include "core/pack/bundle.h"
#include "export/credits.h"
#include "export/latex.h"

static char *item_path(const struct chapter *chapter, const struct item *item, const char *ending)
{
    return g_strdup_printf("%s/%s.%s", chapter->id, item->name, ending);
}

static void add_file(GTree *bundle, const struct chapter *chapter, const struct item *item,
                     const char *ending, const char *text)
{
    g_autofree char *path = item_path(chapter, item, ending);
    bundle_add_text(bundle, path, text);
}

/* The credits follow the table in Markdown, and are a comment in LaTeX. CSV has no place for them.
 */
static void render_table(GTree *bundle, const struct chapter *chapter, const struct item *item)
{
    g_autofree char *csv = grid_csv(item->whole ? item->whole : item->table);
    g_autofree char *markdown_table = grid_markdown(item->table);
    g_autofree char *latex_table = grid_latex(item->table);
    g_autoptr(GString) markdown = g_string_new(markdown_table);
    g_autoptr(GString) latex = g_string_new(NULL);
    g_string_printf(latex, "%% %s: %s\n%s", chapter->title, item->title,
                    item->table->is_long ? "% Needs \\usepackage{longtable}.\n" : "");
    const char *label = item->sets_unsure ? "The lesson's data" : "Data";
    if (item->sets->len > 0)
        g_string_append_printf(markdown, "\n%s:\n\n", label);
    FOR_EACH (const nt_data, set, item->sets) {
        g_autofree char *credit = set_credit(set);
        g_autofree char *escaped = markdown_escape(credit);
        g_string_append_printf(markdown, "- %s\n", escaped);
        g_string_append_printf(latex, "%% %s: %s\n", label, credit);
    }
    g_string_append(latex, latex_table);
    add_file(bundle, chapter, item, "csv", csv);
    add_file(bundle, chapter, item, "md", markdown->str);
    add_file(bundle, chapter, item, "tex", latex->str);
}

struct conversions {
    char *folder; /* in which job i writes a file named i */
    GPtrArray *pictures, *targets;
};

/* Returns the complaint, which is "" if all went well. */
static void *convert_job(size_t index, void *data)
{
    const struct conversions *conversions = data;
    const char *picture = conversions->pictures->pdata[index];
    g_autofree char *pdf = g_strdup_printf("%s/%zu", conversions->folder, index);
    const char *const argv[] = {"rsvg-convert", "--format=pdf", "--output", pdf, picture, NULL};
    g_autoptr(GError) error = NULL;
    struct named_text *complaint = record_new(&named_text_schema);
    record_set(&complaint->name, picture);
    if (!spawn(argv, NULL, &error))
        record_set(&complaint->text, error->message);
    return complaint;
}

static bool convert_pictures(GTree *bundle, struct conversions *conversions, GError **error)
{
    conversions->folder = g_dir_make_tmp("nextok-export-XXXXXX", error);
    if (!conversions->folder)
        return false;
    /* Without a fixed date in each PDF, every export would change them all. */
    g_setenv("SOURCE_DATE_EPOCH", "0", FALSE);
    g_autoptr(GPtrArray) complaints =
        pool_collect(conversions->pictures->len, convert_job, &named_text_schema, conversions);
    bool fine = true;
    for (guint i = 0; fine && i < complaints->len; i++) {
        const struct named_text *complaint = complaints->pdata[i];
        g_autofree char *pdf = g_strdup_printf("%s/%u", conversions->folder, i);
        fine = complaint && !*complaint->text
                   ? bundle_add_file(bundle, conversions->targets->pdata[i], pdf, error)
                   : fail_with(error, "%s: %s", (const char *)conversions->pictures->pdata[i],
                               complaint ? complaint->text : "its conversion was stopped");
    }
    files_remove(conversions->folder);
    g_free(conversions->folder);
    return fine;
}

bool render_items(GTree *bundle, const GPtrArray *chapters, GError **error)
{
    g_autoptr(GPtrArray) pictures = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const struct chapter, chapter, chapters)
        FOR_EACH (const struct item, item, chapter->items) {
            if (item->table) {
                render_table(bundle, chapter, item);
                continue;
            }
            g_autofree char *svg = item_path(chapter, item, "svg");
            if (!bundle_add_file(bundle, svg, item->picture, error))
                return false;
            g_ptr_array_add(pictures, item->picture);
            g_ptr_array_add(targets, item_path(chapter, item, "pdf"));
        }
    struct conversions conversions = {NULL, pictures, targets};
    return pictures->len == 0 || convert_pictures(bundle, &conversions, error);
}

static char *set_names(const struct item *item)
{
    GString *names = g_string_new(NULL);
    const char *lead = item->sets_unsure ? "the lesson's: " : "";
    FOR_EACH (const nt_data, set, item->sets) {
        g_autofree char *name = set_name(set);
        g_string_append_printf(names, "%s%s (%s)", names->len ? ", " : lead, name, set->origin);
    }
    return g_string_free(names, FALSE);
}

static void add_links(cmark_node *cell, const struct chapter *chapter, const struct item *item)
{
    static const char *const of_table[] = {"csv", "md", "tex", NULL};
    static const char *const of_picture[] = {"svg", "pdf", NULL};
    for (const char *const *ending = item->table ? of_table : of_picture; *ending; ending++) {
        g_autofree char *path = item_path(chapter, item, *ending);
        cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
        cmark_node_set_url(link, path);
        paragraph_add(link, CMARK_NODE_TEXT, *ending);
        paragraph_add(cell, CMARK_NODE_TEXT, " ");
        cmark_node_append_child(cell, link);
    }
}

static void add_to_index(GString *index, const struct chapter *chapter)
{
    g_autoptr(Grid) grid = grid_new();
    grid_add_column(grid, "Files");
    grid_add_column(grid, "Shows");
    grid_add_column(grid, "Data");
    FOR_EACH (const struct item, item, chapter->items) {
        g_autofree char *sets = set_names(item);
        add_links(grid_add_cell(grid, item->name), chapter, item);
        grid_add_cell(grid, item->title);
        grid_add_cell(grid, sets);
    }
    g_autofree char *title = markdown_escape(chapter->title);
    g_autofree char *table = grid_markdown(grid);
    g_string_append_printf(index, "\n## %s\n\n%s", title, table);
}

static void add_to_document(GString *document, const struct chapter *chapter)
{
    g_autofree char *heading = latex_escape(chapter->title);
    g_string_append_printf(document, "\n\\section*{%s}\n", heading);
    FOR_EACH (const struct item, item, chapter->items) {
        g_autofree char *path = item_path(chapter, item, item->table ? "tex" : "pdf");
        g_autofree char *sets = set_names(item);
        g_autofree char *caption =
            g_strdup_printf("%s%s%s%s", item->title, *sets ? " [" : "", sets, *sets ? "]" : "");
        g_autofree char *name = latex_escape(item->name);
        g_autofree char *words = latex_escape(caption);
        g_string_append_printf(document, "\\subsection*{%s}\n%s\\par\\nopagebreak\\medskip\n", name,
                               words);
        g_string_append_printf(document, item->table ? "\\input{%s}\n" : "\\picturefile{%s}\n",
                               path);
    }
}

void render_indexes(GTree *bundle, const char *title, const GPtrArray *chapters,
                    const GPtrArray *catalogue)
{
    g_autofree char *heading = markdown_escape(title);
    g_autoptr(GString) index = g_string_new(NULL);
    g_string_printf(index,
                    "# %s: tables and pictures\n\n"
                    "[all.tex](all.tex) is a document with all of them. Where the data of a table "
                    "or a picture\ncannot be told apart, every set that its lesson draws on is "
                    "named. The credits are [at the end](#data-sets).\n",
                    heading);
    g_autoptr(GString) document = g_string_new(
        "\\documentclass{article}\n\\usepackage{graphicx,longtable}\n" LATEX_CODEPOINT
        "\\newcommand{\\picturefile}[1]{\\includegraphics[width=\\linewidth,height=0.6\\textheight,"
        "keepaspectratio]{#1}}\n\\setlength{\\parindent}{0pt}\n\\begin{document}\n\\raggedright\n");
    FOR_EACH (const struct chapter, chapter, chapters) {
        add_to_index(index, chapter);
        add_to_document(document, chapter);
    }
    g_string_append(index, "\n## Data sets\n\n");
    g_string_append(document, "\n\\section*{Data sets}\n");
    g_string_append(index, catalogue->len ? "" : "These lessons use none.\n");
    FOR_EACH (const nt_data, set, catalogue) {
        g_autofree char *credit = set_credit(set);
        g_autofree char *noted = g_strconcat(credit, *set->note ? " " : "", set->note, NULL);
        g_autofree char *markdown = markdown_escape(noted);
        g_autofree char *latex = latex_escape(noted);
        g_string_append_printf(index, "- %s\n", markdown);
        g_string_append_printf(document, "%s\\par\\medskip\n", latex);
    }
    bundle_add_text(bundle, "index.md", index->str);
    bundle_add_text(bundle, "all.tex", g_string_append(document, "\\end{document}\n")->str);
}
