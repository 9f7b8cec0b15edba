# `make demo` and `make test` set up all that they need. BLENDER= names a Blender to use, and
# ONLY= picks tests by name.

BIN := .venv/bin
PYTHON := $(BIN)/python
READY := build/ready
JOBS := $(shell nproc)

VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' addon/oldbones/__init__.py)
ZIP = dist/oldbones-$(VERSION)-linux_$(ARCH).zip
IN_BLENDER = $(PYTHON) scripts/in_blender.py $(ZIP)
ARCH := $(if $(filter aarch64,$(shell uname -m)),arm64,x64)
WITH_WHEEL := PYTHONPATH=build/site $(PYTHON)

C_SOURCES := $(shell find csrc tests/c tests/fuzz -name '*.c')
C_HEADERS := $(shell find csrc tests/c tests/fuzz -name '*.h')
JUDGE_SOURCE := tests/support/judges/libcal3d.cpp
C_FLAGS = $(shell grep '^-' csrc/flags.txt) $(shell pkg-config --cflags cglm)
SANITIZE := -O1 -g -Werror -DOB_EXACT_BLOCKS -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
EXERCISED := $(filter-out csrc/python/% tests/c/% %/sweep.c %/fuzzer.c,$(C_SOURCES))
C_TEST_OBJECTS := $(patsubst %.c,build/check/%.o,$(EXERCISED) $(filter tests/c/%,$(C_SOURCES)))
C_TEST_LIBRARIES = $(shell pkg-config --libs check) -lz -lm
PYTHON_HEADERS = $(shell $(PYTHON) -c "import sysconfig; print(sysconfig.get_path('include'))")
WHEEL_SOURCES := setup.py pyproject.toml $(shell find csrc -type f) $(wildcard addon/oldbones/*.py*)

.PHONY: demo test test-c test-python test-blender test-window test-old-blender lint format zip \
	bench samples clean window-blender

demo: zip
	$(IN_BLENDER) scripts/demo.py samples/quake2/knight.md2 build/demo

test: test-c test-python test-blender test-window lint

# The C tests need only the system's packages, so they can be compiled while pip downloads.
build/system: scripts/setup.sh
	scripts/setup.sh --system
	@mkdir -p build && touch $@

$(READY): scripts/setup.sh $(wildcard scripts/requirements*.txt) | build/system
	scripts/setup.sh
	@touch $@

build/site: $(READY) $(WHEEL_SOURCES)
	rm -rf $@ build/wheel build/lib.*/oldbones/*.py
	$(BIN)/pip -q wheel --no-deps --no-build-isolation --wheel-dir build/wheel .
	$(BIN)/pip -q install --no-deps --target $@ build/wheel/*.whl

zip: build/site
	$(PYTHON) scripts/make_zip.py build/wheel/*.whl dist
	cp build/wheel/*.whl dist

build/check/%.o: %.c $(C_HEADERS) | build/system
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(SANITIZE) -c $< -o $@

build/check/run: $(C_TEST_OBJECTS)
	$(CC) $(SANITIZE) $^ $(C_TEST_LIBRARIES) -o $@

test-c: build/system $(if $(ONLY),tests/c/test_$(ONLY).c)
	@$(MAKE) -s -j$(JOBS) build/check/run
	$(if $(ONLY),CK_RUN_CASE=tests/c/test_$(ONLY).c) build/check/run

test-python: build/site
	$(WITH_WHEEL) -m pytest -q tests/python -k '$(ONLY)'

test-blender: zip
	$(IN_BLENDER) tests/blender/run.py -q -k '$(ONLY)'

# test-window would fetch this Blender itself, but CI does so beside its other downloads.
window-blender: build/system
	command -v blender || scripts/debian_blender.sh

test-window: zip
	$(PYTHON) scripts/in_blender.py --window $(ZIP) tests/window/run.py -q -k '$(ONLY)'

# Actions changed in 4.4, so CI also runs the oldest Blender that we support.
build/bpy-4.2: $(READY)
	$(PYTHON) -m venv $@.new && $@.new/bin/python -m pip -q install 'bpy==4.2.*' 'numpy<2'
	rm -rf $@ && mv $@.new $@ && touch $@

test-old-blender: zip build/bpy-4.2
	BLENDER=build/bpy-4.2/bin/python $(IN_BLENDER) tests/blender/run.py -q -k '$(ONLY)'

lint: $(READY)
	$(BIN)/clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS) $(JUDGE_SOURCE)
	$(BIN)/ruff check -q .
	$(BIN)/ruff format -q --check .
	$(BIN)/mypy
	PYTHONPATH=addon $(BIN)/lint-imports --no-cache
	echo $(C_SOURCES) | nice xargs -n4 -P$(JOBS) sh -c '$(BIN)/clang-tidy --quiet "$$@" -- $(C_FLAGS) \
		-isystem $(PYTHON_HEADERS)' tidy
	$(BIN)/clang-tidy --quiet $(JUDGE_SOURCE) -- -Wall -Wextra

format: $(READY)
	$(BIN)/clang-format -i $(C_SOURCES) $(C_HEADERS) $(JUDGE_SOURCE)
	$(BIN)/ruff format -q .

# A row has at most RUNS turns, and as many as fit in BUDGET seconds. A peer's run is stopped after
# PATIENCE seconds.
RUNS := 9
BUDGET := 8
PATIENCE := 30
bench: zip
	$(WITH_WHEEL) tests/bench/run.py $(ZIP) $(FILES) --only='$(ONLY)' --peers='$(PEERS)' \
		--runs=$(RUNS) --budget=$(BUDGET) --patience=$(PATIENCE)

samples: build/site
	$(WITH_WHEEL) samples/make_samples.py

clean:
	rm -rf build dist addon/*.egg-info

include scripts/release.mk tests/fuzz/rules.mk
