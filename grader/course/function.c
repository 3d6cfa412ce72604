#include "course/function.h"

#include "course/expression.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [TYPE_DOUBLE] = {"double", sizeof(double)},     [TYPE_SIZE] = {"size_t", sizeof(size_t)},
    [TYPE_UINT64] = {"uint64_t", sizeof(uint64_t)}, [TYPE_INT] = {"int", sizeof(int)},
    [TYPE_BOOL] = {"bool", sizeof(bool)},           [TYPE_CHAR] = {"char", sizeof(char)},
};

const char *type_name(enum type type)
{
    return types[type].name;
}

size_t type_size(enum type type)
{
    return types[type].size;
}

int function_arg(const struct function *function, const char *name)
{
    for (size_t i = 0; i < function->count; i++)
        if (strcmp(function->args[i].name, name) == 0)
            return (int)i;
    return -1;
}

bool function_has_helper(const struct function *function, const char *name)
{
    const json_t *helpers = json_object_get(function->json, "helpers");
    for (size_t i = 0; i < json_array_size(helpers); i++)
        if (g_strcmp0(json_string_value(json_array_get(helpers, i)), name) == 0)
            return true;
    return false;
}

bool function_uses_list(const struct function *function, const char *list)
{
    for (size_t i = 0; i < function->count; i++)
        if (strcmp(function->args[i].index, list) == 0 ||
            strcmp(function->args[i].value, list) == 0)
            return true;
    return false;
}

/* Take the identifier at *text, and the space around it. */
static char *take_word(const char **text)
{
    const char *start = *text + strspn(*text, " ");
    size_t length = strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    *text = start + length + strspn(start + length, " ");
    return g_strndup(start, length);
}

/* Add an argument declared as "const double probs[n]" or "size_t n". */
static bool add_arg(struct function *function, const char *declaration, GError **error)
{
    if (function->count == MAX_ARGS)
        return fail_with(error, "more than %d arguments", MAX_ARGS);
    const char *at = declaration + strspn(declaration, " ");
    bool constant = g_str_has_prefix(at, "const ");
    at += constant ? strlen("const ") : 0;
    g_autofree char *type = take_word(&at);

    struct arg *arg = &function->args[function->count++];
    arg->name = take_word(&at);
    arg->array = *at == '[';
    size_t length = arg->array ? strcspn(at + 1, "]") : 0;
    arg->length = g_strndup(at + arg->array, length);
    bool closed = arg->array && at[1 + length] == ']';
    at += closed ? length + 2 : 0;

    size_t found = 0;
    while (found < G_N_ELEMENTS(types) && strcmp(types[found].name, type) != 0)
        found++;
    arg->type = (enum type)found;
    bool string = arg->type == TYPE_CHAR && constant;
    if (found == G_N_ELEMENTS(types) || !*arg->name || at[strspn(at, " ")] ||
        (arg->array ? !length && !string : arg->type == TYPE_CHAR))
        return fail_with(error,
                         "cannot read the argument \"%s\"; write it like \"const double x[n]\"",
                         declaration);

    const json_t *notes = json_object_get(json_object_get(function->json, "args"), arg->name);
    if (function_arg(function, arg->name) != (int)function->count - 1)
        return fail_with(error, "two arguments are called %s", arg->name);
    bool returned = strcmp(arg->name, "return") == 0;
    arg->writes = returned || (arg->array && !constant);
    arg->reads = !arg->writes || json_flag(notes, "inout");
    arg->label = *json_text(notes, "label") ? json_text(notes, "label") : arg->name;
    arg->index = json_text(notes, "index");
    arg->value = json_text(notes, "value");
    arg->filled = json_text(notes, "filled");
    arg->either_if_zero = json_text(notes, "either_if_zero");
    return true;
}

