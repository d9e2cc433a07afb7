# abi.sh check|record LIBRARY: compares the binary interface of libsley or libsley-mpi with the baseline beside this
# script, or rewrites that.
. "$(dirname "$0")/../scripts/common.sh"
export LC_ALL=C
action=$1 library=$2
here=$SOURCE/tests/abi
name=$(basename "$library" | cut -d. -f1)
baseline=$here/$name.txt

# Only gcc lists prototypes. The library itself may be any compiler's.
gcc -E -dM -x c /dev/null >predefined 2>&1 && ! grep -q __clang__ predefined || skip "the ABI is read with gcc"

# Types that never reach the library: a program's copy of the inline code is all that uses them.
inline_only='^[a-z]* sley_(view|place|tile_facts)_:'

# compile FLAG...: probe.c.
compile() {
    gcc -std=c11 -I"$SOURCE/include" "$@" probe.c
}

# symbols HEADER...: the names that these declare for a library to define.
symbols() {
    printf '#include <sley/%s>\n' "$@" >probe.c
    compile -E -P -o preprocessed
    tr '\n;' ' \n' <preprocessed | sed -n 's/.*visibility("default")))//p' |
        sed 's/, /,/g; s/__attribute__(([^ ]*))//g; s/(.*//; s/ *$//; s/.*[ *]//' | grep '^sley_' | sort -u
}

# describe HEADER...: a line for each thing that a program built with them relies on.
describe() {
    symbols "$@" >names
    compile -E -dD | awk -f "$here/macros.awk" >facts
    compile -fsyntax-only -aux-info prototypes
    sed -n 's/^[^(]* static [^(]*[ *]\(sley_[a-z0-9_]*[a-z0-9]\) (.*/\1/p' prototypes >>names
    sed 's/.*/__typeof__(&) *abi_&;/' names >>probe.c
    compile -c -g -fno-eliminate-unused-debug-types
    readelf --debug-dump=info probe.o | awk -f "$here/types.awk" | grep -Ev "$inline_only" >>facts
    sort -u facts
}

describe sley.h >core
if [ "$name" = libsley ]; then
    mv core now
    symbols sley.h detail/companion.h >declared # those hooks are for libsley-mpi alone
else
    describe sley.h mpi.h | comm -23 - core >now
    symbols sley.h >core
    symbols sley.h mpi.h | comm -23 - core >declared
fi

# Coverage and the sanitizers export names of their own, and vector forms are named after their scalar functions.
nm -D --defined-only "$library" | awk '$3 !~ /^_|^mangle_path$/ { print $3 }' | sort >exported
[ -z "$(comm -23 exported declared)" ] || fail "$name exports what no header declares:" $(comm -23 exported declared)
[ -z "$(comm -13 exported declared)" ] || fail "$name lacks what its headers declare:" $(comm -13 exported declared)

# The baseline starts with the soname, so a review sees whether that changed when a line did.
soname=$(readelf -d "$library" | sed -n 's/.*soname: \[\(.*\)\]/\1/p')
{
    echo "# The binary interface of $soname, written by \`make abi\`. Once released, it may only gain lines."
    cat now
} >described
if [ "$action" = record ]; then
    cp described "$baseline"
elif ! diff -U0 "$baseline" described; then
    fail "the interface differs from its baseline: run \`make abi\`. If a line marked - was in a release with this" \
        "soname, raise SLEY_SOVERSION first."
fi
echo "$name has the $(wc -l <now) facts of its baseline"
