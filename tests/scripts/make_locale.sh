# Makes ./comma, a locale with a decimal comma. If it can't, it says why and exits as a skipped test does.
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >comma.txt
printf '<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n' >ascii.txt
localedef -c -f ./ascii.txt -i ./comma.txt ./comma >/dev/null 2>&1 || true # it lacks the other categories
[ -e comma/LC_NUMERIC ] || { echo "skipped: localedef is missing, or made no locale with a decimal comma" && exit 77; }
