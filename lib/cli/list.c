/* nextok list */
#include "commands.h"
#include "output.h"
#include "source.h"
#include <dirent.h>
#include <errno.h>
#include <nextok/data.h>
#include <stdlib.h>
#include <string.h>

static int is_data_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && has_ending(entry->d_name, ".json");
}

static void show_set(const char *name, const nt_data *data, json_t *list)
{
    size_t size = data->distribution.n + data->branch_count + data->grammar.slot_count +
                  data->classification_count;
    if (list) {
        json_array_append_new(list, json_pack("{so ss ss sI ss ss}", "name", json_prose(name),
                                              "kind", nt_data_kind_name(data->kind), "origin",
                                              data->origin, "size", (json_int_t)size, "model",
                                              data->model, "prompt", data->prompt));
        return;
    }
    print_padded(shown_token(name), -17);
    printf(" %-15s %-9s %6zu  ", nt_data_kind_name(data->kind), data->origin, size);
    size_t line = strcspn(data->prompt, "\n"), length = line < 45 ? line : 42;
    while (length > 0 && (data->prompt[length] & 0xC0) == 0x80)
        length--;
    char *opening = text_of("%.*s%s", (int)length, data->prompt, data->prompt[length] ? "..." : "");
    print_prose(opening);
    putchar('\n');
    free(opening);
}

void list_data(const settings *set)
{
    char *folder = data_folder(set);
    struct dirent **entries;
    int count = scandir(folder, &entries, is_data_file, alphasort), faults = 0;
    if (count < 0)
        die(EXIT_FAILURE, "%s: %s; say where the data sets are with --data", folder,
            strerror(errno));
    json_t *list = set->json ? need(json_array()) : NULL;
    if (!list)
        printf("%-17s %-15s %-9s %6s  %s\n", "name", "kind", "origin", "size", "prompt");
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name, *path = text_of("%s/%s", folder, name);
        *strrchr(name, '.') = '\0';
        nt_data *data;
        nt_error error;
        if (nt_data_load_file(path, &data, &error) == NT_OK) {
            show_set(name, data, list);
        } else {
            char *message = shown_prose(error.message);
            fprintf(stderr, "%s\n", message);
            free(message);
            faults++;
        }
        nt_data_free(data);
        free(path);
        free(entries[i]);
    }
    free(entries);
    if (list)
        print_json(
            json_pack("{si so so}", "format", 1, "folder", json_prose(folder), "sets", list));
    free(folder);
    if (faults)
        die(EXIT_FAILURE, "%d of the files could not be read", faults);
}
