/* Random edits of a data set, of the kinds that an instructor makes. */
#ifndef AUTHOR_TESTS_EDITS_H
#define AUTHOR_TESTS_EDITS_H

#include "core/base/json.h"

enum edit_part {
    EDIT_NUMBERS = 1,
    EDIT_WORDS = 2,
    EDIT_ORDER = 4,
    EDIT_LENGTH = 8,
    EDIT_ALL = 15
};

/* Change those parts of the data set called name, and remove its pins. It stays a valid set. */
void edit_data_set(json_t *data, const char *name, unsigned parts, GRand *random);

#endif
