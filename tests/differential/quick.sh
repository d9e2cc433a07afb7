# A few programs from each host compiler that is installed.
. "$(dirname "$0")/../scripts/common.sh"

compilers=$CC
command -v clang >/dev/null && compilers="$CC clang"
# shellcheck disable=SC2086
"$SOURCE/tests/differential/build.sh" "$BUILD" programs 1 2 4 $compilers
JOBS=1 programs/run.sh
