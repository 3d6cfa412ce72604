# Tests of the grader's core, of the student's and author's commands, and of the build.

$(call tests,grader,grader/tests,$B/obj/grader/tests/exercise.o)
$(call tests,setup,grader/setup/tests)
$B/tests/grader_test_tools: | $(call needs,debug)
LINUX_TESTS += %_guards %_machine

include lib/tests/fuzz/fuzz.mk
$(call fuzzer,reply,grader/tests/fuzz_reply.c grader/core/run/reply.c grader/core/verdict/explain.c \
  grader/core/verdict/show.c $(wildcard grader/core/c*/*.c))
build/fuzz/reply: $B/libgrader.a
build/fuzz/reply: LIBS = $(GRADER_LIBS)

.PHONY: fuzz
fuzz: build/fuzz/reply ## Fuzz the code that reads a worker's replies [SECONDS=600]
	@$(call fuzz,reply,-max_len=2048 -use_value_profile=1)
