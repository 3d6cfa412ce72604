/* Arithmetic over a function's arguments, such as the length "(cached+1)*dim". It is read as C
 * reads it, with + - * / % and brackets, but no value wraps round. */
#ifndef COURSE_EXPRESSION_H
#define COURSE_EXPRESSION_H

#include "course/call.h"

/* Fail, with the place, unless text can be read and uses only integers and integer inputs. */
bool expression_check_length(const struct function *function, const char *text, GError **error);

/* Work text out from the inputs set so far; NaN if it needs another. Fails if it cannot be read. */
bool expression_value(const struct call *call, const char *text, double *value, GError **error);

#endif
