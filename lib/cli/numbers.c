#include "numbers.h"
#include "output.h"
#include <ctype.h>
#include <nextok/data.h>
#include <stdlib.h>
#include <string.h>

/* A number such as 1.5 or 1.5f, or with --probs 15%. */
static bool read_figure(const settings *set, const char *text, double *value)
{
    static const char minus[] = "\xE2\x88\x92"; /* as it is typeset */
    bool is_negative = strncmp(text, minus, strlen(minus)) == 0;
    const char *digits = is_negative ? text + strlen(minus) : text;
    char *rest;
    *value = is_negative ? -strtod(digits, &rest) : strtod(digits, &rest);
    bool is_percent = strcmp(rest, "%") == 0;
    if (rest != digits && is_percent && !set->probs)
        die(EXIT_USAGE, "%s is a probability, not a logit; add --probs", text);
    *value /= is_percent ? 100 : 1;
    return rest != digits &&
           (!*rest || is_percent || strcmp(rest, "f") == 0 || strcmp(rest, "F") == 0);
}

/* Add a word such as 2 or mat=2, if it is one. */
static bool add_word(const settings *set, const char *word, numbers *row)
{
    const char *equals = strrchr(word, '=');
    if (!read_figure(set, equals ? equals + 1 : word, &row->values[row->n]))
        return false;
    row->labels[row->n++] = equals ? text_of("%.*s", (int)(equals - word), word) : NULL;
    return true;
}

/* The list inside what NumPy or PyTorch prints, such as tensor([2., 1.], dtype=...), or else all.
 */
static char *unwrapped(char *text)
{
    char *start = strstr(text, "(["), *end = strrchr(text, ']');
    if (!start || !end || end < start)
        return text;
    *end = '\0';
    return start;
}

static void add_list(const settings *set, const char *argument, numbers *row)
{
    static const char gaps[] = " ,;[]{}()\t\r\n";
    char *copy = text_of("%s", argument), *list = unwrapped(copy);
    bool is_spaced = set->arguments.n > 1 || strpbrk(list, " ;");
    for (const char *c = list; is_spaced && *c; c++)
        if (isdigit((unsigned char)c[0]) && c[1] == ',' && isdigit((unsigned char)c[2]))
            die(EXIT_USAGE,
                "a comma between digits is ambiguous; write decimals with a point, as in 1.5");
    const char *row_end = strchr(list, ']');
    if (strstr(list, "[[") && row_end && strchr(row_end, '['))
        die(EXIT_USAGE, "these are several rows of numbers; give only the last position's");
    for (char *word = strtok(list, gaps); word; word = strtok(NULL, gaps))
        if (!add_word(set, word, row))
            die(EXIT_USAGE,
                "\"%s\" is not a number; give one data set, or numbers such as 2 1.5 or mat=2",
                word);
    free(copy);
}

bool are_typed_numbers(const words *arguments)
{
    const char *first = arguments->items[0];
    double number;
    return arguments->n > 1 || read_number(first, &number) ||
           (strpbrk(first, ",=[;% ") && strpbrk(first, "0123456789") &&
            !has_ending(first, ".json") && !has_ending(first, ".npy"));
}

numbers read_typed_numbers(const settings *set)
{
    size_t most = 0;
    for (size_t i = 0; i < set->arguments.n; i++)
        most += strlen(set->arguments.items[i]) / 2 + 1;
    numbers row = {need(calloc(most + 1, sizeof(double))), need(calloc(most + 1, sizeof(char *))),
                   0};
    for (size_t i = 0; i < set->arguments.n; i++) {
        /* One named token among several arguments keeps its spaces and commas: ' the=2' ',=1'. */
        const char *argument = set->arguments.items[i];
        bool may_be_token = set->arguments.n > 1 && strchr(argument, '=') == strrchr(argument, '=');
        if (!may_be_token || !add_word(set, argument, &row))
            add_list(set, argument, &row);
    }
    return row;
}

numbers read_npy_numbers(const char *path)
{
    numbers row;
    nt_error error;
    check(nt_npy_read(path, &row.values, &row.n, &error), &error);
    row.labels = need(calloc(row.n, sizeof *row.labels));
    return row;
}

void free_numbers(numbers *row)
{
    for (size_t i = 0; i < row->n; i++)
        free(row->labels[i]);
    free(row->labels);
    free(row->values);
}
