name: CI

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    # The tests in a window take their Blender from Debian's packages.
    container: buildpack-deps:bookworm-scm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  zips:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make zips
      - name: Write the models that every platform must match
        run: PYTHONPATH=build/linux-x64/site .venv/bin/python tests/platforms/written.py write build/written
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: dist/release
      - uses: actions/upload-artifact@v5
        with:
          name: written
          path: build/written

  native:
    needs: zips
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, zip: linux_x64, bpy: 5.0.* }
          - { runner: windows-2025, zip: windows_x64, bpy: 5.0.* }
          - { runner: macos-15, zip: macos_arm64, bpy: 5.0.* }
          # Blender 5 is not made for Intel Macs.
          - { runner: macos-15-intel, zip: macos_x64, bpy: 4.5.* }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v6
        with:
          path: build/artifacts

      - if: runner.os == 'Linux'
        run: scripts/setup.sh
      - if: runner.os == 'macOS'
        run: brew install cglm pkgconf
      - if: runner.os == 'Windows'
        run: |
          vcpkg install cglm:x64-windows
          echo "CGLM_INCLUDE_DIR=$VCPKG_INSTALLATION_ROOT/installed/x64-windows/include" >> "$GITHUB_ENV"
      - run: python -m pip install 'bpy==${{ matrix.bpy }}' 'numpy<2' -r scripts/requirements.txt

      - name: Test the zip in Blender, before any other oldbones is installed
        run: python scripts/in_blender.py build/artifacts/release/*-${{ matrix.zip }}.zip tests/blender/run.py -q

      - name: Test the wheel, and compare what it writes with Linux's
        if: ${{ !cancelled() }}
        run: |
          python -m pip install --no-index --only-binary :all: --find-links build/artifacts/release oldbones
          python -m pytest -q tests/python --ignore tests/python/test_packaging.py
          python tests/platforms/written.py write build/written
          python tests/platforms/written.py compare build/written build/artifacts/written

      - name: Build on this system, and test that
        if: ${{ !cancelled() }}
        run: |
          python -m pip install --force-reinstall --no-deps .
          python -m pytest -q tests/python
