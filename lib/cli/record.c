/* nextok record: what to record, and saving it. */
#include "commands.h"
#include "recording.h"
#include "save.h"
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void record_distribution(const settings *set, recording *made)
{
    nt_model *model = begin_recording(set, made);
    nt_next next;
    nt_error error;
    check(nt_model_next(model, NULL, 0, &next, &error), &error);
    size_t count = set->live.top ? set->live.top : 20, *order = likeliest(model, &next, &count);
    for (size_t i = 0; i < count; i++)
        add_branch(made, NT_PROMPT, recorded_text(model, next.ids[order[i]]),
                   next.logprobs[order[i]]);
    free(order);
    nt_model_free(model);
}

static void summarise(const settings *set, const recording *made)
{
    size_t tokens = made->kind == NT_DATA_DISTRIBUTION ? made->branch_count : 0;
    double covered = 0;
    for (size_t i = 0; i < tokens; i++)
        covered = fmin(covered + exp(made->branches[i].logprob), 1);
    const char *model = made->from.info.model;
    if (set->json) {
        print_json(json_pack("{so ss so* so*}", "file", json_prose(set->out), "kind",
                             nt_data_kind_name(made->kind), "model",
                             *model ? json_prose(model) : NULL, "covered",
                             tokens ? json_real(covered) : NULL));
        return;
    }
    printf("Wrote ");
    print_prose(set->out);
    if (tokens) {
        printf(": %zu tokens, which cover ", tokens);
        print_padded(shown_percent(covered), 0);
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

static void make_recording(const settings *set, recording *made)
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
    if (set->import && (is_tree || set->stop.n))
        die(EXIT_USAGE, "a saved reply holds one finished path; give --kind path, without --stop");
    if (!set->classify && !set->import && !set->live.prompt)
        die(EXIT_USAGE,
            "record needs --prompt, --import or --classify; see `nextok record --help`");
    made->kind = set->classify        ? NT_DATA_CLASSIFICATIONS
                 : is_path || is_tree ? NT_DATA_TREE
                                      : NT_DATA_DISTRIBUTION;
    if (set->classify)
        record_classifications(set, made);
    else if (set->import)
        import_reply(set, is_path, made);
    else if (is_path || is_tree)
        record_tree(set, is_path, made);
    else
        (set->live.top == ALL ? record_vocabulary : record_distribution)(set, made);
}

/* What the reader of data sets would refuse must not replace a good file. A whole vocabulary is
 * left out, since it names files beside it. */
static void check_readable(const recording *made, const char *text)
{
    FILE *trial = made->vocabulary ? NULL : tmpfile();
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
    recording made = {0};
    make_recording(set, &made);
    char *text = recording_text(set, &made);
    check_readable(&made, text);
    if (set->out) {
        save_file(set->out, text, strlen(text));
        summarise(set, &made);
    } else {
        fputs(text, stdout);
    }
    free(text);
    free_recording(&made);
}
