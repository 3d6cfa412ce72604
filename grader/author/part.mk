# The commands for writing lessons.

.PHONY: tables check-lesson mutants test-data

AUTHOR := $B/bin/author $(GRADING) $(patsubst %.c,$B/plugins/%.so,$(wildcard solutions/*/figures.c))
PROGRAMS += $(AUTHOR)

$B/bin/author: $(call objects,$(wildcard grader/author/*.c)) $(DECODING_OBJECTS) $B/libgrader.a
	$Q$(LINK_WITH_CORE)

tables: $(AUTHOR) ## Regenerate the tables, the stubs and the lessons' figures [LESSON=05]
	@$B/bin/author tables $(SETTINGS)

check-lesson: $(AUTHOR) ## Check tables, stub, right answers and mistakes [LESSON=05]
	@$B/bin/author check $(SETTINGS)

mutants: $(AUTHOR) ## Check that no small change to a solution passes [LESSON=05]
	@$B/bin/author mutants $(SETTINGS)

TESTS += $B/tests/author_edits
$B/tests/author_edits: $(call objects,$(wildcard grader/author/tests/*.c) grader/tests/support.c) \
                       $B/libgrader.a
	$Q$(LINK_WITH_CORE)

test-data: $B/tests/author_edits $(AUTHOR) ## Edit the data sets at random, and regenerate the lessons [EDITS=50] [SEED=1]
	@NEXTOK_EDITS=$(call quote,$(or $(call setting,EDITS),50)) \
	    NEXTOK_EDIT_SEED=$(call quote,$(call setting,SEED)) CK_RUN_CASE='random edits' $<
