/* nextok record: what to record, and saving it. */
#include "recording.h"
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(object, key, json_prose(text));
}

json_t *new_recording(const settings *set, const char *kind, const nt_live_info *info,
                      const char *prompt, const char *date)
{
    char today[16];
    strftime(today, sizeof today, "%Y-%m-%d", gmtime(&(time_t){time(NULL)}));
    json_t *recording =
        need(json_pack("{si ss ss}", "format", 1, "kind", kind, "origin", "recorded"));
    set_text(recording, "note", set->note);
    set_text(recording, "model", info->model);
    set_text(recording, "server", info->server);
    set_text(recording, "date", date ? date : today);
    if (info->vocab_size)
        json_object_set_new(recording, "vocab_size", json_integer((json_int_t)info->vocab_size));
    set_text(recording, "prompt", prompt);
    return recording;
}

json_t *token_entry(const char *text, double logprob)
{
    return need(json_pack("{so sf}", text ? "token" : "end",
                          text ? nt_json_from_token(text) : json_true(), "logprob", logprob));
}

json_t *token_list(const nt_candidates *candidates, size_t most)
{
    json_t *list = need(json_array());
    for (size_t i = 0; i < candidates->n && i < most; i++)
        json_array_append_new(list,
                              token_entry(candidates->items[i].text, candidates->items[i].logprob));
    return list;
}

static int add_piece(const char *piece, size_t length, void *text)
{
    nt_text_add_bytes(text, piece, length);
    return 0;
}

/* The top level has a key on each line, and every list of objects an object on each line. */
static void lay_out(nt_text *text, json_t *value, int depth)
{
    if (json_is_object(json_array_get(value, 0))) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            nt_text_format(text, "%s\n%*s", i ? "," : "[", depth + 3, "");
            lay_out(text, json_array_get(value, i), depth + 1);
        }
        nt_text_add(text, "]");
    } else if (depth == 0 || json_object_get(value, "next")) {
        const char *before = depth ? "{" : "{\n  ";
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            nt_text_format(text, "%s\"%s\": ", before, json_object_iter_key(at));
            lay_out(text, json_object_iter_value(at), depth ? depth : 1);
            before = depth ? ", " : ",\n  ";
        }
        nt_text_add(text, depth ? "}" : "\n}\n");
    } else {
        json_dump_callback(value, add_piece, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    }
}

char *lay_out_recording(json_t *recording)
{
    nt_text text = {0};
    lay_out(&text, recording, 0);
    return need(nt_text_take(&text));
}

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
