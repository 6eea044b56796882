# shellcheck shell=bash
# Installs the programs that .ci/run needs, unless they are there already.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/rollcall/ci
PATH=$PATH:/usr/sbin
export TEST_DATA=${TEST_DATA:-$PWD/../shared/data}

# debian PROGRAM PACKAGE
debian() {
  command -v "$1" >/dev/null || apt_install "$2"
}

# The same for a package whose server must not be started: it is only unpacked, into $tools/PACKAGE.
debian_unpacked() {
  PATH=$PATH:$tools/$2/usr/bin
  command -v "$1" >/dev/null && return
  apt_update
  mkdir -p "$tools/$2"
  (cd "$tools/$2" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$2" && dpkg -x "$2"_*.deb . && rm "$2"_*.deb)
}

apt_install() {
  apt_update
  as_root apt-get -qq install --no-install-recommends "$@" >/dev/null
}

apt_update() {
  [[ -n ${apt_updated:-} ]] || as_root apt-get -qq update
  apt_updated=yes
}

as_root() {
  set -- env DEBIAN_FRONTEND=noninteractive "$@"
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# conda_forge NAME PACKAGE...: installs into $tools/NAME, whose programs go to the end of PATH.
conda_forge() {
  local prefix=$tools/$1
  shift
  if [[ ! -f $prefix/installed ]]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    touch "$prefix/installed"
  fi
  PATH=$PATH:$prefix/bin
}

# Sets GRAALVM_HOME, unless it names a Mandrel or GraalVM already.
graalvm() {
  debian gcc build-essential
  [[ -f /usr/include/zlib.h ]] || apt_install zlib1g-dev
  export GRAALVM_HOME=${GRAALVM_HOME:-$tools/graalvm}
  [[ -x $GRAALVM_HOME/bin/native-image ]] || bash ../shared/tools/native-toolchain "$GRAALVM_HOME"
}
