/* Errors of the grader itself. Each is one message for a person, carried by a GError. */
#ifndef CORE_BASE_FAIL_H
#define CORE_BASE_FAIL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The exit codes of every program here. */
enum {
    EXIT_FINE = 0,
    EXIT_WRONG_WORK = 1, /* the work that was checked is wrong */
    EXIT_FAULT = 2       /* a fault of the program or of the call */
};

/* Set *error, and give false. */
#define fail_with(error, ...) \
    (g_set_error((error), g_quark_from_static_string("nextok"), 0, __VA_ARGS__), false)

/* Print and free error, and return EXIT_FAULT. */
int fault(GError *error);

#endif
