# page.sh PAGE: tests a page of the manual. Its links must lead somewhere, its names must be Sley's, and each C block must
# be one of these:
#
#   - a whole program, which is built and run
#   - included by the page's context, PAGE.c.in in this folder, which is built and run; extract.awk names the files
#   - an excerpt from a file of examples/, which other tests build and run
#
# What the programs print must be PAGE.out, or nothing. A page may set FLAGS for the compiler, DEVICES, RANKS for MPI, and
# LACKS for what its context needs and the machine has not.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../scripts/common.sh"
page=$SOURCE/$1
name=$(basename "$page" .md)
context=$here/$name.c.in
export LC_ALL=C

check_links() {
    for link in $(grep -o '\]([^):]*)' "$page" | tr -d '()]'); do
        case $link in
        '#'*) target=$page ;;
        *) target=$(dirname "$page")/${link%#*} ;;
        esac
        [ -e "$target" ] || fail "$page links to $link, which does not exist"
        case $link in
        *'#'*) (cd linked && awk -f "$here/extract.awk" "$target" && grep -qx -- "${link#*#}" headings) ||
            fail "$page links to $link, but there is no such heading" ;;
        esac
    done
}

# A name that ends in an underscore is a prefix, as in sley_atomic_.
check_names() {
    pattern='\b(sley|SLEY|sly|SLY)_[A-Za-z0-9_]+'
    sed 's/\]([^)]*)//g' "$page" | grep -oE "$pattern" | grep -v -e '_$' -e VERSION_ARCH | sort -u >used
    (cd "$SOURCE" && grep -rohwFf "$scratch/used" CMakeLists.txt cmake include src tool tests/*.c) | sort -u >known
    unknown=$(comm -23 used known)
    [ -z "$unknown" ] || fail "$page has names that Sley does not:" $unknown
}

flat() {
    sed -e '/^#line /d' -e '/^SLEY_SOURCE(snippet)/d' -e 's/^ *//' "$@" | tr '\n' '\r'
}

is_excerpt() {
    [ -f examples ] || (cd "$SOURCE" && flat $(find examples -name '*.[ch]')) >examples
    grep -qF -- "$(flat "$1")" examples
}

run() {
    "$CC" -std=c11 -Wall -Wextra -Wpedantic -Werror -D_GNU_SOURCE -I"$SOURCE/include" -I"$here" -iquote "$PWD/blocks" \
        -x c "$1" -x none ${FLAGS:-} -L"$BUILD/src" -Wl,-rpath,"$BUILD/src" -lsley -lm -o program
    for device in ${DEVICES:-cpu check cuda}; do
        has "$device" || { echo "left out: running on $device, which has no device" && continue; }
        SLEY_DEVICE=$device ${RANKS:+sh "$SOURCE/tests/mpi/launch.sh" $RANKS} ./program >output || fail "$1 fails on $device"
        if [ -f "$here/$name.out" ]; then diff "$here/$name.out" output; else diff /dev/null output; fi
    done
}

mkdir blocks linked
(cd blocks && awk -f "$here/extract.awk" "$page" && rm headings)
check_links
check_names
for block in $(ls blocks); do
    if grep -q '^int main' "blocks/$block"; then
        run "$PWD/blocks/$block"
    elif ! grep -qsxF "#include \"$block\"" "$context" && ! is_excerpt "blocks/$block"; then
        fail "nothing builds this block: include \"$block\" in $context. $(cat "blocks/$block")"
    fi
done
if [ -f "$context" ]; then
    [ -z "${LACKS:-}" ] || skip "the blocks of $1 need $LACKS"
    run "$context"
fi
