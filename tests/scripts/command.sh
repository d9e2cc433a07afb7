# The sley command.
. "$(dirname "$0")/common.sh"

sley=$BUILD/tool/sley
export SLEY_CACHE_DIR="$scratch/the \"cache\""

# gives STATUS TEXT ARGUMENT...: the command ends with that status, and a line of its output matches.
gives() {
    wanted=$1 text=$2 status=0
    shift 2
    "$sley" "$@" >log 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -q -- "$text" log || fail "sley $* gave $status, not $wanted and '$text': $(cat log)"
}

# holds EXPRESSION ARGUMENT...: the command prints JSON, and the Python expression is true of it, as `it`.
holds() {
    expression=$1
    shift
    "$sley" "$@" --json >log 2>errors || true
    python3 -c "import json, sys; it = json.load(open('log')); sys.exit(not ($expression))" ||
        fail "$expression is not true of: $(cat log errors)"
}

gives 0 '^sley [0-9]*\.[0-9]*\.[0-9]*$' --version
gives 0 'usage: sley COMMAND' --help
gives 0 'usage: sley check' check --help
gives 0 'usage: sley cache' help cache
gives 2 'usage: sley COMMAND'
gives 2 "'inf' is no command" inf
gives 2 "'--xml' is no option" info --xml
gives 2 'needs a file' check
gives 2 "takes cuda or opencl, not 'metal'" check --for metal a.h
gives 2 '-I needs a value' check a.h -I
gives 2 "not 'purge'" cache purge
expect_error 'run it with SLEY_DEVICE=check' "$sley" check "$sley"
expect_error 'could not be written' sh -c '"$0" info >/dev/full' "$sley"

gives 0 '^cpu .* loops' info
(export SLEY_OPENBLAS=/none && gives 0 "products: Sley's plain kernel. SLEY_OPENBLAS is '/none', .*libopenblas0-pthread" info)
holds 'it["default"] in [d["name"] for d in it["devices"] if d["usable"]]' info
(
    hide_opencl
    gives 0 'remedy: install' info
    holds '[m for m in it["missing"] if m["name"] == "opencl" and m["reason"] and m["remedy"]]' info
    export SLEY_DEVICE=opencl
    gives 1 "SLEY_DEVICE: device 'opencl' is not available" info
)

mkdir 'my include'
printf '#define GAIN 2\nextern int elsewhere;\nstatic inline int host_only(void) { return elsewhere; }\n' >'my include/config.h'
cat >kernels.h <<'EOF'
SLEY_SOURCE(kernels)
#include "config.h"
SLEY_IMPORT(GAIN, MISTAKE)
SLEY_KERNEL(good, (i), inout(float, 1, cells)) { sley_at(cells, i) *= GAIN; }
SLEY_KERNEL(other, (i), inout(int, 1, cells))
{
#if MISTAKE == 1
    sley_at(cells, i) = elsewhere;
#elif MISTAKE == 2
    static int count;
    sley_at(cells, i) = count++;
#elif MISTAKE == 3
    sley_at(cells, i, i) = 1;
#endif
}
EOF
set -- check -I 'my include' kernels.h
gives 1 "can't open 'absent.h'" check --print cuda absent.h
gives 0 '^#define SLEY_ENTRY good$' "$@" --print cuda --kernel good
gives 0 '__kernel void' "$@" --print=opencl
gives 1 'no kernel named bad' "$@" --print cuda --kernel bad
gives 1 'kernels.h:13:' "$@" --print cuda -DMISTAKE=3
(export CC=/nowhere && gives 1 'there is no C compiler' "$@" --print cuda)

cat >rows.c <<'EOF'
#include <sley/sley.h>
SLEY_CODE(
    SLEY_KERNEL(serial, (r), out(float, 1, y), in(float, 2, x))
    {
        float total = 0;
        for (sley_index k = 0; k < sley_size(x, 1); k++)
            total += sley_at(x, r, k);
        sley_at(y, r) = total;
    }
    SLEY_KERNEL(rows, (r), out(float, 1, y), in(float, 2, x))
    {
        float total = 0, last = 0;
        sley_for(k, 0, sley_size(x, 1), sum(total))
            total += sley_at(x, r, k);
        sley_for(k, 0, 9)
            last = sley_at(x, r, k);
        sley_at(y, r) = total + last;
    }
    SLEY_KERNEL(columns, (x, y), out(float, 2, to), in(float, 2, from))
    {
        sley_at(to, y, x) = sley_at(from, y, x > 0 ? x - 1 : 0);
    }
)
EOF
gives 0 '^    line 7 reads x with a stride of 4096 across threads; make the loop at line 6 a sley_for$' explain rows.c
gives 0 '^    each index has 256 threads$' explain rows.c --kernel rows
gives 0 'sley_for at line 15 runs in order, as line 16 assigns to last' explain rows.c --kernel rows
gives 0 'index 0 goes across threads' explain rows.c --kernel columns
gives 0 'the interior runs without its border tests' explain rows.c --kernel columns
gives 1 'no kernel named bad' explain rows.c --kernel bad
SLEY_EXPLAIN=1 SLEY_DEVICE=cpu "$BUILD/tests/test_schedules" >log 2>&1
grep -q '^sley: periodic on cpu, over 777 x 512 indices$' log || fail "SLEY_EXPLAIN printed: $(cat log)"

has 'check.*NVRTC' && has opencl || skip "the rest needs NVRTC and an OpenCL device"
gives 0 '^kernels.h: 2 kernels, accepted by NVRTC .* and OpenCL' "$@"
gives 0 'saxpy.c: 1 kernel,' check "$SOURCE/examples/saxpy.c"
(export SLEY_CUDA_ARCH=99 && gives 1 "SLEY_CUDA_ARCH is '99', and NVRTC .* knows only .*80, 86" "$@")
for language in cuda opencl; do
    gives 1 '^kernels.h:8:25: error: .*elsewhere' "$@" -D MISTAKE=1 --for $language
done
gives 1 '^kernels.h:1[01]:[0-9]*: error: .*count' "$@" -DMISTAKE=2
holds '[(r["kernel"], "count" in r["messages"]) for r in it if not r["ok"]][0] == ("other", True)' "$@" -DMISTAKE=2
(hide_opencl && gives 0 'warning: nothing is checked for opencl' "$@" && gives 1 'no device compiler' "$@" --for opencl)

expect "$SLEY_CACHE_DIR" "$sley" cache path
echo precious >"$SLEY_CACHE_DIR/notes.bin"
holds "it['entries'] == $(ls "$SLEY_CACHE_DIR" | wc -l) - 1 and it['bytes'] > 0 and it['problem'] is None" cache
gives 0 'deleted [1-9]' cache clear
expect notes.bin ls "$SLEY_CACHE_DIR"
chmod g+w "$SLEY_CACHE_DIR"
gives 0 'not used: other users can write' cache
