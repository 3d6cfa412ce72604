# What the tests of every part under grader/ share.

TEST_SUPPORT := $B/obj/grader/tests/support.o $B/obj/grader/tests/mirror.o $B/libgrader.a
ifeq ($(SYSTEM),linux)
TEST_SUPPORT += $B/tests/launch $B/tests/shared_folder.so
endif

# $(call tests,NAME,FOLDER,more to link): each FOLDER/test_x.c becomes $B/tests/NAME_test_x, which
# make test runs. LINUX_TESTS holds patterns of those that other systems leave out.
tests = $(eval $(call tests_rule,$1,$2,$3,$(patsubst $2/%.c,$B/tests/$1_%,$(wildcard $2/test_*.c))))
define tests_rule
TESTS += $4
$4: $B/tests/$1_%: $B/obj/$2/%.o $3 $(TEST_SUPPORT)
	$$Q$$(LINK_WITH_CORE)
endef

$B/tests/launch: grader/tests/launch.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(LDFLAGS) -D_GNU_SOURCE $< -o $@ $(call package_libs,libseccomp)

$B/tests/shared_folder.so: grader/tests/shared_folder.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(LDFLAGS) -D_GNU_SOURCE -fPIC -shared $< -o $@ -ldl
