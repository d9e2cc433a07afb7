# The .npy files that each release saved still load.
. "$(dirname "$0")/common.sh"

for release in "$SOURCE"/tests/stored/*/; do
    (cd "$release" && "$BUILD/tests/stored_files" load) || fail "the files of $release"
done
