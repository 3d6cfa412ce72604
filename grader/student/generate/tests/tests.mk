TESTS += $B/tests/generate

$B/tests/generate: $(call objects,$(wildcard grader/student/generate/tests/*.c)) \
                   $B/obj/grader/tests/support.o $(DECODING_OBJECTS) $B/libgrader.a
	$Q$(LINK_WITH_CORE)
