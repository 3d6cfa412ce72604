/* The parts of `nextok record`. Each kind of recording is made as the JSON of its data file. */
#ifndef NEXTOK_RECORDING_H
#define NEXTOK_RECORDING_H

#include "../live/server.h"
#include "options.h"
#include "output.h"

/* A data set with its format, kind and origin, and what is known of where it came from. */
json_t *new_recording(const settings *set, const char *kind, const nt_live_info *info,
                      const char *prompt, const char *date);

/* {"token": ..., "logprob": ...}. NULL text is the end token. */
json_t *token_entry(const char *text, double logprob);

/* The entries of the first `most` candidates. */
json_t *token_list(const nt_candidates *candidates, size_t most);

/* The file's text, laid out for reading and editing. The caller frees it. */
char *lay_out_recording(json_t *recording);

/* The steps in the JSON values of a saved reply. A step has the key STEP_ENDS_CHARACTER if its
 * probabilities take the first bytes of a character as given. */
json_t *saved_steps(const json_t *pieces, const char *path);
#define STEP_ENDS_CHARACTER "ends_character"

json_t *record_tree(const settings *set, bool is_path);
json_t *record_vocabulary(const settings *set);
json_t *record_classifications(const settings *set);
json_t *import_reply(const settings *set, bool is_path);

#endif
