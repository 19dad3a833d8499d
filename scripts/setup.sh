#!/usr/bin/env bash
# Installs the Debian packages that locbench needs and this machine lacks.
#
#   scripts/setup.sh [GROUP...]     groups: build (the default), heaptrack, test, lint, peers, node,
#                                   ruby, runtimes, sources, package, fuzz, portability, native-parsers,
#                                   jvm-parsers
#   LOCBENCH_SETUP=off              install nothing, whatever is missing
set -euo pipefail

packages_of() {
  case "$1" in
    build) echo g++ make cmake ninja-build libbenchmark-dev nlohmann-json3-dev libcli11-dev \
      libfmt-dev zlib1g-dev libdw-dev pkgconf git libjemalloc2 valgrind binutils \
      python3 python3-jinja2 ;;
    heaptrack) echo heaptrack ;;
    test) echo libgtest-dev libgmock-dev librapidcheck-dev python3-pytest python3-pytest-xdist \
      python3-jsonschema python3-yaml git heaptrack ;;
    lint) echo git clang-format-19 clang-tidy-19 flake8 mypy shellcheck rubocop ;;
    peers) echo libclang-14-dev libclang-cpp14-dev llvm-14-dev libvulkan-dev ;;
    # Many have Node from its makers, whose package holds npm and conflicts with Debian's.
    node) command -v npm >/dev/null || echo nodejs npm ;;
    ruby) echo ruby ;;
    runtimes) echo chromium default-jdk-headless ;;
    sources) echo rust-src golang-1.19-src ;;
    package) echo git dpkg-dev file ;;
    fuzz) echo clang-19 libclang-rt-19-dev ;;
    portability) echo clang-14 libc++-14-dev libc++abi-14-dev g++-aarch64-linux-gnu qemu-user
      command -v rustc >/dev/null || echo rustc ;;
    native-parsers) echo clang-19 libtomlplusplus-dev librust-syn-dev librust-regex-syntax-dev ;;
    jvm-parsers) echo default-jdk-headless openjdk-17-source libjavaparser-java libjsoup-java \
      libjavassist-java visualvm ;;
    *) echo "setup: unknown group '$1'; the top of $0 lists them" >&2; return 2 ;;
  esac
}

wanted=()
for group in "${@:-build}"; do
  names=$(packages_of "$group")
  read -ra listed <<<"$names"
  wanted+=("${listed[@]}")
done

[[ ${LOCBENCH_SETUP:-on} != off ]] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "setup: no apt here; locbench needs the equivalents of these Debian packages: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  state=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
  [[ $'\n'$state == *$'\ninstalled'* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "setup: installing with apt (SETUP=off skips this): ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
if [[ $(id -u) != 0 ]]; then
  if ! command -v sudo >/dev/null; then
    echo "setup: not root and no sudo; as root, run: apt-get install ${missing[*]}" >&2
    exit 2
  fi
  apt=(sudo "${apt[@]}")
fi
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
