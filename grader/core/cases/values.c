#include "core/cases/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

union element {
    double real;
    size_t size;
    uint64_t wide;
    int narrow;
    unsigned char byte;
};

static union element element(GBytes *value, enum type type, size_t i)
{
    union element element = {0};
    const char *data = g_bytes_get_data(value, NULL);
    memcpy(&element, data + i * type_size(type), type_size(type));
    return element;
}

static union element integer_element(enum type type, uint64_t integer)
{
    union element element = {.wide = integer};
    if (type == TYPE_SIZE)
        element.size = (size_t)integer;
    else if (type == TYPE_INT)
        element.narrow = (int)integer;
    else if (type != TYPE_UINT64)
        element.byte = (unsigned char)integer;
    return element;
}

static union element unset_element(void)
{
    union element element;
    memset(&element, UNSET_BYTE, sizeof element);
    return element;
}

double unset_number(void)
{
    return unset_element().real;
}

size_t value_count(GBytes *value, enum type type)
{
    return value ? g_bytes_get_size(value) / type_size(type) : 0;
}

uint64_t value_integer(GBytes *value, enum type type, size_t i)
{
    union element e = element(value, type, i);
    switch (type) {
    case TYPE_SIZE:
        return e.size;
    case TYPE_INT:
        return (uint64_t)e.narrow;
    case TYPE_BOOL:
    case TYPE_CHAR:
        return e.byte;
    default:
        return e.wide;
    }
}

double value_number(GBytes *value, enum type type, size_t i)
{
    if (type == TYPE_DOUBLE)
        return element(value, type, i).real;
    return type == TYPE_INT ? element(value, type, i).narrow
                            : (double)value_integer(value, type, i);
}

bool value_is_unset(GBytes *value, enum type type, size_t i)
{
    const unsigned char *data = g_bytes_get_data(value, NULL);
    for (size_t at = i * type_size(type); at < (i + 1) * type_size(type); at++)
        if (data[at] != UNSET_BYTE)
            return false;
    return true;
}

GBytes *value_from_numbers(enum type type, const double *numbers, size_t count)
{
    size_t size = type_size(type);
    char *data = g_malloc(count * size);
    for (size_t i = 0; i < count; i++) {
        union element e = {.real = numbers[i]};
        if (type != TYPE_DOUBLE && numbers[i] != unset_number()) {
            double whole = fmin(fmax(round(numbers[i]), -0x1p62), 0x1.fffffffffffffp63);
            e = integer_element(type, whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole);
        }
        memcpy(data + i * size, &e, size);
    }
    return g_bytes_new_take(data, count * size);
}

char *value_string(GBytes *value)
{
    size_t size = value_count(value, TYPE_CHAR);
    return g_strndup(size ? g_bytes_get_data(value, NULL) : "", size);
}

static void append_real(GString *text, double number, int digits)
{
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    snprintf(buffer, sizeof buffer, "%.*g", digits ? digits : 15, number == 0 ? 0 : number);
    if (!digits && g_ascii_strtod(buffer, NULL) != number)
        g_ascii_dtostr(buffer, sizeof buffer, number);
    g_string_append(text, isnan(number) ? "nan" : buffer);
}

char *value_to_text(GBytes *value, enum type type, int digits)
{
    if (type == TYPE_CHAR) {
        g_autofree char *string = value_string(value);
        return g_strescape(string, "\"");
    }
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < value_count(value, type); i++) {
        g_string_append(text, i ? " " : "");
        if (value_is_unset(value, type, i))
            g_string_append(text, "unset");
        else if (type == TYPE_DOUBLE)
            append_real(text, value_number(value, type, i), digits);
        else if (type == TYPE_INT)
            g_string_append_printf(text, "%d", element(value, type, i).narrow);
        else
            g_string_append_printf(text, "%" PRIu64, value_integer(value, type, i));
    }
    return g_string_free(text, FALSE);
}

GBytes *value_from_text(const char *text, enum type type)
{
    if (type == TYPE_CHAR) {
        char *string = g_strcompress(text);
        return g_bytes_new_take(string, strlen(string) + 1);
    }
    GByteArray *data = g_byte_array_new();
    while (*text) {
        union element e;
        if (*text == 'u')
            e = unset_element();
        else if (type == TYPE_DOUBLE)
            e.real = g_ascii_strtod(text, NULL);
        else
            e = integer_element(type, g_ascii_strtoull(text, NULL, 10));
        g_byte_array_append(data, (const guint8 *)&e, (guint)type_size(type));
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return g_byte_array_free_to_bytes(data);
}

int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
