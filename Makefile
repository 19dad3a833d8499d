# A thin front over CMake.
#
#   make bench       measures the default layouts, prints the advice, and writes a report
#   make bench-all   every layout, line index and scenario
#   make bench-retention  the retention and types studies
#   make report      draws the last results again, without measuring
#   make test        all tests that need no other runtime; it names those that it skips
#   make test-all    installs the runtimes, parsers and corpora, and skips no test
#   make check       this project's own design rules, on generated corpora
#   make calibrate   measures the gate's false alarms and catches, and whether the advice settles
#   make peers       Clang's SourceManager and raw lexer beside ours
#   make corpora     fetches the pinned corpora into a cache
#   make parsers     installs the real parsers, for `locbench export`
#   make runtimes    installs Node, Chromium, Ruby and Java, for `locbench probe`
#   make fuzz        fuzzes the lexer, the parser, and the readers of tapes and heaps for SECONDS=60
#   make deb         packs a Debian package; make install puts the same under PREFIX=/usr/local
#   make test-install  uses the last commit from outside: fetched, installed and packed
#   make toolchains  a short bench built with Clang and conda-forge's current libraries
#   make reference   refreshes reports/, or only some PARTS of it; PARTS=report measures nothing,
#                    and PARTS=harness measures locbench's own commands
#   make reference-page  draws every chart and table of the results in reports/
#   make lint, make sanitize, make clean
#
#   CORPUS=path      your own code, instead of the default corpora
#   COMPILER=mine.json  a description of your compiler, or a preset's name
#   LAYOUT=mine.hpp  your own layout, beside the rest; or several, as LAYOUT='mine.hpp idea.hpp'
#   LAYOUT=mine.mjs  the same in JavaScript, measured on Node
#   ARGS='...'       more options for `locbench run`
#   REPORT='...'     options for `locbench report`, such as --baseline four-ints
#   SETUP=off        never install a package
#   BUILD=folder     instead of build

BUILD ?= build
SECONDS ?= 60
PREFIX ?= /usr/local
SETUP ?= $(or $(LOCBENCH_SETUP),on)

# Paths go through the environment as they were typed, so that no character in them is syntax.
unexport COMPILER CORPUS LAYOUT
from_home = $(subst <start>,,$(subst <start>~/,$(HOME)/,<start>$(value $(1))))
export LOCBENCH_COMPILER := $(call from_home,COMPILER)
export LOCBENCH_CORPUS := $(call from_home,CORPUS)
export LOCBENCH_LAYOUT := $(call from_home,LAYOUT)
# A JavaScript module goes to `run`, and needs no build.
comma := ,
has_modules := $(if $(filter %.mjs,$(LOCBENCH_LAYOUT)),yes)
export LOCBENCH_MODULES := $(if $(has_modules),$(subst .mjs ,.mjs$(comma),$(filter-out %.hpp,$(LOCBENCH_LAYOUT))))
LOCBENCH_LAYOUT := $(if $(has_modules),$(filter %.hpp,$(LOCBENCH_LAYOUT)),$(LOCBENCH_LAYOUT))
modules = $${LOCBENCH_MODULES:+--layouts="$$LOCBENCH_MODULES"}
export LOCBENCH := $(abspath $(BUILD))/locbench
export LOCBENCH_SETUP := $(SETUP)
corpus = -- $${LOCBENCH_CORPUS:+"$$LOCBENCH_CORPUS"}
compiler = $${LOCBENCH_COMPILER:+--compiler="$$LOCBENCH_COMPILER"}
results = $(BUILD)/results.json
tables = $(BUILD)/tables.txt
locations = --studies spans --studies children --studies indexes

# $(call configure,FOLDER,OPTIONS)
configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) >/dev/null
# A terminal shows a build's progress on one line. A log would get a line for each file.
quiet = $$(test -t 1 || echo -- --quiet)
with_layout = -DLOCBENCH_LAYOUT="$$LOCBENCH_LAYOUT"

# $(call measure,PROGRAM,OPTIONS,REPORT OPTIONS). Where one subject fails, the others still get their
# report.
define measure
@touch $(BUILD)/started; $(BUILD)/$(1) run -o $(results) $(2) $(compiler) $(modules) $(ARGS) $(corpus); status=$$?; \
if [ $(results) -nt $(BUILD)/started ]; then $(call draw,$(3)) || exit; fi; exit $$status
endef
draw = $(BUILD)/locbench report $(results) -o $(BUILD)/report $(1) $(REPORT) && \
  echo "Results: $(results). Report: summary.md and index.html in $(BUILD)/report."

.PHONY: all bench bench-all report test test-all check calibrate peers corpora parsers runtimes fuzz \
  bench-retention install deb test-install reference reference-page lint sanitize toolchains clean peer-program outside other-compilers
.NOTPARALLEL:

all:
	@scripts/setup.sh build $(findstring heaptrack,$(ARGS)) $(if $(has_modules),node)
	@test -x $(BUILD)/locbench || echo "Building locbench, which takes about three minutes on two cores."
	@$(call configure,$(BUILD),$(with_layout))
	@cmake --build $(BUILD) --target locbench $(quiet)

# Advice for one compiler needs only the spans study. The presets' advice rests on a timed compile.
bench_studies = $(if $(value COMPILER)$(findstring --compiler,$(ARGS)),,$(locations) --scenarios compile)
bench: all
	$(call measure,locbench,--one-encoding $(if $(value CORPUS),,--quick) $(if $(findstring --tables,$(ARGS)),,--tables $(tables)) \
	  $(if $(findstring --studies,$(ARGS)),,$(bench_studies)),--print)
	@$(if $(findstring --tables,$(ARGS)),,echo "Every table of measurements: $(tables).")

bench-all: all
	$(call measure,locbench,$(locations) --layouts all --indexes all --scenarios all)

bench-retention: all
	$(call measure,locbench,--studies retention --studies types)

report:
	@test -x $(BUILD)/locbench || $(MAKE) --no-print-directory all
	@$(call draw,--print $(compiler))

peer-program:
	@scripts/setup.sh build peers
	@$(call configure,$(BUILD),$(with_layout) -DLOCBENCH_PEERS=ON)
	@cmake --build $(BUILD) --target locbench locbench-peers

peers: peer-program
	$(call measure,locbench-peers,--studies spans --studies indexes \
	  $(if $(findstring --encoding,$(ARGS)),,--encoding utf-8) $(if $(value CORPUS),,vulkan-structs))

corpora:
	@scripts/setup.sh build node
	@python3 -B scripts/fetch_corpora.py corpora/input/pins.json

parsers:
	@scripts/setup.sh node ruby
	@cd scripts && { test $(SETUP) = off || cmp -s package-lock.json node_modules/.installed || \
	  { npm ci && cp package-lock.json node_modules/.installed; }; }

runtimes:
	@scripts/setup.sh node ruby runtimes
	@scripts/current_runtimes.sh $(BUILD)/runtimes

outside: corpora parsers runtimes
	@scripts/setup.sh sources

reference: $(if $(filter-out report,$(or $(PARTS),all)),peer-program outside,all)
ifneq ($(PARTS),report)
	@scripts/setup.sh heaptrack portability native-parsers jvm-parsers
endif
	PYTHONPATH=scripts python3 -B -m locbench_targets $(BUILD) reports $(PARTS)

reference-page: all
	@PYTHONPATH=scripts python3 -B -m locbench_targets.reference $(BUILD) reports

check: all
	$(BUILD)/locbench run vox-generated $(locations) --meters heap,instructions --layouts \
	  object-tree,four-ints,pos-end-source,chunk-index,succinct,source-map,span-table,children-list,children-array,children-packed \
	  -o $(BUILD)/check.json >/dev/null
	$(BUILD)/locbench run long-line --indexes rank,checkpoint,line-table --meters heap,instructions \
	  -o $(BUILD)/check-long-line.json >/dev/null
	$(BUILD)/locbench check harness/validation/design_rules/vox-generated.json $(BUILD)/check.json
	$(BUILD)/locbench check harness/validation/design_rules/long-line.json $(BUILD)/check-long-line.json

install: all
	cmake --install $(BUILD) --prefix "$(call from_home,PREFIX)"

deb: all
	@scripts/setup.sh package
	cd $(BUILD) && cpack

test-install: all
	@scripts/setup.sh node package
	scripts/try_install.sh $(BUILD)

calibrate: all
	@cmake --build $(BUILD) --target locbench-calibration
	PYTHONPATH=scripts python3 -B -m locbench_targets.calibration $(BUILD)
	PYTHONPATH=scripts python3 -B -m locbench_targets.stability $(BUILD)

test:
	@scripts/setup.sh build test
	@$(call configure,$(BUILD),$(with_layout) -DLOCBENCH_TESTS=ON)
	@cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel 2
	@grep -h -e '^SKIPPED' -e '^\[  SKIPPED \]' $(BUILD)/Testing/Temporary/LastTest.log || echo "No test was skipped."

test-all: export LOCBENCH_SKIP = never
test-all: outside other-compilers test

other-compilers:
	@scripts/setup.sh portability

fuzz:
	@scripts/setup.sh build fuzz
	@$(call configure,$(BUILD)/fuzz,-DCMAKE_CXX_COMPILER=clang++-19 -DLOCBENCH_SANITIZE=ON -DLOCBENCH_FUZZ=ON)
	@cmake --build $(BUILD)/fuzz --target front_end_fuzz tape_fuzz heap_fuzz
	scripts/fuzz.sh $(BUILD)/fuzz $(SECONDS)

sanitize:
	@scripts/setup.sh build test
	@$(call configure,$(BUILD)/sanitize,-DLOCBENCH_TESTS=ON -DLOCBENCH_SANITIZE=ON)
	@cmake --build $(BUILD)/sanitize --target sanitized_tests
	ctest --test-dir $(BUILD)/sanitize --output-on-failure --no-tests=error --parallel 2 -L sanitized

lint: parsers
	@scripts/setup.sh build test lint peers
	@$(call configure,$(BUILD)/lint/UnifiedSource,-DLOCBENCH_TESTS=ON -DLOCBENCH_PEERS=ON \
	  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON)
	scripts/lint.sh $(BUILD)/lint/UnifiedSource

toolchains:
	@scripts/setup.sh build fuzz
	scripts/try_toolchain.sh $(BUILD)/toolchains

clean:
	rm -rf $(BUILD)
