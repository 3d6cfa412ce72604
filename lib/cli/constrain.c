#include "constrain.h"
#include "output.h"
#include <stdlib.h>
#include <string.h>

/* Copy the choice at *list, without the spaces around it, and move past its comma, or to NULL after
 * the last. \, is a comma within a choice. The copy starts with one space, and the caller frees it.
 */
static char *take_choice(const char **list)
{
    nt_text choice = {0};
    nt_text_add(&choice, " ");
    const char *at = *list + strspn(*list, " ");
    for (; *at && *at != ','; at++) {
        at += at[0] == '\\' && at[1] == ',';
        nt_text_add_bytes(&choice, at, 1);
    }
    *list = *at ? at + 1 : NULL;
    size_t length = choice.length;
    char *text = need(nt_text_take(&choice));
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    if (length > 0)
        return text;
    free(text);
    die(EXIT_USAGE, "--choices has an empty choice; list them as in --choices yes,no");
}

/* After "The capital is", a model writes " Paris". A reply in a chat starts without the space. */
static bool may_start_with_space(const settings *set, const source *from)
{
    size_t length = strlen(from->prompt);
    return !from->real.local ||
           (!set->chat && length > 0 && !strchr(" \t\n", from->prompt[length - 1]));
}

static void read_choices(const settings *set, const source *from, output_rules *rules)
{
    size_t most = 0, count = 0;
    for (size_t i = 0; i < set->choices.n; i++)
        most += strlen(set->choices.items[i]);
    /* Every choice without its space, and then every choice with it. */
    const char **choices = need(calloc(2 * most + 1, sizeof *choices));
    for (size_t i = 0; i < set->choices.n; i++)
        for (const char *list = set->choices.items[i]; list;)
            choices[count++] = take_choice(&list) + 1;
    for (size_t i = 0; i < count; i++)
        choices[count + i] = choices[i] - 1;
    size_t offered = may_start_with_space(set, from) ? 2 * count : count;
    check(nt_language_choices(rules->vocabulary, choices, offered, &rules->language), NULL);
    for (size_t i = 0; i < count; i++)
        free((char *)choices[count + i]);
    free(choices);
}

void open_rules(const settings *set, const source *from, output_rules *rules)
{
    *rules = (output_rules){0};
    if (!set->json_only && set->choices.n == 0)
        return;

    const char *option = set->json_only ? "--json-only" : "--choices";
    if (set->json_only && set->choices.n > 0)
        die(EXIT_USAGE, "give --choices or --json-only, not both");
    if (set->stop.n > 0 || set->params.min_tokens > 0)
        die(EXIT_USAGE, "%s decides where the text ends; leave out %s", option,
            set->stop.n > 0 ? "--stop" : "--min-tokens");
    if (is_server(from))
        die(EXIT_USAGE,
            "%s needs every token's probability, and a server tells only the likeliest; use "
            "--weights",
            option);
    check(nt_vocabulary_from_model(from->model, &rules->vocabulary), NULL);
    if (set->json_only) {
        /* A model that meant to write prose would otherwise put it off with whitespace, or settle
         * for a bare number. */
        nt_json_options options = nt_default_json_options();
        options.root = NT_JSON_CONTAINER;
        options.max_outer_spaces = 1;
        check(nt_language_json(rules->vocabulary, &options, &rules->language), NULL);
    } else {
        read_choices(set, from, rules);
    }
}

void close_rules(output_rules *rules)
{
    nt_language_free(rules->language);
    nt_vocabulary_free(rules->vocabulary);
}
