# What the checking device reports when a program ends.
. "$(dirname "$0")/common.sh"

program=$BUILD/tests/leave_behind
export SLEY_DEVICE=check

# says WHAT LINES TEXT: the program, with that argument, prints that many lines, one of which matches the text.
says() {
    "$program" "$1" 2>log || true
    [ "$(wc -l <log)" = "$2" ] && grep -q "$3" log || fail "'$1' did not give $2 lines with '$3': $(cat log)"
}

expect "" sh -c '"$0" 2>&1' "$program"
says arrays 2 "at exit: .*leave_behind.c:24: 'speeds' of 10 elements (80 bytes) was never destroyed$"
says arrays 2 "leave_behind.c:25: an array of 3 elements .* the memory that it wraps is out of date"
says many 21 "80 more arrays were never destroyed"
says finding 1 "at exit: kernel overrun: .*leave_behind.c:5: index 3 goes to 4, outside axis 0 of argument cells"
expect_error "kernel overrun" "$program" finding
says failure 1 "stopping"
expect "" env SLEY_DEVICE=cpu sh -c '"$0" arrays 2>&1' "$program"
