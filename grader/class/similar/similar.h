/* OUT/similar.csv and OUT/similar.html: the pairs who share unusual work, for the instructor alone.
 */
#ifndef CLASS_SIMILAR_SIMILAR_H
#define CLASS_SIMILAR_SIMILAR_H

#include "class/run.h"

/* Compare the files under OUT/files, write both, and set run->similar_pairs. */
bool similar_write(struct run *run, GError **error);

#endif
