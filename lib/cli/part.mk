# The nextok command. It builds with or without libcurl, and is built again when that changes.

NEXTOK := $B/bin/nextok
CLI_OBJECTS := $(call objects,$(filter-out lib/cli/without_curl.c lib/live/http.c, \
                                $(wildcard lib/cli/*.c lib/live/*.c)))
CLI_HTTP := $B/obj/lib/cli/http.o
HAVE_CURL = $(call packages,--found libcurl)
PROGRAMS += $(NEXTOK)

.PHONY: nextok look-for-curl
nextok: $(NEXTOK) $B/man/nextok.1 ## Build the nextok command, as build/bin/nextok

$(CLI_HTTP).stamp: look-for-curl | $(call needs,student)
	@mkdir -p $(@D); now='curl $(HAVE_CURL)'; [ "$$(cat $@ 2>/dev/null)" = "$$now" ] || echo "$$now" > $@

$(CLI_HTTP): lib/live/http.c lib/cli/without_curl.c $(wildcard lib/live/*.h lib/support/*.h) \
             $(CLI_HTTP).stamp
	$Q$(COMPILE) $(if $(HAVE_CURL),$(call package_flags,libcurl) -c $<,-c $(word 2,$^)) -o $@

$B/obj/lib/cli/%.o: FLAGS = -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE $(call package_flags,jansson)
$(NEXTOK): LIBS = $(if $(HAVE_CURL),$(LIVE_LIBS),$(SUPPORT_LIBS))
$(NEXTOK): $(CLI_OBJECTS) $(CLI_HTTP) $(LIBRARY)
	$Q$(LINK)

PROGRAMS += $B/man/nextok.1
$B/man/nextok.1: lib/cli/nextok.1 $B/man/fill
	$Q$B/man/fill < $< > $@.new && mv -f $@.new $@
$B/man/fill: $(call objects,lib/cli/man/main.c) $(LIBRARY)
	$Q$(LINK)

WITH_SERVERS = OLLAMA=$(call quote,$(call setting,OLLAMA)) LLAMA=$(call quote,$(call setting,LLAMA)) \
               sh lib/cli/with-servers.sh build/live

.PHONY: recordings
recordings: $(NEXTOK) | $(call needs,servers) ## Record the real model's data sets again
	@$(WITH_SERVERS) sh lib/cli/recordings.sh $(NEXTOK) data

# The tests run the command. Those with a server need libcurl; the real ones need `make test-live`.
CLI_TESTS := $B/tests/cli/test_command $B/tests/cli/test_servers
REAL_SERVERS := $B/tests/cli/real_servers
WITHOUT_CURL := $B/tests/cli/nextok-without-curl
TESTS += $(CLI_TESTS)
PROGRAMS += $(CLI_TESTS) $(REAL_SERVERS) $(WITHOUT_CURL)
TIDY_FLAGS += -DBUILD='"build"'

$B/obj/lib/cli/tests/%.o: FLAGS = -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -DBUILD='"$B"' \
                                  $(call package_flags,check jansson)
$(CLI_TESTS) $(WITHOUT_CURL): LIBS = $(call package_libs,check) $(SUPPORT_LIBS)
$(REAL_SERVERS): LIBS = $(call package_libs,check) $(LIVE_LIBS)
$(REAL_SERVERS): $B/obj/lib/live/http.o
$(CLI_TESTS): $B/obj/lib/tests/registry.o
$(CLI_TESTS) $(REAL_SERVERS): $B/tests/cli/%: $B/obj/lib/cli/tests/%.o $(SUPPORT_OBJECTS) \
    $(call objects,lib/cli/tests/shell.c lib/cli/tests/mock.c lib/tests/main.c)
	$Q$(LINK)
$(WITHOUT_CURL): $(CLI_OBJECTS) $B/obj/lib/cli/without_curl.o $(LIBRARY)
	$Q$(LINK)

# These goals need libcurl, so it is installed before the command looks for it.
ifneq ($(filter test% programs lint% recordings,$(MAKECMDGOALS)),)
$(CLI_HTTP).stamp: | $(call needs,live)
endif

.PHONY: test-live
test-live: $(NEXTOK) $(REAL_SERVERS) | $(call needs,servers) ## Test against real model servers
	@$(WITH_SERVERS) $(REAL_SERVERS)
