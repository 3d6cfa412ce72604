# Every lib/tests/test_*.c is a Check program. It defines test_suite(), and main.c runs it. The other
# files here are helpers that every program links.

LIB_TESTS := $(patsubst lib/tests/%.c,$B/tests/lib/%,$(wildcard lib/tests/test_*.c))
# Apple's linker has no --wrap.
LIB_TESTS := $(filter-out $(if $(filter darwin,$(SYSTEM)),%/test_memory),$(LIB_TESTS))
LIB_TEST_HELPERS := $(call objects,$(filter-out lib/tests/test_%,$(wildcard lib/tests/*.c)))
TESTS += $(LIB_TESTS)
PROGRAMS += $(LIB_TESTS)

$B/obj/lib/tests/%.o: FLAGS = -D_XOPEN_SOURCE=700 -Ilessons $(call package_flags,check jansson)
$(LIB_TESTS): LIBS = $(call package_libs,check) $(MODELS_LIBS)
$(LIB_TESTS): $B/tests/lib/%: $B/obj/lib/tests/%.o $(LIB_TEST_HELPERS) $(LIBRARY)
	$Q$(LINK)

$B/tests/lib/test_memory: LIBS += $(foreach name,malloc calloc realloc aligned_alloc,-Xlinker --wrap=$(name))

$B/obj/lib/tests/test_install.o: FLAGS += -DBUILT_AS='"$(VARIANT)"' \
                                          -DBUILT_WITH='"$(VARIANT_FLAGS_$(VARIANT))"'
$B/tests/lib/test_install.run: | $(call needs,cxx cmake)

# The solutions that the library is held against, as one archive that brings its own ranking.
PLAIN := $B/lib/libplain.a
$B/tests/lib/test_solutions $B/tests/lib/test_solution_masks: $(PLAIN)
# They are the lessons whose headers solutions.h includes. Only the recipe reads that list, so that
# make starts no process for it; the .d file then tells later makes.
PLAIN_OBJECTS = $(shell sed -n 's|^.include "\(.*/.*\)\.h"$$|$B/obj/plain/\1.o|p' lib/tests/plain/solutions.h)
$(PLAIN): $(call objects,lib/tests/plain/solutions.c lib/support/rank.c)
	@$(MAKE) -s $(PLAIN_OBJECTS)
	@mkdir -p $(@D) && rm -f $@ && echo '$@: $(PLAIN_OBJECTS)' > $B/obj/plain/archive.d
	$Q$(AR) qcs $@ $(sort $^ $(PLAIN_OBJECTS))

# GCC cannot see that an exercise has n >= 1, and doubts that its arrays are ever filled.
$B/obj/plain/%.o: solutions/%.c | $(call needs,student)
	@mkdir -p $(@D)
	$Q$(COMPILE) -Wno-uninitialized -Ilessons -Ilessons/$(*D) $(INTO_OBJECT)

.PHONY: test-lib test-neon test-wasm-sampler
test-lib: $(addsuffix .run,$(LIB_TESTS)) ## Run the library's tests alone

# Other processors must give this machine's bits. These builds also show that libm is enough.
FINGERPRINT := $B/tests/lib/fingerprint
FINGERPRINT_SOURCES := lib/tests/cross/fingerprint.c lib/tests/rows.c lib/tests/chains.c $(DECODING_SOURCES) \
                       $(addprefix lib/support/,model.c random.c status.c text.c)
FINGERPRINT_INPUTS := $(FINGERPRINT_SOURCES) $(wildcard lib/support/*.h lib/decoding/*.h lib/decoding/*/*.h)
CROSS_FLAGS = $(BASE_FLAGS) -O2 -Wconversion -Werror $(FINGERPRINT_SOURCES) -lm -o $@
PROGRAMS += $(FINGERPRINT)

$(FINGERPRINT): $(call objects,$(FINGERPRINT_SOURCES))
	$Q$(LINK)

$(FINGERPRINT).aarch64: $(FINGERPRINT_INPUTS) | $(FINGERPRINT) $(call needs,neon)
	$Qaarch64-linux-gnu-gcc -static $(CROSS_FLAGS)

$(FINGERPRINT).wasm: $(FINGERPRINT_INPUTS) | $(FINGERPRINT) $(call needs,wasm node)
	$Q$(WASM_COMMAND) $(CROSS_FLAGS)

# $(call same_fingerprint,command,the instruction set that it must use)
same_fingerprint = here=$$($(FINGERPRINT)) && there=$$($1) && printf '%s\n' "$$here" "$$there" && \
                   [ "$$there" = "$2 $${here\#* }" ] && echo "The same bits."

test-neon: $(FINGERPRINT) $(FINGERPRINT).aarch64 ## Check the NEON sampler's bits under qemu
	@$(call same_fingerprint,qemu-aarch64 $(FINGERPRINT).aarch64,neon)

test-wasm-sampler: $(FINGERPRINT) $(FINGERPRINT).wasm ## Check the WebAssembly sampler's bits
	@$(call same_fingerprint,node --no-warnings lib/tests/cross/run-wasi.mjs $(FINGERPRINT).wasm,baseline)

include lib/tests/fuzz/fuzz.mk
include lib/tests/constraints/constraints.mk
include lib/tests/fuzz/tokenizer.mk
include lib/tests/fuzz/weights.mk
include lib/tests/cross/model_kernels.mk
