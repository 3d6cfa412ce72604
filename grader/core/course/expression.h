/* Arithmetic over a function's arguments, such as the length "(cached+1)*dim". It is read as C
 * reads it, with + - * / % and brackets, but no value wraps round. */
#ifndef CORE_COURSE_EXPRESSION_H
#define CORE_COURSE_EXPRESSION_H

#include "core/course/function.h"

/* Fail, with the place, unless text can be read and uses only integers and integer inputs. */
bool expression_check_length(const struct function *function, const char *text, GError **error);

/* Work text out from the value of each argument, which is NaN where it is not known. Fails if it
 * cannot be read. */
bool expression_value(const struct function *function, const double *inputs, const char *text,
                      double *value, GError **error);

#endif
