#!/usr/bin/env bash
# Builds locbench with Clang and conda-forge's current libraries, and runs a short bench. The build is
# unlike the usual one in two more ways: it is not position-independent, and each file is compiled alone,
# so that a missing #include shows.
#
#   scripts/try_toolchain.sh BUILD     CXX names another compiler than clang++-19
set -euo pipefail
build=$(realpath -m "$1")
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
  echo "toolchains: micromamba is not on the PATH; install it, and run this again" >&2
  exit 2
fi
libraries=(fmt cli11 benchmark nlohmann_json zlib)
micromamba create --yes --quiet --prefix "$build/conda" --override-channels --channel conda-forge "${libraries[@]}"
micromamba list --prefix "$build/conda" | grep -wF "${libraries[@]/#/-e}"

cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER="${CXX:-clang++-19}" \
  -DCMAKE_PREFIX_PATH="$build/conda" -DLOCBENCH_UNITY=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  -DCMAKE_CXX_FLAGS=-fno-pie \
  -DCMAKE_EXE_LINKER_FLAGS="-no-pie -L$build/conda/lib -Wl,-rpath,$build/conda/lib" >/dev/null
cmake --build "$build" --target locbench

"$build/locbench" run --help | grep -q '^  locbench run'
"$build/locbench" run vox-generated --studies all --allocators all --rounds 6 \
  -o "$build/results.json"
"$build/locbench" report "$build/results.json" -o "$build/report"
