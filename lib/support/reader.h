/* Reading one data set. Each function returns false or NULL after noting the fault in the reader.
 */
#ifndef NEXTOK_READER_H
#define NEXTOK_READER_H

#include "json.h"
#include <nextok/data.h>

typedef struct nt_reader {
    nt_data data; /* first, so that nt_data_free can find the rest */
    json_t *root; /* data's texts point into it */
    void **blocks;
    size_t block_count, block_capacity;
    nt_status status;
    nt_error *error;
} nt_reader;

/* Where a value is in the file: key[index], inside the place `up`. NULL is the top level. */
typedef struct nt_place {
    const struct nt_place *up;
    const char *key;
    size_t index;
} nt_place;

bool nt_reader_fail(nt_reader *reader, const nt_place *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Have block freed with the data set, and return it. A NULL block means that memory ran out. */
void *nt_reader_keep(nt_reader *reader, void *block);

/* Check that value is an object whose keys are all in `known`, which is like " a b c ". */
bool nt_reader_object(nt_reader *reader, const nt_place *place, json_t *value, const char *known);

/* The string under key. If there is none, `otherwise`, which is a fault if it is NULL. */
const char *nt_reader_text(nt_reader *reader, const nt_place *place, const json_t *object,
                           const char *key, const char *otherwise);

bool nt_reader_number(nt_reader *reader, const nt_place *place, const json_t *object,
                      const char *key, double low, double high, double *number);

/* The list under key, which must have something in it. */
json_t *nt_reader_list(nt_reader *reader, const nt_place *place, const json_t *object,
                       const char *key);

#endif
