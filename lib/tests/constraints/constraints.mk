# The checks of the constraints that are too long for make test.

PROGRAMS += $B/obj/lib/tests/constraints/fuzz.o
$(call fuzzer,json,lib/tests/constraints/fuzz.c lib/tests/json_checker.c \
  $(wildcard $(addprefix lib/decoding/,constraint.c language*.c trie.c vocabulary.c)) \
  $(addprefix lib/support/,model.c status.c text.c))
build/fuzz/json: LIBS = $(SUPPORT_LIBS)
build/fuzz/obj/lib/decoding/%.o: FUZZ_CC += $(FUZZ_HOT_FLAGS)

.PHONY: fuzz-json
fuzz-json: build/fuzz/json ## Fuzz the constraints against plain checkers [SECONDS=600]
	@$(call fuzz,json,-max_len=256 -dict=lib/tests/constraints/json.dict)

JSON_REPLIES := $B/tests/lib/json-replies
PROGRAMS += $(JSON_REPLIES)
$(JSON_REPLIES): LIBS = $(MODELS_LIBS)
$(JSON_REPLIES): $B/obj/lib/tests/constraints/replies.o $(LIBRARY)
	$Q$(LINK)

.PHONY: test-json-replies
test-json-replies: $(JSON_REPLIES) ## Parse the real model's hot, constrained replies [COUNT=1000]
	@$< $(call option,--count,COUNT) $(call option,--weights,WEIGHTS)
