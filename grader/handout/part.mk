# The instructor's commands that write a handout, an autograder or a new lesson.

.PHONY: handout gradescope lesson test-gradescope

include grader/handout/autograder/autograder.mk

$(call program,bin/handout,$(call unit,grader/handout),$(PACK) $(MARKDOWN))

handout: ## Write or update the students' repository: OUT=dir [ASSIGNMENT=name] [LESSON=01-03] [DECODING=1] [NEW_SEED=1]
gradescope: ## Build the Gradescope autograder [OUT=file.zip] [ASSIGNMENT=name] [LESSON=01-03] [NEW_SEED=1]

handout gradescope: $B/bin/handout $(AUTHOR)
	@$B/bin/handout $@ $(PACKING_SETTINGS) $(call switch,--decoding,DECODING) \
	    $(call switch,--new-seed,NEW_SEED)

lesson: $B/bin/handout ## Lay out a new lesson that already works: NAME=typical
	@id=$$($B/bin/handout lesson $(SETTINGS)) && $(MAKE) tables LESSON=$$id && \
	    printf '\n%s\n%s\n' "Laid out lessons/$$id and solutions/$$id. After each edit, run" \
	    "make tables LESSON=$$id. docs/writing-a-lesson.md explains every file."

$(call tests,handout,grader/handout/tests,$B/obj/grader/handout/tests/course.o)
$B/obj/grader/handout/tests/course.o: | $(call needs,unzip git)
# The autograder confines what it grades.
LINUX_TESTS += %_gradescope

ifeq ($(SYSTEM),linux)
$B/tests/handout_test_update: | $B/tests/die.so
$B/tests/die.so: grader/handout/tests/die.c
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) -D_GNU_SOURCE -fPIC -shared $< -o $@
endif

test-gradescope: $B/bin/handout $(AUTHOR) $B/tests/launch | $(call needs,trial unzip) ## As root, run the autograder in a fresh system [SUITE=jammy KEYRING=file]
	@sh grader/handout/tests/gradescope.sh $B $(call quote,$(or $(call setting,SUITE),bookworm)) \
	    $(call option,--keyring,KEYRING)
