/* Running nextok as a user does, from a shell in an empty folder. */
#ifndef NEXTOK_TESTS_SHELL_H
#define NEXTOK_TESTS_SHELL_H

#include "../../tests/registry.h"

/* Fixtures. nextok is on the PATH, $ROOT is the checkout and $REPLIES the captured replies. */
void enter_folder(void);
void leave_folder(void);

/* Run a command, which must exit with `status` and print `text` to one stream or the other. */
#define expect(status, command, text) expect_at(__LINE__, status, command, text)
void expect_at(int line, int status, const char *command, const char *text);

#endif
