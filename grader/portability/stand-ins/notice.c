/* What Apple's malloc prints when a program starts under AddressSanitizer. */
#include <stdio.h>

__attribute__((constructor)) static void give_notice(void)
{
    fputs("malloc: nano zone abandoned due to inability to reserve vm space.\n", stderr);
}
