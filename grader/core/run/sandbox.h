/* The inside of a sandbox: the tools, the confinement and the folders for jobs. */
#ifndef CORE_RUN_SANDBOX_H
#define CORE_RUN_SANDBOX_H

#include "core/base/system.h"
#include "core/run/run.h"
#include "core/run/toolchain.h"

struct sandbox {
    const struct caps *caps;
    char *worker;
    struct toolchain toolchain;
    char *canary;
    /* Set by sandbox_prepare. */
    bool prepared;
    enum confinement_kind kind;
    char *unconfined_because; /* if kind is CONFINE_NONE */
    char *jail;               /* if kind is CONFINE_JAIL */
    char *jobs;               /* the folder that holds a folder for each exercise */
};

/* A fresh folder for one exercise, and the user that a jailed job runs as. */
char *sandbox_new_folder(struct sandbox *sandbox, GError **error);
uid_t sandbox_user(void);

struct confinement sandbox_tool_confinement(const struct sandbox *sandbox);

#endif
