# The usual design, which the benchmarks compare the grader with: the student's file linked with
# Check and sanitizers, the tests' object built beforehand, and a fork for each test.

# A benchmark that needs USUAL runs `$(USUAL_ENV) sh grader/bench/usual.sh FILE OUTPUT`.
USUAL := $B/bench/usual.o $B/worker/grader/worker/helpers.o $B/worker/lib/support/rank.o
USUAL_CC = $(CC) -std=c11 -O0 -g $(SANITIZERS) -Ilessons -Ilessons/05-top-p
USUAL_ENV = USUAL_CC='$(USUAL_CC)' USUAL_LIBS='$(USUAL) $(call package_libs,check) -lm'

$B/bench/usual.o: grader/bench/usual.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(USUAL_CC) $(call package_flags,check) -c $< -o $@
