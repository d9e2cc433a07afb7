# Short names for the usual CMake commands. `make help` lists them.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 600
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

PACKAGES := build-essential cmake git file pkg-config libcmocka-dev python3-numpy python3-venv clang libomp-dev \
            clang-format clang-tidy lld libclang-rt-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd \
            libopenmpi-dev openmpi-bin mingw-w64-x86-64-dev libpng-dev libzip-dev doxygen \
            libopenblas0-pthread libclblast1 libvkfft-dev \
            $(if $(filter x86_64,$(shell uname -m)),gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

WINDOWS_PACKAGES := cmake make xz-utils gcc-mingw-w64-x86-64-posix wine wine64 opencl-c-headers

# $(call need,PACKAGES)
need = dpkg-query -W -f '$${Status}\n' $(1) 2>&1 | grep -qv 'ok installed' || exit 0; \
       $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(2) $(1)

# $(call build,OPTIONS,TARGET)
build = cmake -S . -B $(BUILD) --log-level=WARNING $(1) $(CMAKE_FLAGS) && \
        cmake --build $(BUILD) --parallel $(JOBS) $(if $(2),--target $(2))

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo setup test windows fuzz differential bench everyday record coverage abi reference lint format install package clean help

all: ## build the libraries and the examples
	@$(call build)

demo: ## run heat diffusion on the best device; FILE=field.npy starts from your own field
	@$(call build,,heat)
	@$(BUILD)/examples/heat $(if $(FILE),"$(FILE)")

setup: ## install the Debian or Ubuntu packages that the tests and checks need, NumPy 2 and VTK in .venv, and oneMKL in /usr/local
	@$(call need,$(PACKAGES))
	@.venv/bin/python3 -c 'import numpy' 2>/dev/null || { python3 -m venv .venv && .venv/bin/pip install -q 'numpy>=2.1'; }
	@.venv/bin/python3 -c 'import vtkmodules' 2>/dev/null || .venv/bin/pip install -q --no-deps --no-compile vtk
	@[ "$$(uname -m)" != x86_64 ] || ls /usr/local/lib/libmkl_rt.so* >/dev/null 2>&1 || \
	$(SUDO) .venv/bin/pip install -q --no-deps --ignore-installed --prefix /usr/local mkl

test: ## run the tests on every device present; CTEST_FLAGS='-LE large' leaves out those that need 9 GiB
	@$(call build,-DSLEY_TESTS=ON,$(TARGETS))
	@cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure $(CTEST_FLAGS); status=$$?; \
	echo 'Reasons for skips:'; grep -h '^skipped: ' Testing/Temporary/LastTest.log | sort | uniq -c; exit $$status

windows: ## on Debian or Ubuntu: install MinGW-w64 and Wine, cross-build, and run the CPU's suites and the examples
	@$(call need,$(WINDOWS_PACKAGES),--no-install-recommends)
	@JOBS=$(JOBS) tests/windows/run.sh $(BUILD)/windows $(CTEST_FLAGS)

FUZZ_FLAGS = -DSLEY_TESTS=ON -DSLEY_FUZZ=ON -DSLEY_FUZZ_SECONDS=$(FUZZ_SECONDS) -DCMAKE_C_COMPILER=clang \
             -DCMAKE_C_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all'
fuzz: override BUILD := $(BUILD)/fuzz
fuzz: ## run each fuzzer for ten minutes, or for FUZZ_SECONDS; findings and corpora stay in build/fuzz/tests/fuzz
	@$(call build,$(FUZZ_FLAGS),fuzz)

DIFFERENTIAL := $(BUILD)/differential
differential: ## compare 1,000 generated programs, or BATCHES x 20 from SEED, between the host and SLEY_DEVICE
	@$(call build,-DSLEY_TESTS=ON,sley generate test_generated_code test_generated_shapes test_generated_chains)
	@tests/differential/build.sh $(BUILD) $(DIFFERENTIAL) $(or $(SEED),1) $(or $(BATCHES),50) 20 gcc clang
	@JOBS=$(JOBS) $(DIFFERENTIAL)/run.sh
	@for name in code shapes chains; do SLEY_DEVICE=cpu SLEY_TEST_WIDTHS=1 $(BUILD)/tests/test_generated_$$name || exit; done
	@tests/differential/widths.sh $(abspath $(BUILD)) $(abspath $(DIFFERENTIAL))/widths $(or $(SEED),1) 40 gcc clang

bench: ## time Sley beside its peers, and write build/bench.json; BENCH_FLAGS=--help lists the options
	@$(call build,-DSLEY_BENCH=ON,sley-bench)
	@OMP_PROC_BIND=true $(BUILD)/bench/sley-bench --json $(BUILD)/bench.json $(BENCH_FLAGS)

everyday: ## time the everyday rows on the best device; DEVICE=cpu chooses another, and ROW=softmax runs one
	@$(call build,-DSLEY_BENCH=ON,sley-bench)
	@OMP_PROC_BIND=true $(BUILD)/bench/sley-bench --json $(BUILD)/everyday.json --device $(or $(DEVICE),best) \
	    --group everyday $(if $(ROW),--group variants --only "$(ROW)") $(BENCH_FLAGS)

record: ## put the rows of build/bench.json, or of RESULTS, into bench/recorded.json, the chart and the manual
	@python3 bench/report/report.py record $(or $(RESULTS),$(BUILD)/bench.json)

coverage: ## run the tests but the large ones, and show which lines of src/ they reach
	@.venv/bin/pip install -q gcovr
	@$(MAKE) test BUILD=$(BUILD)/coverage CTEST_FLAGS="-LE 'large' -E 'installed|fetched|cplusplus|aarch64|host_compiler'" \
	    CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DSLEY_COVERAGE=ON"
	@.venv/bin/gcovr --root . --filter src/ --gcov-ignore-parse-errors all $(BUILD)/coverage/src

abi: ## rewrite the record of the binary interface in tests/abi
	@$(call build,-DSLEY_TESTS=ON,abi)

reference: ## write the API reference to build/reference/html, with Doxygen
	@docs/reference/build.sh $(BUILD)/reference

lint: ## check the layers, the layout of the code and the API reference, and run clang-tidy, ruff and mypy
	@cmake/lint.sh $(BUILD)/lint

format: ## lay the code out
	@git ls-files -z '*.c' '*.cpp' '*.h' '*.cu' '*.cuh' '*.cl' | xargs -0 clang-format -i

install: all ## install under PREFIX
	@cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all ## make a Debian package and a tarball in build/packages
	@cpack --config $(BUILD)/CPackConfig.cmake

clean: ## remove the build folder
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile
