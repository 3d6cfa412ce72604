/* Maths libraries round their last bits differently, so a table that is made on one system is not
 * quite the table that is made on another. */
#ifndef AUTHOR_ROUNDING_H
#define AUTHOR_ROUNDING_H

/* The text that the table at path should have: its own, if the fresh text differs from that only in
 * the rounding of computed numbers, and otherwise the fresh one. The caller frees it. */
char *rounding_settle(const char *path, const char *fresh);

#endif
