# A small program, through the CPU's generated code.
. "$(dirname "$0")/../scripts/common.sh"

"$BUILD/tool/sley" info | grep -q 'bit generated code' || skip "this machine runs no generated code"
compilers=$CC
command -v clang >/dev/null && compilers="$CC clang"
# shellcheck disable=SC2086
"$SOURCE/tests/differential/widths.sh" "$BUILD" "$PWD/programs" 8 1 $compilers
