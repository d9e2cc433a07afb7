# What a build can make the host compiler see otherwise than a device: files, flags and C++.
. "$(dirname "$0")/common.sh"
export SLEY_DEVICE=check
hide_opencl
has 'check.*NVRTC' || skip "the checking device has no GPU compiler"

# header TEXT EXPRESSION: writes k.h, which main.c includes.
header() {
    printf '#include <sley/sley.h>\nSLEY_SOURCE(k)\n%s\n%s\n' "$1" "$(kernel "$2")" >k.h
}
printf '#include "k.h"\n%s\n' "$(launcher main)" >main.c

# generates TEXT ARGUMENT...
generates() {
    text=$1
    shift
    "$sley" check --print cuda -I. "$@" >log 2>&1 || fail "$*: $(cat log)"
    grep -qF -- "$text" log || fail "$* gave no '$text': $(tail -n 40 log)"
}

echo '#define DRAG 1' >config.h
header "$(printf 'SLEY_IMPORT(DRAG)\n#include "config.h"\n#ifdef DRAG\n#endif')" 1
refused 'tests DRAG, which was imported before "config.h"' main.c
header "$(printf 'SLEY_IMPORT(DRAG)\n#include <math.h>\n#ifndef DRAG\n#define DRAG 4321\n#endif')" DRAG
generates 4321 main.c

echo '#define fabs(x) (x)' >config.h
header '#include "config.h"' 'fabs(-1)'
refused "the host's macro fabs changes" main.c
for call in sqrt log; do
    header '' "$call(2.F)"
    refused "<tgmath.h> can't be used" -include tgmath.h main.c
done
printf '#include <sley/sley.h>\n#include <tgmath.h>\nSLEY_CODE(%s)\n' "$(kernel 'sqrt(2.F)')" >generic.c
refused "<tgmath.h> can't be used" generic.c

header 'struct flags { char c; int low : 3; };' '(struct flags){0, -1}.low + sizeof L"a"'
refused 'under -fshort-wchar' -fshort-wchar main.c
refused '-fpack-struct' -fpack-struct main.c
if ! "${CC:-cc}" --version | grep -q clang; then
    refused 'under -funsigned-bitfields' -funsigned-bitfields main.c
    header '' '"\u00e9"[0]'
    refused '-fexec-charset' -fexec-charset=ISO-8859-1 main.c

    # The header moves on between compiling and linking.
    header '' 7
    quietly compile -flto -ffat-lto-objects -c main.c
    build_program fresh -flto main.o
    expect 7 ./fresh
    header '' 9
    build_program stale -flto main.o
    expect_error 'k.h changed between compiling and linking' ./stale
    expect 7 env SLEY_DEVICE=cpu ./stale
fi

if command -v c++ >/dev/null; then
    cat >k.h <<'END'
#include <sley/sley.h>
SLEY_SOURCE(k)
#include <assert.h>
#include <float.h>
#ifdef __cplusplus
#define HALF(x) static_cast<int>((x) / 2)
#define API extern "C"
#else
#define HALF(x) -1
#define API
#endif
#ifdef __cplusplus
template <class T> T identity(T x) { return x; }
extern "C" {
#endif
API inline int half(double x) { return HALF(x); }
#ifdef __cplusplus
}
#endif
END
    kernel 'half(9); assert(DBL_MAX > 1 && sley_at(r, i) == 4)' >>k.h
    (CC=c++ && build_program cplusplus -std=c++17 -xc++ main.c && expect 4 ./cplusplus)
    header 'static int f(int) { return 1; } static int f(double) { return 2; }' 'f(1.5)'
    (CC=c++ && build_program cplusplus -std=c++17 -xc++ main.c && expect_error 'f is defined twice' ./cplusplus)
fi

# SLEY_EMBED: only what a kernel reaches matters, and then the error has the chain of calls.
cp "$SOURCE"/tests/packages/linked/physics* "$SOURCE"/tests/packages/linked/isotopes.def .
embeds() {
    printf '#include "physics_device.c"\nSLEY_CODE(%s)\n%s\n' "$(kernel "$1")" "$(launcher main)" >embeds.c
}
embeds 'counted()'
refused "calls is a variable of the host's" embeds.c
grep -q 'physics.c:[0-9]*: note: in count_call, called here by counted' log || fail "no chain of calls: $(cat log)"
grep -q 'embeds.c:2: note: in counted, called here by the kernel' log || fail "no chain of calls: $(cat log)"
embeds 'traced()'
refused 'put SLEY_IMPORT(VERBOSITY) on the line before SLEY_EMBED' embeds.c
embeds 'area(2)'
generates 4321 -DROUNDING=4321 embeds.c
generates 'float area' -DSINGLE embeds.c

# ccache's preprocessed text does not show a change to a comment.
embeds 'masses[2]'
mkdir parts
mv physics.[ch] isotopes.def parts
if command -v ccache >/dev/null; then
    for edit in first second; do
        echo "/* the $edit edit */" >>parts/physics.c
        CCACHE_DIR="$scratch/ccache" ccache "${CC:-cc}" -I"$SOURCE/include" -Iparts -MD -c embeds.c
        grep -aq "the $edit edit" embeds.o || fail "ccache gave an object without the $edit edit"
    done
    grep -q parts/physics.c embeds.d || fail "make would not know of the embedded file"
fi

# As distcc does, preprocess here and compile elsewhere.
compile -Iparts -E embeds.c -o embeds.i
expect_error physics.c "${CC:-cc}" -c embeds.i
