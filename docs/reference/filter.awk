# Turns a public header into what Doxygen wants, so that the headers need none of its markup. A comment with no code after
# it describes the file, or else the macro under detail/ that it starts with. One above several declarations describes
# them all.
BEGIN { RS = ""; FS = "\n" }

function escaped(line,    parts, count, k, text) {
    if (line ~ /^ \*     /)
        return line
    count = split(line, parts, "`")
    for (k = 1; k <= count; k++) {
        if (k % 2)
            gsub(/[<>#%@]/, "\\\\&", parts[k])
        text = text (k > 1 ? "`" : "") parts[k]
    }
    return text
}

{
    gsub(/\/\* clang-format off \*\/\n|\n\/\* clang-format on \*\//, "")
    if (NR == 1)
        sub(/^\/\*/, "/**")
    last = 0
    if ($1 ~ /^\/\*\*/)
        while ($(++last) !~ /\*\/$/)
            ;
    if (last == NF && match($1, /^\/\*\* (SLEY_[A-Z]*|sley_[a-z]*)\(/))
        $(NF + 1) = "#define " substr($1, 5, RLENGTH - 4) "...)"
    is_of_file = last && (NR == 1 || last == NF)
    is_group = last && !is_of_file && $(last + 1) !~ /^(typedef|enum)/
    if (is_group)
        print "///@{"
    for (k = 1; k <= NF; k++) {
        line = k <= last ? escaped($k) : $k
        if (k == 1 && is_of_file)
            sub(/^\/\*\*/, "/** @file\n *" (NR == 1 ? " @brief" : ""), line)
        print line
    }
    print is_group ? "///@}\n" : ""
}
