# What the libFuzzer targets share. Each part that has one includes this file.
ifndef fuzzer

# $(call fuzzer,NAME,sources): the rule for build/fuzz/NAME. Its part sets LIBS.
fuzzer = $(eval build/fuzz/$1: $(patsubst %.c,build/fuzz/obj/%.o,$2) ; $$Q$$(FUZZ_LINK))

# $(call fuzz,NAME,libFuzzer's options) runs it on the inputs in build/fuzz/NAME-corpus, and adds to
# them. An input that fails is saved as build/fuzz/NAME-crash-HASH, or -timeout-, -leak- or -oom-.
fuzz = mkdir -p build/fuzz/$1-corpus && G_SLICE=always-malloc build/fuzz/$1 $2 -timeout=20 \
       -max_total_time=$(call quote,$(or $(call setting,SECONDS),600)) -artifact_prefix=build/fuzz/$1- \
       -verbosity=0 -print_funcs=0 -print_final_stats=1 build/fuzz/$1-corpus

FUZZ_CC = clang $(BASE_FLAGS) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
# For code in which tracing each comparison would take most of the time.
FUZZ_HOT_FLAGS = -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls
FUZZ_LINK = $(FUZZ_CC) $^ -o $@ $(LIBS) -lm

build/fuzz/obj/lib/%.o: FLAGS = $(LIB_FLAGS) $(call package_flags,jansson libpcre2-8)
build/fuzz/obj/grader/%.o: FLAGS = $(GRADER_FLAGS)
build/fuzz/obj/%.o: %.c | $(call needs,student fuzz)
	@mkdir -p $(@D)
	$Q$(FUZZ_CC) $(FLAGS) $(INTO_OBJECT)
-include $(wildcard $(foreach depth,*/*/* */*/*/*,build/fuzz/obj/$(depth).d))

endif
