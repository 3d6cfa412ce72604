/* The model that is written from: a recorded tree, or a server. */
#ifndef STUDENT_GENERATE_SOURCE_H
#define STUDENT_GENERATE_SOURCE_H

#include "student/generate/plan.h"

#include <nextok/data.h>

/* A data set by its name in data/, or by a path that ends in .json; NULL on failure. */
nt_data *data_open(const char *name, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nt_data, nt_data_free)

typedef struct source {
    nt_model *model;
    char *description; /* such as "SmolLM2, live on Ollama 0.24.0"; not yet safe to print */
} Source;

/* Without a prompt of the user's, a server is given the recording's. */
bool source_open(struct source *source, const struct plan *plan, const struct option_texts *typed,
                 GError **error);
void source_clear(struct source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

#endif
