/* NumPy's .npy format: a magic string, a version, a Python dictionary as text, then the numbers. */
#include "fail.h"
#include "file.h"
#include "floats.h"

#include <nextok/data.h>
#include <stdlib.h>
#include <string.h>

static uint64_t read_integer(const char *bytes, size_t width, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : width - 1 - i];
    return value;
}

static double to_double(uint64_t bits, size_t width)
{
    if (width == 2)
        return nt_from_float16((uint16_t)bits);
    if (width == 4)
        return nt_float_of_bits((uint32_t)bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* What follows a key of the header's dictionary, or "". */
static const char *field(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), ": ") : "";
}

/* The length of the shape's one long axis. 0 if it has several, or is empty or malformed. */
static size_t row_length(const char *shape)
{
    size_t length = 1;
    if (*shape++ != '(')
        return 0;
    while (*shape != ')') {
        char *rest;
        unsigned long axis = strtoul(shape, &rest, 10);
        if (axis == 0 || (axis > 1 && length > 1))
            return 0;
        length *= axis;
        shape = rest + strspn(rest, ", L");
    }
    return length;
}

static nt_status parse(const char *path, char *bytes, size_t length, double **values, size_t *n,
                       nt_error *error)
{
    if (length < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0 || bytes[6] < 1 || bytes[6] > 3)
        return NT_FAIL(error, NT_BAD_DATA, "%s: not a .npy file such as numpy.save writes", path);
    size_t start = bytes[6] == 1 ? 10 : 12;
    uint64_t header_length = read_integer(bytes + 8, start - 8, false);
    if (header_length == 0 || header_length > length - start)
        return NT_FAIL(error, NT_BAD_DATA, "%s: the file ends inside its header", path);
    const char *header = bytes + start;
    start += (size_t)header_length;
    bytes[start - 1] = '\0';

    const char *type = field(header, "'descr'"), *shape = field(header, "'shape'");
    if (strlen(type) < 5 || !strchr("<>", type[1]) || type[2] != 'f' || !strchr("248", type[3]))
        return NT_FAIL(error, NT_BAD_DATA,
                       "%s: holds %.*s, not float16, float32 or float64; use astype('float32')",
                       path, (int)strcspn(type, ","), type);
    size_t width = (size_t)(type[3] - '0'), count = row_length(shape);
    if (count == 0)
        return NT_FAIL(error, NT_BAD_DATA,
                       "%s: has shape %.*s), not one row of logits; save only the last position's",
                       path, (int)strcspn(shape, ")"), shape);
    if (count > (length - start) / width)
        return NT_FAIL(error, NT_BAD_DATA, "%s: the file ends before its %zu numbers", path, count);

    *values = calloc(count, sizeof **values);
    if (!*values)
        return nt_plainly(error, NT_NO_MEMORY);
    for (size_t i = 0; i < count; i++)
        (*values)[i] =
            to_double(read_integer(bytes + start + i * width, width, type[1] == '>'), width);
    *n = count;
    return NT_OK;
}

nt_status nt_npy_read(const char *path, double **values, size_t *n, nt_error *error)
{
    *values = NULL;
    *n = 0;
    char *bytes;
    size_t length;
    nt_status status = nt_read_file(path, &bytes, &length, error);
    if (status == NT_OK)
        status = parse(path, bytes, length, values, n, error);
    free(bytes);
    return status;
}
