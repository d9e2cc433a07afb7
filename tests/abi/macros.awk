# Reads `cc -E -dD`, and prints a line for each macro that programs may use, with its number of arguments or its value.

/^# [0-9]/ {
    file = $3
}

$1 == "#define" && $2 !~ /_H$|^SLEY_VERSION_/ {
    name = arguments = $2
    sub(/\(.*/, "", name)
    sub(/^[^(]*/, "", arguments)
    gsub(/[A-Za-z_][A-Za-z_0-9]*/, "_", arguments)
    if (file ~ /sley\/detail\/launch\.h/) # the layout of a launch's frame, which the library reads
        print "macro" substr($0, 8)
    else if (name ~ /^(sley_[a-z0-9_]*[a-z0-9]|SLEY_[A-Z0-9_]*[A-Z])$/)
        print "macro", name arguments (NF == 3 && $3 ~ /^[0-9]+$/ ? " " $3 : "")
    else if (sub(/^SLEY_(KIND|MEMBER)_/, "", name) && name ~ /^[a-z]/) # as in SLEY_KERNEL(k, (i), value(int, n))
        print "word", name
}
