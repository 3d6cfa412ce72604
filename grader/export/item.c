#include "export/item.h"

#include "core/base/text.h"

static void item_free(void *data)
{
    struct item *item = data;
    g_free(item->name);
    g_free(item->title);
    g_clear_pointer(&item->table, grid_free);
    g_clear_pointer(&item->whole, grid_free);
    g_free(item->picture);
    g_ptr_array_unref(item->sets);
    g_free(item);
}

struct chapter *chapter_new(const char *id)
{
    struct chapter *chapter = g_new(struct chapter, 1);
    *chapter = (struct chapter){g_strdup(id), g_strdup(id), g_ptr_array_new(),
                                g_ptr_array_new_with_free_func(item_free)};
    return chapter;
}

void chapter_free(void *chapter)
{
    struct chapter *freed = chapter;
    g_free(freed->id);
    g_free(freed->title);
    g_ptr_array_unref(freed->sets);
    g_ptr_array_unref(freed->items);
    g_free(freed);
}

static bool has_item(const struct chapter *chapter, const char *name)
{
    FOR_EACH (const struct item, item, chapter->items)
        if (strcmp(item->name, name) == 0)
            return true;
    return false;
}

/* A name has only what LaTeX, a link and any file system take as it is. */
struct item *chapter_add(struct chapter *chapter, const char *name, const char *title)
{
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    g_autofree char *lower = g_ascii_strdown(ascii, MIN((gssize)strlen(ascii), 60));
    g_autofree char *dashed = text_replace(lower, "[^a-z\\d_]+", "-");
    g_autofree char *trimmed = text_replace(dashed, "\\A-|-\\z", "");
    const char *stem = *trimmed ? trimmed : "table";
    char *unique = g_strdup(stem);
    for (int n = 2; has_item(chapter, unique); n++) {
        g_free(unique);
        unique = g_strdup_printf("%s-%d", stem, n);
    }
    struct item *item = g_new(struct item, 1);
    *item = (struct item){.name = unique, .title = g_strdup(title), .sets = g_ptr_array_new()};
    g_ptr_array_add(chapter->items, item);
    return item;
}

void item_credit_all(struct item *item, const struct chapter *chapter)
{
    g_ptr_array_set_size(item->sets, 0);
    g_ptr_array_extend(item->sets, chapter->sets, NULL, NULL);
    item->sets_unsure = true;
}
