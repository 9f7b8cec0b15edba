#!/usr/bin/env bash
# Sets up a Debian or Ubuntu machine: system packages, then .venv with the tools and Blender.
# Given the names of packages, it installs only those. With --system it stops before .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

install_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# The bpy module exists for Python 3.11 and 3.13 only. uv fetches 3.11 where the system has neither.
find_python() {
  local name
  for name in python3.11 python3.13; do
    if "$name" -c 'import ensurepip' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  python3 -m venv build/uv && build/uv/bin/pip -q install uv >&2 &&
    build/uv/bin/uv python install 3.11 >&2 && build/uv/bin/uv python find 3.11 || echo python3
}

if (($#)) && [[ $1 != --system ]]; then
  install_packages "$@"
  exit
fi

# The second line is what the bpy module links to, the third is for the tests, and the rest are
# for their judges (docs/judges.md).
install_packages build-essential git pkg-config libcglm-dev check python3-dev python3-venv ca-certificates \
  libgl1 libegl1 libsm6 libx11-6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1 \
  graphviz locales-all zlib1g-dev \
  assimp-utils darkplaces-server fteqcc gltfpack libcal3d12-dev nlohmann-json3-dev \
  darkplaces quakespasm libgl1-mesa-dri libglx-mesa0 libnss-wrapper xauth xvfb
(($# == 0)) || exit 0

[[ -x .venv/bin/pip ]] || "$(find_python)" -m venv .venv
if ! .venv/bin/pip -q install -r scripts/requirements-bpy.txt || ! .venv/bin/pip -q show bpy >/dev/null; then
  echo "The bpy module can't be had for this Python, so the system's Blender is set up instead."
  install_packages blender python3-numpy python3-requests
fi
.venv/bin/pip -q install -r scripts/requirements.txt
# A Blender application has its own Python, which finds pytest here.
.venv/bin/pip -q install --upgrade --target build/pytest pytest
