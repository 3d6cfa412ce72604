# weights.seed is a model of width 2, with ~ for each zero byte.

PROGRAMS += $B/obj/lib/tests/fuzz/weights.o $B/obj/lib/tests/fuzz/json_mutator.o
$(call fuzzer,model,lib/tests/fuzz/weights.c lib/tests/fuzz/json_mutator.c \
  $(addprefix lib/models/transformer/,config.c safetensors.c weights.c) \
  $(addprefix lib/support/,status.c text.c))
build/fuzz/model: LIBS = $(SUPPORT_LIBS)

.PHONY: fuzz-model
fuzz-model: build/fuzz/model ## Fuzz the readers of config.json and safetensors [SECONDS=600]
	@mkdir -p $<-corpus && tr '~' '\000' < lib/tests/fuzz/weights.seed > $<-corpus/seed
	@$(call fuzz,model,-max_len=4096 -dict=lib/tests/fuzz/weights.dict)
