# Writes each C block of a page to the current folder, under the name of its heading, with -2, -3 ... after the first.
#
#   NAME.h     its declarations, as device code, or a whole program
#   NAME.inc   its statements, which start at the first paragraph that is no declaration
#
# Compilers' messages point at the page, except in a block that has SLEY_SOURCE, which needs the true __FILE__.

function put(line) {
    if (file != name part) {
        file = name part
        if (part == ".h" && !is_marked)
            print "SLEY_SOURCE(snippet)" > file
        if (!embeds_itself)
            printf "#line %d \"%s\"\n", number, FILENAME > file
    }
    print line > file
}

function write_block(    k) {
    name = heading (++blocks[heading] > 1 ? "-" blocks[heading] : "")
    part = ".h"
    for (k = 1; k <= count; k++) {
        number = FNR - count + k - 1
        if ((k == 1 || lines[k - 1] == "") && lines[k] !~ /^( |#|SLEY_|static |typedef |enum |int main)/)
            part = ".inc"
        put(lines[k])
    }
}

/^ *```/ {
    if (is_c)
        write_block()
    is_c = !is_inside && tolower($0) ~ /^ *```c *$/
    is_inside = !is_inside
    count = is_marked = embeds_itself = 0
    next
}

is_c {
    lines[++count] = $0
    embeds_itself = embeds_itself || /^SLEY_SOURCE/
    is_marked = is_marked || /^(SLEY_SOURCE|SLEY_CODE|#include)/
}

!is_inside && /^#+ / {
    heading = tolower($0)
    gsub(/^#+ |[^a-z0-9 -]/, "", heading)
    gsub(/ /, "-", heading)
    print heading > "headings"
}
