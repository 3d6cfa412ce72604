#include "core/course/function.h"

#include "core/base/text.h"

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
    return words_have(function->helpers, name);
}

bool function_has_main_point(const struct function *function, const char *topic)
{
    return words_have(function->main_point, topic);
}

bool function_uses_list(const struct function *function, const char *list)
{
    for (size_t i = 0; i < function->count; i++)
        if (strcmp(function->args[i].index, list) == 0 ||
            strcmp(function->args[i].value, list) == 0)
            return true;
    return false;
}
