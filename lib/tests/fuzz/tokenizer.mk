# Each seed is a file from tokenizers/, a zero byte and some text.

$(call fuzzer,tokenizer,lib/tests/fuzz/tokenizer.c lib/tests/fuzz/json_mutator.c \
  $(wildcard lib/models/tokenizer*.c) $(addprefix lib/support/,file.c json.c status.c text.c))
build/fuzz/tokenizer: LIBS = $(MODELS_LIBS)

.PHONY: fuzz-tokenizer
fuzz-tokenizer: build/fuzz/tokenizer ## Fuzz the tokenizer's file and its text [SECONDS=600]
	@mkdir -p $<-corpus && for seed in lib/tests/fuzz/tokenizers/*.json; do \
	    printf '\0%s' "aaaaa ab1<e><s>é's  b" | cat $$seed - > $<-corpus/$${seed##*/}; done
	@$(call fuzz,tokenizer,-max_len=2048 -dict=lib/tests/fuzz/tokenizer.dict)
