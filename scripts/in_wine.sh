#!/usr/bin/env bash
# Runs Windows' Python under Wine: in_wine.sh ARGUMENT... The first run sets both up in build/wine.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
home=$root/build/wine requirements=$root/scripts/requirements.txt
# Wine reads file names in the locale's encoding. It need not offer to fetch .NET and Gecko, and
# takes Microsoft's C library, which comes with this Python, rather than its own.
export WINEPREFIX=$home/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b'

set_up() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  command -v micromamba >/dev/null ||
    { echo "Put micromamba on PATH: it fetches conda-forge's Python for Windows."; exit 1; }
  command -v wine >/dev/null ||
    "${sudo[@]}" sh -c 'apt-get update && apt-get install -y --no-install-recommends wine wine64'
  rm -rf "$home"
  micromamba create -q -y -p "$home/python" --platform win-64 --override-channels -c conda-forge python=3.11
  # numpy 1 is what Blender has on this Python. pip overlooks that pytest needs colorama there.
  grep -vE '^(clang-|matplotlib|mypy|ruff)' "$requirements" >"$home/requirements.txt"
  "$root/.venv/bin/pip" -q install --platform win_amd64 --python-version 3.11 --only-binary :all: \
    --target "$home/python/Lib/site-packages" 'numpy<2' colorama -r "$home/requirements.txt"
  wine winecfg -v win10
  # A drive of its own: we list the folders above a model, and Wine is slow at a full /tmp.
  ln -s "$root" "$WINEPREFIX/dosdevices/o:"
  touch "$home/ready"
}

[[ $home/ready -nt $requirements ]] || set_up >&2
trap 'wineserver -w' EXIT
# Python can't start on the handles that Wine makes of redirected files, so it gets pipes.
: | wine "$home/python/python.exe" "$@" 2>&1 | cat
