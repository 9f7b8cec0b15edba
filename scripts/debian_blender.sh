#!/usr/bin/env bash
# Unpacks Debian 13's Blender and all that it needs into build/, and prints the program's path.
# Nothing is installed: apt has a state of its own, and Blender runs through its own loader.
set -euo pipefail
home=$(cd "$(dirname "$0")/.." && pwd)/build/debian-blender
suite=trixie

# Prints the address from which this system gets its own release of Debian.
find_mirror() {
  local ID VERSION_CODENAME
  . /etc/os-release
  [[ $ID == debian ]] || return 0
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME" \
    'Component: main' | sed -n 1p
}

download() {
  local state=$home/apt mirror
  mirror=$(find_mirror)
  if [[ -z $mirror ]]; then
    echo "A window needs the application, 4.2 or later: put it on PATH, or name it with BLENDER="
    exit 1
  fi
  mkdir -p "$state"/{lists,archives}/partial "$state/none"
  touch "$state/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
    >"$state/sources.list"
  # The system's settings, such as a proxy, count, but not its hooks, which act on the system.
  cat >"$state/apt.conf" <<SETTINGS
#clear APT::Update;
#clear DPkg;
Dir::State "$state"; Dir::State::status "$state/status"; Dir::Cache "$state";
Dir::Etc::SourceList "$state/sources.list"; Dir::Etc::SourceParts "$state/none";
Dir::Etc::Preferences "$state/status"; Dir::Etc::PreferencesParts "$state/none";
APT::Default-Release ""; APT::Sandbox::User "$(id -un)"; Debug::NoLocking true;
Acquire::Languages none; Acquire::Retries 3;
SETTINGS
  apt-get -qq -c "$state/apt.conf" update --error-on=any
  apt-get -qq -c "$state/apt.conf" install --download-only --no-install-recommends \
    blender python3-numpy python3-requests libgl1 libglx-mesa0
}

# Writes a script to $2 that runs the program $1 with Debian 13's libraries.
write_launcher() {
  local libraries loader
  loader=$(echo "$home"/usr/lib/*-linux-gnu/ld-linux-*.so.?)
  libraries=$(dirname "$loader")
  cat >"$2.new" <<LAUNCHER
#!/bin/sh
export BLENDER_SYSTEM_RESOURCES="$home/usr/share/blender" BLENDER_SYSTEM_PYTHON="$home/usr"
exec "$loader" --inhibit-cache --argv0 "\$0" --library-path \\
  "$libraries:$libraries/blas:$libraries/lapack:$libraries/pulseaudio:$home/usr/lib" "$1" "\$@"
LAUNCHER
  chmod +x "$2.new"
  mv "$2.new" "$2"
}

unpack() {
  local python
  rm -rf "${home:?}/usr"
  printf '%s\0' "$home"/apt/archives/*.deb | xargs -0 -P"$(nproc)" -I{} dpkg-deb -x {} "$home"
  # Blender installs an extension by starting Python.
  python=$(realpath "$home/usr/bin/python3")
  mv "$python" "$python.program"
  write_launcher "$python.program" "$python"
  write_launcher "$home/usr/bin/blender" "$home/blender"
  rm -rf "$home/apt"
}

if [[ ! -x $home/blender ]]; then
  download >&2
  unpack >&2
fi
echo "$home/blender"
