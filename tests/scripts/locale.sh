# A decimal comma changes nothing that a compiler or a trace's reader sees.
. "$(dirname "$0")/common.sh"

sh "$SOURCE/tests/scripts/make_locale.sh"
expect 4,75 env LOCPATH="$scratch" LC_ALL=comma SLEY_CACHE_DIR=cache SLEY_TRACE=run.json "$BUILD/tests/in_locale"
grep -Eq '"name":"scale".*"dur":[0-9]+[.][0-9]{3},' run.json || fail "the trace has no time for the kernel: $(cat run.json)"
