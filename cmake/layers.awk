# awk -f layers.awk layers.txt FILE...: reports each #include that the layers don't allow. Paths start at the project's root.

function add_part(line,    words, count, k, is_past_colon) {
    count = split(line, words)
    for (k = 2; k <= count; k++)
        if (words[k] == ":")
            is_past_colon = 1
        else if (is_past_colon)
            allowed[words[1]] = allowed[words[1]] " " words[k]
        else
            part_at[words[k]] = words[1]
}

function part_of(file,    path, longest) {
    for (path in part_at)
        if (index(file, path) == 1 && length(path) > length(longest))
            longest = path
    return longest == "" ? "" : part_at[longest]
}

function tidy(path) {
    path = "/" path
    while (sub(/\/\.\//, "/", path) || sub(/\/[^\/.][^\/]*\/\.\.\//, "/", path))
        continue
    return substr(path, 2)
}

# The project's file that the compiler could find by this name; "" for a system header.
function find(name, is_quoted,    folder) {
    folder = FILENAME
    sub(/[^\/]*$/, "", folder)
    if (is_quoted && tidy(folder name) in is_ours)
        return tidy(folder name)
    if (tidy("include/" name) in is_ours)
        return tidy("include/" name)
    return tidy("src/" name) in is_ours ? tidy("src/" name) : ""
}

function complain(text) {
    print FILENAME ":" FNR ": " text " (" ARGV[1] ")"
    has_failed = 1
}

BEGIN {
    for (k = 2; k < ARGC; k++)
        is_ours[ARGV[k]] = 1
}

FILENAME == ARGV[1] {
    if (!/^#/)
        add_part(entry = (/^ / ? entry : "") $0)
    next
}

FNR == 1 {
    part = part_of(FILENAME)
    if (part == "" && FILENAME !~ /^tests\//)
        complain("this file is in no layer")
}

part != "" && /^[ \t]*#[ \t]*include/ && match($0, /["<][^">]*[">]/) {
    header = find(substr($0, RSTART + 1, RLENGTH - 2), substr($0, RSTART, 1) == "\"")
    if (header == "" && substr($0, RSTART, 1) == "<")
        header = substr($0, RSTART, RLENGTH)
    other = part_of(header)
    if (header != "" && other != part && other != "portable" && !index(allowed[part] " ", " " other " "))
        complain("'" part "' may not include " header ", only from itself and from:" allowed[part])
}

END {
    exit has_failed
}
