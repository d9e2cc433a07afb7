# abi.sh check|record LIBRARY: holds libsley or libsley-mpi, and its headers, to the baseline beside this
# script, or adds to that.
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
        sed 's/__attribute__(([^ ]*))//g; s/(.*//; s/ *$//; s/.*[ *]//' | grep '^sley_' | sort -u
}

# describe HEADER...: a line for each thing that they promise.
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
    symbols sley.h detail/companion.h >declared # those hooks are exported, but not frozen
else
    describe sley.h mpi.h | comm -23 - core >now
    symbols sley.h >core
    symbols sley.h mpi.h | comm -23 - core >declared
fi

# Coverage and the sanitizers export names of their own.
nm -D --defined-only "$library" | awk '$3 !~ /^_|^mangle_path$/ { print $3 }' | sort >exported
[ -z "$(comm -23 exported declared)" ] || fail "$name exports what no header declares:" $(comm -23 exported declared)
[ -z "$(comm -13 exported declared)" ] || fail "$name lacks what its headers declare:" $(comm -13 exported declared)

# Recording never drops a line, so a break can't be recorded by mistake.
[ "$action" = check ] || touch "$baseline"
sed '/^#/d' "$baseline" | sort >before
comm -23 before now | sed 's/^/- /' >lost
comm -13 before now | sed 's/^/+ /' >new
cat lost new
[ ! -s lost ] || fail "programs built against an earlier release rely on each line marked -. Restore it, and add beside it."
if [ "$action" = record ]; then
    { echo "# What $name promises in every later release. \`make abi\` adds to it, and no line may change or go."; cat now; } >"$baseline"
elif [ -s new ]; then
    fail "the lines marked + are new. If they are to be kept for good, record them with \`make abi\`."
fi
echo "$name has the $(wc -l <now) facts of its baseline"
