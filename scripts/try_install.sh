#!/usr/bin/env bash
# Takes the last commit as an outside project would, with FetchContent. Then installs and packs it,
# deletes its source and its build, and uses what is left. The argument is a usual build, for its size.
set -euo pipefail
build=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout/docs/examples" examples
mkdir src
echo 'function greet(name: string): string { return name + "é"; }' >src/a.ts

# measures PROGRAM: it has the example's layout, which passes the example's rules.
measures() {
  "$1" run src --meters heap --layouts start-width,object-tree -o own.json >/dev/null
  "$1" check own.rules.json own.json
  "$1" report own.json -o own
  grep -q 'start-width' own/summary.md
  rm -r own own.json
}
echo '{"schema": 1, "rules": [{"subject": "start-width", "metric": "retained_bytes",
  "relative_to": "object-tree", "max": 0.5}]}' >own.rules.json

cmake --install "$build" --prefix whole >/dev/null
megabytes=$(du --summarize --apparent-size --block-size=MB whole | grep -o '^[0-9]*')
echo "== Installed: $megabytes MB"
((megabytes <= 40))

echo "== FetchContent"
# Nothing is timed here, and the layouts compile much faster unoptimised.
printf '#!/bin/sh\nexec "$@" -O0\n' | install /dev/stdin unoptimised
cmake -S examples/measured -B fetched -G Ninja --log-level=WARNING -DLOCBENCH_INSTALL=ON \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$work/unoptimised" \
  -DLOCBENCH_URL="file://$checkout" -DLOCBENCH_TAG="$(git -C "$checkout" rev-parse HEAD)" >/dev/null
cmake --build fetched | tail -n 1
measures fetched/my-bench
cmake --install fetched --prefix "$work/first" >/dev/null
(cd fetched && cpack -B "$work/packed" >/dev/null)
rm -rf fetched
mv first prefix

echo "== find_package"
cmake -S examples/measured -B found -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build found | tail -n 1
measures found/my-bench

echo "== Several headers, of which one breaks on an edge case"
sed 's/start-width/narrow-width/; s/record.span.width()/record.span.width() % 65536/' \
  examples/start_width.hpp >examples/narrow_width.hpp
sed -i 's|LAYOUT ../start_width.hpp|& ../narrow_width.hpp|' examples/measured/CMakeLists.txt
cmake --build found | tail -n 1
if found/my-bench run src --meters heap --tables own.txt 2>refusal; then exit 1; fi
grep 'narrow-width on src: wrong: in the edge case' refusal
grep -qE '^start-width +[0-9]' own.txt

echo "== The package"
package=$(echo "$work"/packed/locbench_*.deb)
for needed in libbenchmark libfmt python3-jinja2; do
  dpkg-deb --field "$package" Depends | grep -q "$needed"
done
apt-get install --simulate --no-install-recommends "$package" >/dev/null
dpkg-deb --extract "$package" root

export LOCBENCH_CACHE=$work/cache
if prefix/bin/locbench export typescript src -o early.tape.jsonl 2>refusal; then exit 1; fi
grep -q 'locbench fetch parsers' refusal
prefix/bin/locbench fetch parsers
g++ -O2 -g examples/toy_parser.cpp -o toy
for locbench in prefix/bin/locbench root/usr/bin/locbench; do
  echo "== $locbench"
  $locbench export typescript src -o app.tape.jsonl
  $locbench run src app.tape.jsonl --studies all --meters heap --runtimes v8 -o results.json |
    grep -c 'confirmed on Node'
  $locbench probe v8 --layouts four-ints --meters heap --items 100000 -o probe.json >/dev/null
  $locbench snapshot -o app.heapsnapshot -- node -e 'globalThis.items = [{kind: 1, start: 0, end: 1}]'
  $locbench heap app.heapsnapshot --corpus src --layouts span-arrays --tables | grep -c 'JavaScript layouts'
  $locbench heap -- ./toy examples/toy_parser.cpp | grep '^Source locations take'
  $locbench report results.json probe.json -o report
  test -s report/index.html
  rm -r report results.json probe.json app.tape.jsonl
done
