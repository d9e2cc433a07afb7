# Reads `readelf --debug-dump=info`, and prints a line for each of Sley's types, members and constants, and for each
# function or variable X that has a pointer named abi_X. Typedefs keep their names, so no line depends on the processor.

/^ *<[0-9]+><[0-9a-f]+>:/ {
    split($1, numbers, /[<>]+/)
    depth = numbers[2]
    entry = "<0x" numbers[3] ">"
    if (!match($0, /DW_TAG_[a-z_]+/))
        next
    tag[entry] = substr($0, RSTART + 7, RLENGTH - 7)
    latest[depth] = entry
    parent = latest[depth - 1]
    child[parent, ++children[parent]] = entry
    next
}

match($0, /DW_AT_[a-z_]+/) {
    attribute = substr($0, RSTART + 6, RLENGTH - 6)
    sub(/^.*: /, "")
    value[entry, attribute] = $0
}

function name(entry) {
    return value[entry, "name"]
}

function inner(entry) {
    return value[entry, "type"]
}

function parameters(entry,    k, list, each) {
    for (k = 1; k <= children[entry]; k++) {
        each = child[entry, k]
        list = list (k > 1 ? ", " : "") (tag[each] == "formal_parameter" ? declare(inner(each), "") : "...")
    }
    return "(" (list == "" ? "void" : list) ")"
}

function sizes(entry,    k, list) {
    for (k = 1; k <= children[entry]; k++)
        list = list "[" (value[child[entry, k], "upper_bound"] + 1) "]"
    return list
}

# The C that declares `what` to have this type.
function declare(type, what,    kind, word) {
    kind = tag[type]
    word = kind
    sub(/_type$/, "", word)
    if (kind == "pointer_type")
        return declare(inner(type), tag[inner(type)] ~ /^(array|subroutine)/ ? "(*" what ")" : "*" what)
    if (kind == "array_type")
        return declare(inner(type), what sizes(type))
    if (kind == "subroutine_type")
        return declare(inner(type), what parameters(type))
    if (kind ~ /^(const|volatile|restrict|atomic)_type/)
        return tag[inner(type)] == "pointer_type" ? declare(inner(type), word " " what) : word " " declare(inner(type), what)
    return (kind in keyword ? keyword[kind] " " : "") (type == "" ? "void" : name(type)) (what == "" ? "" : " " what)
}

# A struct that starts with its own size may grow.
function print_struct(entry,    title, first, k, each) {
    title = declare(entry, "") ":"
    first = child[entry, 1]
    if (declare(inner(first), name(first)) != "size_t size")
        print title, value[entry, "byte_size"], "bytes" (value[entry, "alignment"] ? ", aligned to " value[entry, "alignment"] : "")
    for (k = 1; k <= children[entry]; k++) {
        each = child[entry, k]
        printf "%s at %3d, %s\n", title, value[each, "data_member_location"], declare(inner(each), name(each))
    }
}

function print_enum(entry,    k, each) {
    for (k = 1; k <= children[entry]; k++) {
        each = child[entry, k]
        if (name(each) ~ /^SLEY_/)
            print "constant", name(each), "=", value[each, "const_value"]
    }
}

END {
    keyword["structure_type"] = "struct"
    keyword["union_type"] = "union"
    keyword["enumeration_type"] = "enum"
    unit = latest[0]
    for (k = 1; k <= children[unit]; k++) {
        entry = child[unit, k]
        if (tag[entry] == "enumeration_type")
            print_enum(entry)
        else if (tag[entry] == "variable" && name(entry) ~ /^abi_/)
            print "symbol", substr(name(entry), 5) ":", declare(inner(inner(entry)), "")
        else if (tag[entry] == "typedef" && name(entry) ~ /^sley_/)
            print "typedef", name(entry) ":", declare(inner(entry), "")
        else if (tag[entry] ~ /^(structure|union)/ && name(entry) ~ /^sley_/ && children[entry])
            print_struct(entry)
    }
}
