#include "core/base/fail.h"

#include "core/base/text.h"

#include <stdio.h>

int fault(GError *error)
{
    g_autofree char *message = text_safe(error->message);
    fflush(stdout);
    fprintf(stderr, "%s\n", message);
    g_error_free(error);
    return EXIT_FAULT;
}
