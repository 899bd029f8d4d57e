# Each command first sets up what it needs. Downloads go to .tools/ and node_modules/.
SHELL := /bin/bash
export PATH := $(CURDIR)/.tools/rust/bin:$(CURDIR)/.tools/node/bin:$(PATH):$(HOME)/.cargo/bin

PROFILE ?= release
# What `make test-upgrade` upgrades from: 0.1.0.
LAST_RELEASE := d7c3ea8
OUT = $(or $(CARGO_TARGET_DIR),target)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))

# `frontend` is left out because its `hydrate` feature would be merged into the server's `ssr` build.
NATIVE := --workspace --exclude frontend
# What is built along with the binary. One cargo call for all of it compiles the shared dependencies once.
BUILD := --package dsh-stall-guard

# Most end-to-end tests run a DSH of their own, which takes a core and half a gigabyte.
export RUST_TEST_THREADS ?= $(shell cores=$$(getconf _NPROCESSORS_ONLN); echo $$((cores < 4 ? cores : 4)))

.PHONY: help run test test-cargo-install test-upgrade test-dist lint package dist bench fuzz clean
.NOTPARALLEL:

help:
	@echo 'make run      start DSH in a throwaway home, with the guard and a scripted flaky model'
	@echo 'make test     run the linters and every test'
	@echo 'make lint     run the linters alone'
	@echo 'make package  write dist/dsh-stall-guard/ and dist/dsh-stall-guard.tgz (PROFILE=dev builds faster)'
	@echo 'make dist     cross-build the packages for Linux, Windows and macOS (PLATFORMS=win32-x64 picks some)'
	@echo 'make bench    measure the figures in docs/ (ONLY=name picks one benchmark)'
	@echo 'make fuzz     fuzz each reader of untrusted text for ten minutes (FUZZ_SECONDS=600)'
	@echo 'make clean    delete what was built, and keep the downloads'

run: PROFILE = dev
run: BUILD = $(NATIVE) --bins --examples
run: setup-dsh package
	@exec "$(OUT)/examples/demo"

test: PROFILE = dev
test: BUILD = $(NATIVE) --all-targets
test: setup-dsh setup-old-dsh setup-process-tools setup-browser lint package
	node --test 'tests/shim/*.test.js'
	cargo test --locked --no-fail-fast $(NATIVE)

# Apart from `make test`, because it builds the last commit again from nothing.
test-cargo-install: PROFILE = dev
test-cargo-install: BUILD = $(NATIVE) --all-targets
test-cargo-install: setup-dsh package
	cargo test --locked $(NATIVE) --test e2e -- --ignored cargo_install

# Apart from `make test`, because it builds the last release from nothing.
test-upgrade: PROFILE = dev
test-upgrade: BUILD = $(NATIVE) --all-targets
test-upgrade: setup-dsh package dist/last-release.tgz
	cargo test --locked $(NATIVE) --test e2e -- --ignored install::upgrades

dist/last-release.tgz: | setup-rust
	mkdir -p dist target/last-release
	git archive $(LAST_RELEASE) | tar -xf - -C target/last-release
	$(MAKE) -C target/last-release -o setup-rust package PROFILE=dev CARGO_TARGET_DIR=target
	cp target/last-release/dist/dsh-stall-guard.tgz $@

# Apart from `make test`, because it builds for five platforms. It needs Linux on x64.
test-dist: PROFILE = dev
test-dist: BUILD = $(NATIVE) --all-targets
test-dist: setup-dsh setup-emulators package dist
	node scripts/check-macos.js dist/dsh-stall-guard-darwin-*.tgz
	cargo test --locked $(NATIVE) --test e2e -- --ignored --nocapture --test-threads 1 install::packages install::registry

lint: setup-linters
	cargo fmt --all --check
	pnpm run --silent lint
	cargo clippy --locked $(NATIVE) --all-targets -- -D warnings
	cargo clippy --locked --package frontend --target wasm32-unknown-unknown -- -D warnings

package: setup-rust
	cargo build --locked --profile $(PROFILE) $(BUILD)
	"$(OUT)/dsh-stall-guard" package dist/dsh-stall-guard
	scripts/pack dist/dsh-stall-guard dist/dsh-stall-guard.tgz

dist: setup-cross setup-node
	scripts/dist $(PLATFORMS)

bench: BUILD = $(NATIVE) --bins --bench '*'
bench: setup-dsh setup-node-modules setup-zstd package
	cargo bench --locked --profile $(PROFILE) $(NATIVE) --bench '*' -- $(ONLY)

fuzz: setup-rust
	tests/fuzz/run

clean:
	rm -rf target dist

setup-%:
	@scripts/setup $*
