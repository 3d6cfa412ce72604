/* The bar charts in the lessons, as SVG. */
#ifndef AUTHOR_BARS_H
#define AUTHOR_BARS_H

#include "figures.h"

char *bars_svg(const struct bars *bars);

#endif
