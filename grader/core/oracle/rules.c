/* The keys that each kind of input takes. */
#include "core/oracle/recipe.h"

#include <math.h>

/* A number, or text such as "n-1" or "-inf". */
#define AMOUNT (KEY_NUMBER | KEY_TEXT)
#define LENGTH KEY_WHOLE | KEY_TEXT, 0, MAX_ELEMENTS
#define COUNT           \
    {                   \
        "count", LENGTH \
    }
#define ROW           \
    {                 \
        "row", LENGTH \
    }
#define MASKED                     \
    {                              \
        "masked", KEY_NUMBER, 0, 1 \
    }
#define ANY_KIND                                  \
    {"first", LENGTH}, {"add", KEY_NUMBER, 0, 0}, \
    {                                             \
        "shuffle", KEY_FLAG, 0, 0                 \
    }

/* The first key of a row names its kind. A "call" also takes its function's inputs. */
static const struct json_key kinds[][9] = {
    [INPUT_CALL] = {{"call", KEY_TEXT, 0, 0}, {"output", KEY_TEXT, 0, 0}, ANY_KIND},
    [INPUT_DATA] = {{"data", KEY_TEXT, 0, 0},
                    {"column", KEY_TEXT, 0, 0},
                    {"after", KEY_LIST, 0, 0},
                    COUNT,
                    ANY_KIND},
    [INPUT_FIGURE] = {{"figure", KEY_TEXT, 0, 0}, ANY_KIND},
    [INPUT_JOIN] = {{"join", KEY_LIST, 0, 0}, {"pad", AMOUNT | KEY_FLAG, 0, 0}, ANY_KIND},
    [INPUT_ONE_OF] = {{"one_of", KEY_LIST, 1, INFINITY},
                      {"pieces", KEY_LIST, 2, 2},
                      COUNT,
                      ANY_KIND},
    [INPUT_FILL] = {{"fill", AMOUNT | KEY_FLAG, 0, 0}, COUNT, ANY_KIND},
    [INPUT_STREAM] = {{"stream", KEY_WHOLE | KEY_TEXT, 0, 0x1p53}, COUNT, ANY_KIND},
    [INPUT_BETWEEN] = {{"between", KEY_LIST, 2, 2},
                       {"step", KEY_NUMBER, 1e-300, INFINITY},
                       MASKED,
                       ROW,
                       COUNT,
                       ANY_KIND},
    [INPUT_RANDOM] = {{"random", KEY_TEXT, 0, 0}, MASKED, ROW, COUNT, ANY_KIND},
};

json_t *recipe_call_args(const json_t *input)
{
    json_t *args = json_copy((json_t *)input);
    for (const struct json_key *key = kinds[INPUT_CALL]; key->name; key++)
        json_object_del(args, key->name);
    return args;
}

bool recipe_kind(const json_t *input, enum input_kind *kind, GError **error)
{
    if (json_object_get(input, "call")) {
        json_auto_t *own = json_object();
        for (const struct json_key *key = kinds[INPUT_CALL]; key->name; key++)
            json_object_set(own, key->name, json_object_get(input, key->name));
        *kind = INPUT_CALL;
        return json_check(own, kinds[INPUT_CALL], error);
    }
    const char *found = NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *name = kinds[i][0].name;
        g_string_append_printf(names, " %s", name);
        if (!json_object_get(input, name))
            continue;
        if (found)
            return fail_with(error, "an input cannot be both \"%s\" and \"%s\"", found, name);
        found = name;
        *kind = (enum input_kind)i;
    }
    return found ? json_check(input, kinds[*kind], error)
                 : fail_with(error, "this is no kind of input; it needs one of:%s", names->str);
}

bool recipe_check_numbers(const struct arg *arg, const GArray *numbers, GError **error)
{
    static const double ranges[][2] = {
        [TYPE_SIZE] = {0, 0x1p64}, [TYPE_UINT64] = {0, 0x1p64}, [TYPE_INT] = {G_MININT, G_MAXINT},
        [TYPE_BOOL] = {0, 1},      [TYPE_CHAR] = {-128, 255},
    };
    for (guint i = 0; i < numbers->len; i++) {
        double number = g_array_index(numbers, double, i);
        if (number == unset_number()) {
            if (!arg->writes)
                return fail_with(error, "\"unset\" is only for an \"inout\" array");
        } else if (arg->type != TYPE_DOUBLE &&
                   !(number == floor(number) && number >= ranges[arg->type][0] &&
                     number <= ranges[arg->type][1])) {
            return fail_with(error, "the type %s cannot hold %g", type_name(arg->type), number);
        }
    }
    return true;
}