static bool parse_call(struct function *function, GError **error)
{
    const char *at = json_text(function->json, "call");
    g_autofree char *result = take_word(&at);
    function->entry = take_word(&at);
    const char *end = strrchr(at, ')');
    if (!*function->entry || *at != '(' || !end || end[1 + strspn(end + 1, " ;")])
        return fail_with(error, "\"call\" must be a prototype");

    g_autofree char *list = g_strndup(at + 1, (size_t)(end - at - 1));
    g_auto(GStrv) declarations = g_strsplit(list, ",", -1);
    for (size_t i = 0; declarations[i]; i++)
        if (!add_arg(function, declarations[i], error))
            return false;
    function->returns = strcmp(result, "void") != 0;
    g_autofree char *returned = g_strconcat(result, " return", NULL);
    return !function->returns || add_arg(function, returned, error);
}

/* What is wrong with the notes on an argument, whose types are right; NULL if nothing is. */
static const char *misplaced_note(const struct function *function, const struct arg *arg,
                                  const json_t *notes)
{
    bool output = arg->array && arg->writes;
    if (json_flag(notes, "inout") && !output)
        return "\"inout\" is for an array that is not const";
    if (*arg->index && (!arg->array || arg->type == TYPE_CHAR))
        return "\"index\" is for an array of numbers";
    if (*arg->value && (arg->type == TYPE_DOUBLE || arg->type == TYPE_CHAR))
        return "\"value\" is for integers";
    if ((*arg->filled && !output) || (*arg->either_if_zero && !arg->writes))
        return "\"filled\" and \"either_if_zero\" are for an array that is written";

    int limit = function_arg(function, arg->filled);
    const struct arg *by = limit < 0 ? NULL : &function->args[limit];
    if (*arg->filled &&
        (!by || by->type == TYPE_DOUBLE || (by->array && strcmp(by->length, "1") != 0)))
        return "\"filled\" must name an argument that is one integer";
    int zeros = function_arg(function, arg->either_if_zero);
    if (*arg->either_if_zero && (zeros < 0 || !function->args[zeros].reads))
        return "\"either_if_zero\" must name an input";
    return NULL;
}

static bool check_arg(const struct function *function, const struct arg *arg, GError **error)
{
    static const struct json_key keys[] = {
        {"index", KEY_TEXT, 0, 0},
        {"value", KEY_TEXT, 0, 0},
        {"inout", KEY_FLAG, 0, 0},
        {"filled", KEY_TEXT, 0, 0},
        {"either_if_zero", KEY_TEXT, 0, 0},
        {"label", KEY_TEXT, 0, 0},
        {0},
    };
    const json_t *notes = json_object_get(json_object_get(function->json, "args"), arg->name);
    if ((*arg->length && !expression_check_length(function, arg->length, error)) ||
        (notes && !json_check(notes, keys, error)))
        return false;
    const char *problem = misplaced_note(function, arg, notes);
    return !problem || fail_with(error, "%s", problem);
}

static bool check(const struct function *function, GError **error)
{
    if (strlen(function->name) >= NAME_SIZE)
        return fail_with(error, "\"name\" must have 1 to %d characters", NAME_SIZE - 1);
    const char *name;
    const json_t *notes;
    json_object_foreach (json_object_get(function->json, "args"), name, notes)
        if (function_arg(function, name) < 0)
            return fail_with(error, "\"args\" mentions \"%s\", which \"call\" does not have", name);
    for (size_t i = 0; i < function->count; i++) {
        if (!check_arg(function, &function->args[i], error)) {
            g_prefix_error(error, "%s: ", function->args[i].name);
            return false;
        }
    }
    return true;
}

struct function *function_parse(json_t *json, GError **error)
{
    static const struct json_key keys[] = {
        {"name", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"call", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"args", KEY_OBJECT, 0, 0},
        {"hints", KEY_TEXTS | KEY_NEEDED, HINT_STEPS, HINT_STEPS},
        {"helpers", KEY_TEXTS, 0, 0},
        {0},
    };
    struct function *function = g_new0(struct function, 1);
    function->json = json_incref(json);
    function->name = json_text(json, "name");
    if (json_check(json, keys, error) && parse_call(function, error) && check(function, error))
        return function;
    g_prefix_error(error, "%s: ", function->name);
    function_free(function);
    return NULL;
}

void function_free(void *data)
{
    struct function *function = data;
    for (size_t i = 0; i < function->count; i++) {
        g_free(function->args[i].name);
        g_free(function->args[i].length);
    }
    g_free(function->entry);
    json_decref(function->json);
    g_free(function);
}
