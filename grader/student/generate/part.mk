# make generate: the student's own sampler drives a model.

.PHONY: generate

# The library's sampler is timed only where the decoding layer is present.
GENERATE_SOURCES := $(filter-out %/$(if $(DECODING_OBJECTS),library_absent,library).c, \
                      $(wildcard grader/student/generate/*.c))
GENERATE_OBJECTS := $(call objects,$(GENERATE_SOURCES))
$(GENERATE_OBJECTS): FLAGS = $(GRADER_FLAGS) -Ilib
TIDY_FLAGS += -Ilib

PROGRAMS += $B/bin/generate $B/plugins/live.so
$B/bin/generate: $(GENERATE_OBJECTS) $(DECODING_OBJECTS) $B/libgrader.a
	$Q$(LINK_WITH_CORE)

# Built and loaded only for SERVER=, so that nobody else needs libcurl.
$B/plugins/live.so: LIBS = $(PLUGIN_FLAGS) $(LIVE_LIBS)
$B/plugins/live.so: $(LIVE_OBJECTS)
	$Q$(LINK)

GENERATE_SETTINGS = $(call option,--from,FROM) $(call option,--data,DATA) \
    $(call option,--server,SERVER) $(call option,--model,MODEL) $(call option,--seed,SEED) \
    $(call option,--tokens,TOKENS) \
    $(foreach .name,$(settings.sampler),$(call option,--$(shell echo $(.name) | tr A-Z a-z),$(.name))) \
    $(if $(call setting,PROMPT),--prompt="$$TYPED_PROMPT")

# A prompt may hold newlines, which would end a recipe's line, and $, which make would expand.
generate: export TYPED_PROMPT := $(call setting,PROMPT)
generate: $(if $(call setting,SERVER),$B/plugins/live.so)
generate: $B/bin/generate $(GRADING) ## Let your sampler write [SEED=7] [TEMPERATURE=0.8] [SERVER=host:port]
	@$B/bin/generate write $(GENERATE_SETTINGS)

-include grader/student/generate/tests/tests.mk
