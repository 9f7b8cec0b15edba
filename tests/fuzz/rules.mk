# Sweeps, fuzzing and coverage. docs/robustness.md explains them.

READERS := md2 quake-mdl md3 md5 nwn-ascii nwn-binary trle-wad wad2 tr-anim trw tr-level cal3d-cfg \
	cal3d-binary cal3d-xml picotron pcx plt dds tga pak erf key bif
FUZZ_SECONDS := 300

.PHONY: sweep fuzz coverage seeds

build/check/sweep: $(patsubst %.c,build/check/%.o,$(EXERCISED) tests/fuzz/sweep.c)
	$(CC) $(SANITIZE) $^ -lz -lm -o $@

sweep: $(READY)
	@$(MAKE) -s -j$(JOBS) build/check/sweep
	@printf '%s\n' $(READERS) | xargs -n1 -P$(JOBS) build/check/sweep

# Clang takes NULL + 0, the end of an empty array, for an overflow. The sweeps keep that check.
FUZZ_FLAGS := $(SANITIZE) -fno-sanitize=pointer-overflow -fsanitize=fuzzer

build/fuzz/ready: $(READY)
	scripts/setup.sh clang libclang-rt-dev llvm
	@mkdir -p $(@D) && touch $@

build/fuzz/%.o: %.c $(C_HEADERS) build/fuzz/ready
	@mkdir -p $(@D)
	clang $(C_FLAGS) $(FUZZ_FLAGS) -c $< -o $@

build/fuzz/fuzzer: $(patsubst %.c,build/fuzz/%.o,$(EXERCISED) tests/fuzz/fuzzer.c)
	clang $(FUZZ_FLAGS) $^ -lz -lm -o $@

fuzz:
	@$(MAKE) -s -j$(JOBS) build/fuzz/fuzzer
	@printf '%s\n' $(READERS) | xargs -I{} -P$(JOBS) tests/fuzz/fuzz.sh build/fuzz/fuzzer {} $(FUZZ_SECONDS)

# The C tests and the Python module share their objects, so their counts add up.
COVERED_MODULE := build/coverage/site/oldbones/_core.abi3.so
# These build another module, time this slow one, or cap the size of files, which cuts the counts.
UNCOUNTED := packaging limits saving

build/coverage/%.o: %.c $(C_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -isystem $(PYTHON_HEADERS) --coverage -fprofile-update=atomic -fPIC -c $< -o $@

build/coverage/run: $(C_TEST_OBJECTS:build/check/%=build/coverage/%)
	$(CC) --coverage $^ $(C_TEST_LIBRARIES) -o $@

$(COVERED_MODULE): $(patsubst %.c,build/coverage/%.o,$(filter csrc/%,$(C_SOURCES)))
	@mkdir -p $(@D)
	$(CC) --coverage -shared $^ -lm -o $@

coverage: $(READY)
	@$(BIN)/pip -q install gcovr
	@$(MAKE) -s -j$(JOBS) build/coverage/run $(COVERED_MODULE)
	cp addon/oldbones/*.py $(dir $(COVERED_MODULE))
	find build/coverage -name '*.gcda' -delete
	build/coverage/run
	OLDBONES_CORPUS=none PYTHONPATH=build/coverage/site $(PYTHON) -m pytest -q tests/python \
		$(UNCOUNTED:%=--ignore tests/python/test_%.py)
	$(BIN)/gcovr build/coverage/csrc --filter csrc/ --txt build/coverage/lines.txt --print-summary \
		--gcov-ignore-parse-errors negative_hits.warn --fail-under-line 90

seeds: build/site
	PYTHONPATH=build/site:tests $(PYTHON) tests/fuzz/make_seeds.py
