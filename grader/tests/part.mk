# Tests of the grader's core and of the student's and author's commands.

# A test program elsewhere under grader/ links these with LINK_WITH_CORE, and lies in $B/tests/.
TEST_SUPPORT := $B/obj/grader/tests/support.o $B/libgrader.a

GRADER_TESTS := $(patsubst grader/tests/%.c,$B/tests/grader_%,$(wildcard grader/tests/test_*.c))
ifeq ($(SYSTEM),linux)
TEST_SUPPORT += $B/tests/launch $B/tests/shared_folder.so
else
GRADER_TESTS := $(filter-out %_guards %_machine,$(GRADER_TESTS))
endif
TESTS += $(GRADER_TESTS)

$(GRADER_TESTS): $B/tests/grader_%: $B/obj/grader/tests/%.o $B/obj/grader/tests/exercise.o \
                 $(TEST_SUPPORT)
	$Q$(LINK_WITH_CORE)

$B/tests/launch: grader/tests/launch.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(LDFLAGS) -D_GNU_SOURCE $< -o $@ $(call package_libs,libseccomp)

$B/tests/shared_folder.so: grader/tests/shared_folder.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(LDFLAGS) -D_GNU_SOURCE -fPIC -shared $< -o $@ -ldl

.PHONY: fuzz
FUZZ_SECONDS = $(or $(call setting,SECONDS),600)
fuzz: | $(call needs,student fuzz) ## Fuzz the code that reads a worker's replies [SECONDS=600]
	@mkdir -p build/fuzz/corpus
	$Qclang $(BASE_FLAGS) $(GRADER_FLAGS) -O1 -g -fsanitize=fuzzer,address,undefined \
	    -fno-sanitize-recover=all grader/tests/fuzz_reply.c grader/core/run/reply.c \
	    grader/core/verdict/explain.c grader/core/verdict/show.c $(wildcard grader/core/c*/*.c) \
	    $(filter-out %/pool.c,$(wildcard grader/core/base/*.c)) -o build/fuzz/reply $(GRADER_LIBS) -lm
	@cd build/fuzz && ./reply -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -use_value_profile=1 \
	    -verbosity=0 -print_final_stats=1 corpus
