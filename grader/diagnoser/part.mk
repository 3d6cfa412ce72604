# Tests of the interpreter and the diagnosis. The program itself is built by core/core.mk.

$(call tests,diagnoser,grader/diagnoser/tests,$(DIAGNOSER_OBJECTS))

include lib/tests/fuzz/fuzz.mk
$(call fuzzer,diagnosis,$(wildcard grader/diagnoser/tests/fuzz_*.c grader/core/edit/*.c \
                                   grader/core/interpret/*.c grader/core/diagnose/*.c))
build/fuzz/diagnosis: $B/libgrader.a | $B/bin/grader $B/bin/worker
build/fuzz/diagnosis: LIBS = $(GRADER_LIBS)
$(foreach layer,edit interpret diagnose,build/fuzz/obj/grader/core/$(layer)/%.o): FUZZ_CC += $(FUZZ_HOT_FLAGS)

# The seeds are the right answers and the wrong ones, without their comments.
.PHONY: fuzz-diagnosis
fuzz-diagnosis: build/fuzz/diagnosis ## Fuzz all that reads a student's C source [SECONDS=600]
	@mkdir -p $<-corpus && awk -v to=$<-corpus/seed- 'FNR == 1 || /^\/\/ / { close(to n); n++ } \
	    !/^ *(\/\/|\/?\*[ \/]|\/\*|#include|$$)/ { sub(/^[ \t]+/, ""); print > (to n) }' \
	    solutions/*/right/*.c solutions/*/wrong/tuning.txt
	@$(call fuzz,diagnosis,-max_len=4096)
