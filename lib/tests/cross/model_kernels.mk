# The transformer's part of make test-neon.

MODEL_KERNELS_CHECK := $B/tests/lib/model_kernels.aarch64
PROGRAMS += $B/obj/lib/tests/cross/model_kernels.o
$(MODEL_KERNELS_CHECK): lib/tests/cross/model_kernels.c lib/support/random.c lib/support/floats.h \
                        $(wildcard lib/models/transformer/*.h lib/models/transformer/kernels/*.[ch]) | $(call needs,neon)
	@mkdir -p $(@D)
	$Qaarch64-linux-gnu-gcc -static $(BASE_FLAGS) -O2 -Wconversion -Werror $(filter %.c,$^) -lm -o $@

.PHONY: test-neon-model
test-neon: test-neon-model
test-neon-model: $(MODEL_KERNELS_CHECK)
	@[ "$$(qemu-aarch64 $<)" = neon ] && echo "The transformer's NEON kernels agree with the portable ones."
