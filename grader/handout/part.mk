# The instructor's commands that write a handout, an autograder or a new lesson.

.PHONY: handout gradescope lesson test-gradescope

include grader/handout/autograder/autograder.mk

HANDOUT_OBJECTS := $(call objects,$(wildcard grader/handout/*.c) $(filter-out %/main.c,$(wildcard grader/author/*.c)))
PROGRAMS += $B/bin/handout

$B/bin/handout: LIBS = $(call package_libs,libarchive)
$B/bin/handout: $(HANDOUT_OBJECTS) $(DECODING_OBJECTS) $(PACK) $B/libgrader.a
	$Q$(LINK_WITH_CORE)

handout: ## Write or update the students' repository: OUT=dir [ASSIGNMENT=name] [LESSON=01-03] [DECODING=1] [NEW_SEED=1]
gradescope: ## Build the Gradescope autograder [OUT=file.zip] [ASSIGNMENT=name] [LESSON=01-03] [NEW_SEED=1]

handout gradescope: $B/bin/handout $(AUTHOR)
	@$B/bin/handout $@ $(PACKING_SETTINGS) $(call switch,--decoding,DECODING) \
	    $(call switch,--new-seed,NEW_SEED)

lesson: $B/bin/handout ## Lay out a new lesson that already works: NAME=typical
	@id=$$($B/bin/handout lesson $(SETTINGS)) && $(MAKE) tables LESSON=$$id && \
	    printf '\n%s\n%s\n' "Laid out lessons/$$id and solutions/$$id. After each edit, run" \
	    "make tables LESSON=$$id. docs/writing-a-lesson.md explains every file."

HANDOUT_TESTS := $(patsubst grader/handout/tests/%.c,$B/tests/handout_%, \
                   $(wildcard grader/handout/tests/test_*.c))
TESTS += $(HANDOUT_TESTS)

$(HANDOUT_TESTS): $B/tests/handout_%: $B/obj/grader/handout/tests/%.o \
                  $(call objects,grader/handout/tests/course.c grader/tests/support.c) \
                  $B/libgrader.a | $(call needs,unzip)
	$Q$(LINK_WITH_CORE)

ifeq ($(SYSTEM),linux)
$B/tests/handout_test_update: | $B/tests/die.so
$B/tests/die.so: grader/handout/tests/die.c
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) -D_GNU_SOURCE -fPIC -shared $< -o $@
endif

test-gradescope: $B/bin/handout $(AUTHOR) $B/tests/launch | $(call needs,trial unzip) ## As root, run the autograder in a fresh system [SUITE=jammy KEYRING=file]
	@sh grader/handout/tests/gradescope.sh $B $(call quote,$(or $(call setting,SUITE),bookworm)) \
	    $(call option,--keyring,KEYRING)
