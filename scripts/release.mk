# Building for every platform with Zig, and trying what it builds. The Makefile includes this.

PLATFORMS := linux-x64 windows-x64 macos-arm64 macos-x64
RELEASE := dist/release
TOOLS := build/tools/bin
WRITTEN := tests/platforms/written.py
# Letters of three alphabets, which no code page of Windows holds together.
WINE_TEMP := build/wine/tëst ж 骨

.PHONY: sdist zips test-windows test-same-bytes

build/tools/ready: pyproject.toml | $(READY)
	$(PYTHON) -m venv build/tools
	$(TOOLS)/pip -q install abi3audit build lief pytest $(shell $(PYTHON) -c "import tomllib; \
		print(*(repr(each.partition(';')[0]) for each in \
		tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires']))")
	touch $@

# Each platform's wheel is built in a folder of its own, and unpacked there for the tests.
build/%/site: build/tools/ready $(WHEEL_SOURCES)
	rm -rf $@ $(@D)/*.whl $(@D)/lib*
	OLDBONES_PLATFORM=$* $(TOOLS)/pip -q wheel --no-deps --no-build-isolation --wheel-dir $(@D) .
	$(TOOLS)/python -m zipfile --extract $(@D)/*.whl $@

sdist: $(READY)
	$(PYTHON) -c "from setuptools import build_meta; build_meta.build_sdist('dist')" >/dev/null

zips: $(PLATFORMS:%=build/%/site)
	rm -rf $(RELEASE)
	$(TOOLS)/python -m build --quiet --sdist --no-isolation --outdir $(RELEASE)
	cp $(PLATFORMS:%=build/%/*.whl) $(RELEASE)
	$(TOOLS)/abi3audit --strict --summary $(RELEASE)/*.whl
	$(TOOLS)/pytest -q tests/platforms
	for wheel in $(RELEASE)/*.whl; do $(PYTHON) scripts/make_zip.py $$wheel $(RELEASE) || exit; done
	$(PYTHON) scripts/in_blender.py $(RELEASE)/*-linux_$(ARCH).zip scripts/make_repository.py $(RELEASE)

test-windows: test-same-bytes
	$(if $(OLDBONES_CORPUS),OLDBONES_CORPUS='Z:$(abspath $(OLDBONES_CORPUS))') \
	PYTHONPATH=build/windows-x64/site scripts/in_wine.sh -m pytest -q --basetemp '$(WINE_TEMP)' \
		$(or $(TESTS),tests/python)

# Of our samples, or of the models in the folders MODELS=.
test-same-bytes: build/site build/linux-x64/site build/windows-x64/site
	$(WITH_WHEEL) $(WRITTEN) write build/written/native $(MODELS)
	PYTHONPATH=build/linux-x64/site $(PYTHON) $(WRITTEN) write build/written/linux $(MODELS)
	PYTHONPATH=build/windows-x64/site scripts/in_wine.sh $(WRITTEN) write build/written/windows \
		$(addprefix Z:,$(abspath $(MODELS)))
	$(WITH_WHEEL) $(WRITTEN) compare build/written/linux build/written/native
	$(WITH_WHEEL) $(WRITTEN) compare build/written/linux build/written/windows
