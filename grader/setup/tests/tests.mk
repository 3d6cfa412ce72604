SETUP_TESTS := $(patsubst grader/setup/tests/%.c,$B/tests/setup_%,$(wildcard grader/setup/tests/test_*.c))
TESTS += $(SETUP_TESTS)

$(SETUP_TESTS): $B/tests/setup_%: $B/obj/grader/setup/tests/%.o $(TEST_SUPPORT)
	$Q$(LINK_WITH_CORE)
