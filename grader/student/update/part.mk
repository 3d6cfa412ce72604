# Bringing a student's copy up to date.

.PHONY: update

PROGRAMS += $B/bin/update $B/bin/stubs
STUBS_SOURCES := grader/core/pack/install.c grader/student/update/stubs.c \
                 $(addprefix grader/core/base/,fail.c files.c json.c spawn.c text.c)

$B/bin/stubs: $(call objects,grader/student/update/stubs_main.c $(STUBS_SOURCES))
	@mkdir -p $(@D)
	$Q$(CC) $(VARIANT_FLAGS_$(VARIANT)) $(LDFLAGS) -o $@ $^ $(GRADER_LIBS) -lm

# Built in one step and then moved, since a compiler that is killed leaves half an object, which make
# would take for a whole one.
$B/bin/update: grader/student/update/main.c grader/student/update/source.c grader/core/pack/bundle.c $(STUBS_SOURCES) \
               $(wildcard grader/student/update/*.h grader/core/base/*.h) grader/core/pack/bundle.h \
               | $(call needs,student archive)
	@mkdir -p $(@D)
	$Q$(COMPILE) -O0 $(GRADER_FLAGS) $(call package_flags,libarchive) $(LDFLAGS) -o $@.$$$$ \
	    $(filter %.c,$^) $(call package_libs,glib-2.0 jansson libarchive) -lm && mv -f $@.$$$$ $@

update: $B/bin/update ## Bring this copy to the latest handout [FROM=folder, zip or git URL] [OUT=another copy]
	@$B/bin/update $(call option,--from,FROM) $(call option,--out,OUT)

# A copy that came through Windows can have line ends with which these scripts do not run.
ifneq ($(and $(filter update,$(MAKECMDGOALS)),$(wildcard .handout.json)),)
$(shell for file in grader/setup/*.*; do tr -d '\r' <"$$file" | cmp -s - "$$file" || { \
    mkdir -p build && tr -d '\r' <"$$file" >build/line-ends && mv build/line-ends "$$file"; }; done)
endif

# See stubs.h. Until a stub has changed, this costs make grade nothing.
ifneq ($(wildcard .earlier-stubs.json),)
grade watch hint: | build/stubs/seen
build/stubs/seen: .earlier-stubs.json | $B/bin/stubs
	@$B/bin/stubs >&2
	@mkdir -p $(@D) && touch $@
endif
