/* The program that make grade runs first, once a release with a changed stub has been pulled. */
#include "student/update/stubs.h"

int main(void)
{
    GError *error = NULL;
    return stubs_catch_up(&error) ? EXIT_FINE : fault(error);
}
