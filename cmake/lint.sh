#!/bin/sh
# lint.sh FOLDER: checks the layers and the API reference, runs clang-format, clang-tidy and ruff over all the code, and
# mypy over the Python that is no test, keeping its files in FOLDER.
set -eu
work=$1

sources() {
    git ls-files -z '*.c' '*.cpp' '*.h' '*.cu' '*.cuh' '*.cl'
}

# tidy NODES PATTERN...: the analyser's default budget for a function, 225,000 nodes, takes minutes.
tidy() {
    nodes=$1
    shift
    git ls-files -z "$@" | xargs -0 -n 4 -P "$(nproc)" clang-tidy -p "$work" --quiet --extra-arg=-fno-caret-diagnostics \
        --extra-arg=-Xclang --extra-arg=-analyzer-config --extra-arg=-Xclang --extra-arg=max-nodes="$nodes"
}

tidy_c() {
    cmake -S . -B "$work" -DCMAKE_C_COMPILER=clang -DCMAKE_CUDA_COMPILER=NOTFOUND -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DSLEY_TESTS=ON -DSLEY_BENCH=ON >/dev/null
    cmake --build "$work" --target generated_programs >/dev/null
    tidy 8000 'src/*.c' 'tool/*.c' ':!*/windows/*'
    tidy 5000 '*.c' ':!src' ':!tool' ':!*/windows/*' # each kernel there expands to a dozen functions
}

lint_the_rest() {
    sources | xargs -0 clang-format --dry-run --Werror
    docs/reference/build.sh "$work/reference"
    git ls-files -z '*.cpp' | xargs -0 -I {} clang-tidy --quiet {} -- -std=c++17 -Iinclude -fno-caret-diagnostics
    # Windows passes its handles as integers.
    git ls-files -z '*/windows/*.c' | xargs -0 -I {} clang-tidy --quiet --checks=-performance-no-int-to-ptr {} -- \
        --target=x86_64-w64-mingw32 --sysroot=/usr -std=c11 -D_GNU_SOURCE -DCROSS_COMPILER='""' -Iinclude -Isrc -Itests \
        -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=5000

    [ -x "$work/python/bin/mypy" ] || { python3 -m venv "$work/python" && "$work/python/bin/pip" install -q ruff mypy; }
    git ls-files -z '*.py' | xargs -0 "$work/python/bin/ruff" check --no-cache --line-length 120
    git ls-files -z '*.py' | xargs -0 "$work/python/bin/ruff" format --no-cache --line-length 120 --check
    git ls-files -z '*.py' ':!tests' | xargs -0 "$work/python/bin/mypy" --strict --cache-dir "$work/mypy"
}

sources | xargs -0 awk -f cmake/layers.awk cmake/layers.txt

# The rest would leave all cores but one idle, so the two run together. Both finish, and either can fail the script.
tidy_c &
first=$!
lint_the_rest &
second=$!
status=0
wait $first || status=1
wait $second || status=1
exit $status
