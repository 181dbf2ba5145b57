# The entry points. `make help` lists them.
TOOLCHAIN ?= $(CURDIR)/.toolchain
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# The machine's own micromamba knows the site's certificates, so the lab takes it before the toolchain's.
HIVEMEND_CONDA ?= $(shell command -v micromamba)
export HIVEMEND_CONDA := $(HIVEMEND_CONDA)
export PATH := $(TOOLCHAIN)/bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_COMPILERCHECK := content
export CCACHE_NOHASHDIR := true
export PYTHONDONTWRITEBYTECODE := 1

BIN := $(TOOLCHAIN)/bin
INSTALLED := $(TOOLCHAIN)/environment.yml
GRAMMARS := $(TOOLCHAIN)/grammars.txt
PROGRAM := build/release/hivemend
CXX_FILES = $(shell find src tests bench -name '*.cpp' -o -name '*.h')
CONFIGURE = $(BIN)/cmake -S . -B $(@D) -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH=$(TOOLCHAIN) \
  -DCMAKE_CXX_COMPILER=$(BIN)/x86_64-conda-linux-gnu-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=$(BIN)/ccache \
  -DCMAKE_LINKER_TYPE=MOLD -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
BUILD = $(BIN)/ninja -j $(JOBS) -C

.PHONY: all install package toolchain demo one test test-release test-sanitized test-threads simulate test-live test-servers test-engines lab lint format docs bench fuzz clean help
.NOTPARALLEL:

all: build/release/build.ninja ## Build build/release/hivemend
	$(BUILD) build/release hivemend

install: all ## Install below PREFIX, with all that it needs beyond glibc
	tools/install $(PROGRAM) $(TOOLCHAIN) "$(DESTDIR)$(PREFIX)"

package: all ## Make a tarball in dist/ that runs from any folder, on glibc 2.17 or later
	rm -rf build/package dist && mkdir dist
	name=$$($(PROGRAM) --version | tr ' ' -) && tools/install $(PROGRAM) $(TOOLCHAIN) build/package/$$name && \
	  tar -C build/package --owner=0 --group=0 --numeric-owner -czf dist/$$name-linux-x86_64.tar.gz $$name
	cd dist && sha256sum *.tar.gz >SHA256SUMS

toolchain: $(GRAMMARS) ## Install the compiler, libraries and linters

demo: all ## Check a small sick warehouse
	rm -rf build/demo
	$(PROGRAM) demo build/demo

test: test-release test-sanitized ## Run the tests, as released and under ASan and UBSan. test-threads runs them under TSan

test-release test-sanitized test-threads: test-%: build/%/build.ninja
	$(BUILD) build/$* hivemend batch_read faults unit_tests
	build/$*/unit_tests --gtest_brief=1
	HIVEMEND=$(CURDIR)/build/$*/hivemend $(BIN)/pytest -q -n $(JOBS) --dist worksteal \
	  $(if $(filter-out release,$*),-m 'not exhaustive' $(if $(BRIEF),--every-nth-variant=3),$(if $(BRIEF),--every-nth-slow-variant=3))

one: build/quick/build.ninja ## Rebuild after an edit, and run one test: T='Planner.*' of tests/unit, or T=tests/cli/test_plan.py::NAME
ifeq ($(findstring .py,$(T)),)
	$(BUILD) build/quick unit_tests
	build/quick/unit_tests --gtest_brief=1 --gtest_filter='$(or $(T),*)'
else
	$(BUILD) build/quick hivemend batch_read faults
	HIVEMEND=$(CURDIR)/build/quick/hivemend $(BIN)/pytest -q $(T)
endif

simulate: all ## Look for harm in 2,000 simulated histories, or HIVEMEND_SEEDS
	HIVEMEND=$(CURDIR)/$(PROGRAM) HIVEMEND_SEEDS=$(or $(HIVEMEND_SEEDS),2000) \
	  $(BIN)/pytest -q -n $(JOBS) -o tmp_path_retention_policy=failed tests/cli/test_simulator.py

test-live: test-servers test-engines ## Both of the following, on loopback

test-servers: package ## Test every back end against its real server, and the installed program; BRIEF=1 leaves out the slowest variants
	$(BUILD) build/release write_back batch_read
	HIVEMEND=$(CURDIR)/$(PROGRAM) $(BIN)/pytest -q -n $(JOBS) --dist loadfile --no-loadscope-reorder tests/live $(if $(BRIEF),-m 'not exhaustive')

lab: $(INSTALLED) ## Install the servers and engines ahead of their first use
	cd tests && $(BIN)/python -m lab install

test-engines: all ## Compare `read` and `preview` with real Hive, Spark and Trino
	$(BUILD) build/release batch_read
	cd tests && $(BIN)/python -m lab $(or $(LAB),slice) --program $(CURDIR)/$(PROGRAM)
	cd tests && $(BIN)/python -m lab ddl $(CURDIR)/build/ddl --site strict --seed 2 --sequences 8 --program $(CURDIR)/$(PROGRAM)

lint: build/sanitized/build.ninja ## Run clang-format, clang-tidy, ruff and mypy
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/ruff check --quiet
	$(BIN)/ruff format --quiet --check
	$(BIN)/mypy
	$(BUILD) build/sanitized tidy

format: $(INSTALLED) ## Reformat C++ and Python
	@$(BIN)/clang-format -i $(CXX_FILES)
	$(BIN)/ruff format --quiet

docs: all ## Regenerate the rule pages and the engine tables
	$(BIN)/python tests/generated_docs.py $(PROGRAM) docs

bench: all ## Time each kind of work beside a peer; BENCH=check picks one file of bench/
	$(BUILD) build/release floor
	set -e; for name in $(or $(BENCH),start check tables growth msck metastore remote lint cascade rewrite compact relocate migrate watch); do \
	  PYTHONPATH=tests $(BIN)/python bench/$$name.py build/release build/bench; done

fuzz: build/fuzz/build.ninja ## Fuzz each parser for FUZZ_SECONDS; FUZZ=orc picks one
	$(BUILD) build/fuzz fuzzer
	set -e; for name in $(or $(FUZZ),dump types sql plan parquet orc text containers iceberg); do \
	  tools/fuzz $$name $(or $(FUZZ_SECONDS),600); done

clean: ## Remove the builds, keeping the toolchain
	rm -rf build dist

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14

$(INSTALLED): environment.yml
	cmp -s $< $@ || tools/make-toolchain $(TOOLCHAIN)
	cp $< $@

$(GRAMMARS): tools/grammars.txt $(INSTALLED)
	cmp -s $< $@ || tools/make-grammars $(TOOLCHAIN)
	cp $< $@

build/release/build.ninja: $(GRAMMARS)
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON

# File by file and unoptimised: slower from nothing, and quickest after an edit.
build/quick/build.ninja: $(GRAMMARS)
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER_LAUNCHER=

build/sanitized/build.ninja: $(GRAMMARS)
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DHIVEMEND_SANITIZE=address,undefined -DCMAKE_UNITY_BUILD=ON

build/threads/build.ninja: $(GRAMMARS)
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DHIVEMEND_SANITIZE=thread -DCMAKE_UNITY_BUILD=ON

build/fuzz/build.ninja: $(GRAMMARS)
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=$(BIN)/clang++-22 -DCMAKE_CXX_FLAGS=-O1 \
	  -DHIVEMEND_SANITIZE=fuzzer-no-link,address,undefined -DCMAKE_UNITY_BUILD=ON
