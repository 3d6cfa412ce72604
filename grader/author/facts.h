/* The figures that every data set has without a figures.c, such as parcel:prompt. */
#ifndef AUTHOR_FACTS_H
#define AUTHOR_FACTS_H

#include "core/base/fail.h"

char *facts_text(const char *name, GError **error);

#endif
