# awk -f bench/report/chart.awk RESULTS.json... >chart.svg: a dot for each row of the benchmark, at its ratio to its best
# peer. It reads JSON as the benchmark writes it, a row to a line.
BEGIN {
    WIDTH = 1110; LEFT = 400; RIGHT = 825; TOP = 58; STEP = 25
    LEAST = 0.2; MOST = 8
    AHEAD = "#1f6fb5"; BEHIND = "#d95f02"; GREY = "#57606a"
}

function stop(message) {
    print "chart.awk: " message >"/dev/stderr"
    has_failed = 1
    exit 1
}

function member(key,    value) {
    if (!match($0, "\"" key "\": (\"([^\"\\\\]|\\\\.)*\"|[0-9.]+)"))
        stop(FILENAME ":" FNR ": the row has no " key)
    value = substr($0, RSTART + length(key) + 4, RLENGTH - length(key) - 4)
    gsub(/^"|"$/, "", value)
    gsub(/&/, "\\&amp;", value)
    gsub(/</, "\\&lt;", value)
    return value
}

function cpu_peers_of(group) {
    if (group ~ /everyday|variants|shapes/)
        return "OpenMP, ISPC, PyTorch"
    if (group ~ /copies|keyed|sorting/)
        return "NumPy"
    if (group ~ /algebra/)
        return "OpenBLAS, oneMKL, OpenMP"
    if (group ~ /algorithms/)
        return "OpenMP, NumPy"
    return group ~ /Euler/ ? "plain C and MPI" : "OpenMP"
}

function gpu_family_of(group, row, peer) {
    if (row ~ /\/replay$/ && group ~ /variants/)
        return "GPU, fused sequences: CUDA"
    if (group ~ /everyday|variants|shapes/)
        return "GPU" substr(group, 5) ": CUDA, PyTorch, CuPy"
    if (group ~ /keyed|sorting/)
        return "GPU merges, sets, sorts in parts: CUB"
    if (group ~ /algebra/)
        return "GPU products, transforms: CUDA's libraries"
    if (group ~ /Euler/)
        return "GPU, Euler: CUDA"
    if (group ~ /particles/)
        return "GPU molecular dynamics: CUDA"
    if (group ~ /algorithms/)
        return match(row, /, 2\^[0-9]+$/) ? "GPU algorithms, " substr(row, RSTART + 2) ": CUB" : "GPU, other sums: CUB"
    if (peer ~ /PyTorch|CuPy/)
        return "GPU strided copies: PyTorch, CuPy"
    if (row ~ /^transfer|pipeline|launch|grow/)
        return "GPU transfers, launches, growth: CUDA"
    return "GPU kernels: CUDA, Thrust, CUB"
}

function family_of(group, row, peer) {
    sub(/ \(.*\)/, "", group)
    sub(/arrays of [0-9]+ KiB/, "in cache", group)
    sub(/arrays of /, "", group)
    if (group ~ /^cpu/)
        return "CPU" substr(group, 4) ": " cpu_peers_of(group)
    if (group ~ /^cuda/)
        return gpu_family_of(group, row, peer)
    return group == "build" ? "Building a program: Thrust" : group
}

# Not so if the peer is a limit, or Sley itself, or a weaker one for work that another row has beside the best.
function has_best_peer(row, peer) {
    if (peer ~ /^the (limit|new size)$/ || peer ~ /^Sley|^the .* alone$|^a plain copy$|^a tenth as many$/)
        return 0
    if (row ~ /^top_k|^replay of/) # the peer does more work
        return 0
    return peer != "qsort" && peer != "thrust::reduce" && !(row == "a += k uint8" && peer ~ /^CUDA/)
}

/"row":/ {
    row = member("row"); peer = member("peer_name"); group = member("group"); ratio = member("ratio") + 0
    if (!has_best_peer(row, peer))
        next
    family = family_of(group, row, peer)
    if (!(family in count))
        families[++family_count] = family
    for (k = ++count[family]; k > 1 && ratios[family, k - 1] > ratio; k--) {
        ratios[family, k] = ratios[family, k - 1]
        names[family, k] = names[family, k - 1]
    }
    ratios[family, k] = ratio
    names[family, k] = row
}

function x_of(ratio) {
    if (ratio < LEAST)
        ratio = LEAST
    if (ratio > MOST)
        ratio = MOST
    return LEFT + (RIGHT - LEFT) * log(ratio / LEAST) / log(MOST / LEAST)
}

function write(x, y, text, anchor, colour) {
    printf "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y, anchor, colour, text
}

function figure(ratio) {
    return sprintf(ratio < 10 ? "%.2f" : "%.0f", ratio)
}

# A ratio that rounds to 1.00 is not behind.
function colour_of(ratio) {
    return ratio < 0.995 ? BEHIND : AHEAD
}

function draw_axis(bottom,    ticks, tick_count, k, x) {
    tick_count = split("0.25 0.5 1 2 4 8", ticks)
    for (k = 1; k <= tick_count; k++) {
        x = x_of(ticks[k])
        printf "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", x, TOP - 12, bottom, ticks[k] == 1 ? GREY : "#e1e4e8"
        write(x, TOP - 18, ticks[k] (k == tick_count ? "+" : ""), "middle", GREY)
    }
    write((LEFT + RIGHT) / 2, 20, "Sley's speed over its best peer's; each dot is a row of the benchmark, and means are geometric", "middle", "black")
    write(LEFT - 12, TOP - 18, "Rows: peers", "end", GREY)
    write(RIGHT + 58, TOP - 18, "Mean", "end", GREY)
    write(RIGHT + 72, TOP - 18, "Lowest", "start", GREY)
}

function draw_family(family, y,    last, k, ratio, sum_of_logs) {
    last = count[family]
    write(LEFT - 12, y + 4, family, "end", "black")
    for (k = 1; k <= last; k++) {
        ratio = ratios[family, k]
        sum_of_logs += log(ratio)
        printf "<circle cx=\"%.1f\" cy=\"%d\" r=\"3.5\" fill=\"%s\" opacity=\".6\"><title>%s: %s</title></circle>\n",
               x_of(ratio), y + 3 * ((2 * k) % 5 - 2) * (last > 5), colour_of(ratio), names[family, k], figure(ratio)
    }
    write(RIGHT + 58, y + 4, figure(exp(sum_of_logs / last)), "end", "black")
    write(RIGHT + 72, y + 4, figure(ratios[family, 1]) ": " names[family, 1], "start", colour_of(ratios[family, 1]))
}

END {
    if (has_failed)
        exit 1
    if (!family_count)
        stop("there are no rows to draw")
    height = TOP + STEP * family_count
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" " \
           "font-size=\"13\">\n<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n", WIDTH, height, WIDTH, height
    draw_axis(height - 8)
    for (f = 1; f <= family_count; f++)
        draw_family(families[f], TOP + STEP * (f - 1))
    print "</svg>"
}
