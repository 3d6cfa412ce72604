/* The four kinds of data set. */
#ifndef NEXTOK_DATA_KINDS_H
#define NEXTOK_DATA_KINDS_H

#include "reader.h"

/* Each reads the keys of its kind from the top level. */
bool nt_read_distribution(nt_reader *reader);
bool nt_read_tree(nt_reader *reader);
bool nt_read_grammar(nt_reader *reader);
bool nt_read_classifications(nt_reader *reader);

#endif
