/* nextok record: what to record, and saving it. */
#include "commands.h"
#include "recording.h"
#include "save.h"
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <nextok/data.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static json_t *record_distribution(const settings *set)
{
    nt_model *model;
    nt_live_info info;
    nt_next next;
    nt_error error;
    check(nt_live_model_new(&set->live, &model, &info, &error), &error);
    check(nt_model_next(model, NULL, 0, &next, &error), &error);
    json_t *recording = new_recording(set, "distribution", &info, set->live.prompt, NULL),
           *tokens = need(json_array());
    for (size_t i = 0; i < next.n; i++) {
        const char *text =
            next.ids[i] == nt_model_end(model) ? NULL : nt_model_text(model, next.ids[i]);
        json_array_append_new(tokens, token_entry(text, next.logprobs[i]));
    }
    json_object_set_new(recording, "tokens", tokens);
    nt_model_free(model);
    return recording;
}

/* Recording the same thing again keeps what people added to the file. Of another prompt or model,
 * those notes and pinned figures would be false. */
static void carry_over(json_t *recording, const char *path)
{
    static const char *const same[] = {"kind", "prompt", "model"};
    static const char *const kept[] = {"credit", "note", "pinned"};
    json_t *old;
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        nt_json_load(path, 0, &old, NULL) != NT_OK)
        return;
    bool is_same = true;
    for (size_t i = 0; i < 3; i++)
        is_same = is_same &&
                  json_equal(json_object_get(old, same[i]), json_object_get(recording, same[i]));
    for (size_t i = 0; is_same && i < 3; i++)
        if (!json_object_get(recording, kept[i]))
            json_object_set(recording, kept[i], json_object_get(old, kept[i]));
    json_decref(old);
}

static void summarise(const settings *set, const json_t *recording)
{
    const json_t *tokens = json_object_get(recording, "tokens");
    double covered = 0;
    for (size_t i = 0; i < json_array_size(tokens); i++)
        covered += exp(json_number_value(json_object_get(json_array_get(tokens, i), "logprob")));
    if (set->json) {
        print_json(json_pack("{so sO sO* so*}", "file", json_prose(set->out), "kind",
                             json_object_get(recording, "kind"), "model",
                             json_object_get(recording, "model"), "covered",
                             tokens ? json_real(fmin(covered, 1)) : NULL));
        return;
    }
    printf("Wrote ");
    print_prose(set->out);
    if (tokens) {
        printf(": %zu tokens, which cover ", json_array_size(tokens));
        print_padded(shown_percent(fmin(covered, 1)), 0);
        printf(" of the probability");
    }
    putchar('\n');
}

/* Find out before the long work, not after it. */
static void check_destination(const char *path)
{
    char *copy = text_of("%s", path);
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (exists && S_ISDIR(file.st_mode))
        die(EXIT_USAGE, "%s is a folder; --out names a file", path);
    if (access(exists && !S_ISREG(file.st_mode) ? path : dirname(copy), W_OK) != 0)
        die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    free(copy);
}

static json_t *make_recording(const settings *set)
{
    const char *kind = set->kind ? set->kind : "distribution";
    bool is_path = strcmp(kind, "path") == 0, is_tree = strcmp(kind, "tree") == 0;
    if (!is_path && !is_tree && strcmp(kind, "distribution") != 0)
        die(EXIT_USAGE, "--kind is distribution, path or tree, not \"%s\"", kind);
    if ((!is_tree && set->paths) ||
        (!is_tree && !is_path && (set->depth || set->width || set->stop.n)))
        die(EXIT_USAGE,
            "--depth, --width and --stop need --kind path or tree, and --paths --kind tree");
    if (set->classify && (set->kind || set->import || set->live.prompt))
        die(EXIT_USAGE, "--classify takes its prompt from the file, and no --kind or --import");
    if (set->classify)
        return record_classifications(set);
    if (set->import && (is_tree || set->stop.n))
        die(EXIT_USAGE, "a saved reply holds one finished path; give --kind path, without --stop");
    if (set->import)
        return import_reply(set, is_path);
    if (!set->live.prompt)
        die(EXIT_USAGE,
            "record needs --prompt, --import or --classify; see `nextok record --help`");
    if (is_path || is_tree)
        return record_tree(set, is_path);
    return set->live.top == ALL ? record_vocabulary(set) : record_distribution(set);
}

/* What the reader of data sets would refuse must not replace a good file. A whole vocabulary is
 * left out, since it names files beside it. */
static void check_readable(const json_t *recording, const char *text)
{
    FILE *trial = json_object_get(recording, "vocabulary") ? NULL : tmpfile();
    if (trial && fputs(text, trial) >= 0 && fseek(trial, 0, SEEK_SET) == 0) {
        char *path = text_of("/dev/fd/%d", fileno(trial));
        nt_data *data;
        nt_error error;
        if (nt_data_load_file(path, &data, &error) == NT_BAD_DATA)
            die(EXIT_FAILURE, "nothing was saved, since it could not be read back%s",
                error.message + strcspn(error.message, ":"));
        nt_data_free(data);
        free(path);
    }
    if (trial)
        fclose(trial);
}

void record(const settings *set)
{
    if (set->out)
        check_destination(set->out);
    json_t *recording = make_recording(set);
    if (set->out)
        carry_over(recording, set->out);
    char *text = lay_out_recording(recording);
    check_readable(recording, text);
    if (set->out) {
        save_file(set->out, text, strlen(text), true);
        summarise(set, recording);
    } else {
        fputs(text, stdout);
    }
    free(text);
    json_decref(recording);
}
