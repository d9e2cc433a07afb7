# A decimal comma changes nothing that a compiler or a trace's reader sees.
. "$(dirname "$0")/common.sh"

printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >comma.txt
printf '<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n' >ascii.txt
localedef -c -f ./ascii.txt -i ./comma.txt ./comma >/dev/null 2>&1 || true # it lacks the other categories
[ -e comma/LC_NUMERIC ] || skip "localedef is missing, or made no locale with a decimal comma"

expect 4,75 env LOCPATH="$scratch" LC_ALL=comma SLEY_CACHE_DIR=cache SLEY_TRACE=run.json "$BUILD/tests/in_locale"
grep -Eq '"name":"scale".*"dur":[0-9]+[.][0-9]{3},' run.json || fail "the trace has no time for the kernel: $(cat run.json)"
