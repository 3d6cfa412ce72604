# What may be typed after `make`. check.mk refuses anything else, before anything is built.

# The sampler's settings that have a range for the course. Only make generate starts this awk.
settings.sampler = $(shell awk -F '[^A-Za-z_]+' '$$2 == "ROW" { name = $$3 } \
                                /\.course =/ { print toupper(name) }' lib/support/settings.h)
settings.generate := SEED TOKENS DATA SERVER MODEL PROMPT FROM WEIGHTS CHAT STOP BEAMS ALPHA DRAFT \
                     AHEAD CACHE
# Each lab has settings of its own, and refuses any other itself.
settings.typed = $(filter-out $(settings.build) $(settings.usual), \
                   $(foreach .name,$(.VARIABLES),$(if $(filter command,$(origin $(.name))),$(.name))))

# Each target, and the settings that it takes.
takes.grade             := LESSON FROM JSON STRICT
takes.watch             := LESSON
takes.hint              := LESSON
takes.trace             := LESSON
takes.reset             := LESSON HARD
takes.debug             := LESSON
takes.coverage          := LESSON FROM
takes.submit            := LESSON ASSIGNMENT OUT
takes.update            := FROM OUT
takes.lab                = LESSON LAB FROM $(if $(filter lab,$(MAKECMDGOALS)),$(settings.typed))
takes.generate           = $(settings.generate) $(settings.sampler)
takes.model             := NAME
takes.help              :=
takes.clean             :=
takes.programs          :=
# In a handout, which has no tests of the project, this is make grade.
takes.test               = $(if $(TESTS),$(checking) ALL,$(takes.grade))

takes.lesson            := NAME
takes.tables            := LESSON
takes.check-lesson      := LESSON
takes.mutants           := LESSON
takes.handout           := OUT ASSIGNMENT LESSON DECODING NEW_SEED
takes.gradescope        := OUT ASSIGNMENT LESSON NEW_SEED
takes.class             := FROM OUT ASSIGNMENT LESSON SHEET COLUMN DUE CODEPAGE GROUPS
takes.class-one         := $(filter-out GROUPS,$(takes.class)) STUDENT NAME
takes.class-list        := FROM CODEPAGE
takes.class-merge       := FROM OUT ASSIGNMENT LESSON SHEET COLUMN DUE GROUPS
takes.replay            := OUT STUDENT LESSON
takes.export            := OUT ASSIGNMENT LESSON
takes.site              := ASSIGNMENT LESSON
takes.quiz              := OUT ASSIGNMENT LESSON VERSIONS SEED

takes.nextok            :=
takes.install           :=
takes.uninstall         :=

checking                := CK_VERBOSITY CK_DEFAULT_TIMEOUT CK_TIMEOUT_MULTIPLIER
takes.test-lib          := $(checking)
takes.test-sanitize     := $(checking)
takes.coverage-project  := $(checking)
takes.test-data         := EDITS SEED
takes.test-term         := $(checking)
takes.test-site         :=
takes.test-quiz         := VERSIONS LESSON SEED
takes.test-labs         := LESSON
takes.test-neon         :=
takes.test-wasm-sampler :=
takes.test-macos        :=
takes.test-unconfined   := ALL
takes.test-arm          :=
takes.lint-portable     :=
takes.lint-workflows    :=
takes.test-live         := OLLAMA LLAMA
takes.test-gradescope   := SUITE KEYRING
takes.recordings        :=
takes.test-llama-example := LLAMA GGUF
takes.test-json-replies := COUNT WEIGHTS
takes.fuzz              := SECONDS
takes.fuzz-diagnosis    := SECONDS
takes.fuzz-json         := SECONDS
takes.fuzz-tokenizer    := SECONDS
takes.fuzz-model        := SECONDS
takes.peers             := PYTHON ONLY LLAMA
takes.lint-format       :=
takes.lint-layers       :=
takes.lint-strict       :=
takes.lint-tidy         := ONLY LLAMA
takes.lint              := $(takes.lint-tidy)
takes.bench-verdict     :=
takes.bench-diagnosis   := LESSON SET LIST
takes.bench-class       := STUDENTS
takes.bench-similar     := SEED
takes.bench-samplers    := LLAMA SET CHAIN
takes.bench-beam        :=
takes.bench-constraints := PYTHON VOCABULARY
takes.bench-llama-plugin := LLAMA GGUF
takes.bench-model       := LLAMA PYTHON WEIGHTS SET THREADS ROUNDS
takes.llama-cpp         := PYTHON SET
takes.bench-site        :=
takes.bench              = $(foreach .bench,$(BENCHES),$(takes.$(.bench)))
takes.dist              :=

# Settings that do nothing without another, or beside another, for a target that takes both.
requires.MODEL          := SERVER
requires.COLUMN         := SHEET
requires.CODEPAGE       := STUDENT
excludes.DATA           := SERVER
excludes.ASSIGNMENT     := LESSON
excludes.NAME           := STUDENT

# Settings that are on or off.
settings.switches       := STRICT HARD DECODING NEW_SEED VERBOSE ALL
settings.on             := 1 y Y yes Yes YES on On ON true True TRUE
settings.off            := 0 n N no No NO off Off OFF false False FALSE

# Every target takes these, even with an empty value: the build's own, then the toolchain's, make's,
# and those that the programs which make runs read from their environment.
settings.build          := VERBOSE VARIANT PREFIX DESTDIR CC CFLAGS CPPFLAGS LDFLAGS LDLIBS AR \
                           CC_FOR_BUILD PKG_CONFIG WASM_CC WASM_FLAGS
settings.usual          := B VARIANT_FLAGS_% CXX CXXFLAGS CPP AS LD NM RANLIB STRIP ARFLAGS INSTALL \
                           PKG_CONFIG_% CPATH C_INCLUDE_PATH LIBRARY_PATH LD_% DYLD_% CCACHE_% \
                           SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET SOURCE_DATE_EPOCH \
                           SHELL .SHELLFLAGS MAKE MAKEFLAGS GNUMAKEFLAGS __BASH_MAKE_COMPLETION__ \
                           PATH HOME TMPDIR TERM NO_COLOR LANG LC_% TZ %SAN_OPTIONS HOMEBREW_% \
                           HF_ENDPOINT NEXTOK_MODELS NEXTOK_INSTALL XDG_CACHE_HOME %_proxy %_PROXY

# make would expand a $ in what it exports, and a lab's settings hold users' own text.
unexport $(takes.lab)
