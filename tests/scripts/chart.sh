# The README's chart is the one that the recorded rows give, and a row that loses is in it.
. "$(dirname "$0")/common.sh"

draw() {
    awk -f "$SOURCE/bench/report/chart.awk" "$@"
}

draw "$SOURCE/bench/h100.json" >ratios.svg
cmp ratios.svg "$SOURCE/docs/images/ratios.svg" || fail "docs/images/ratios.svg is not drawn from bench/h100.json"

row() {
    printf '{"group": "build", "row": "%s", "peer_name": "%s", "ratio": %s},\n' "$@"
}

{ row quick Thrust 90 && row 'a < b' Thrust 0.01 && row level Thrust 1 && row memory 'the limit' 0.001; } >rows.json
draw rows.json >rows.svg
expect 3 grep -c '<circle' rows.svg
grep -qF '>0.01: a &lt; b<' rows.svg || fail "the lowest row is not named: $(cat rows.svg)"

row broken Thrust null >broken.json
expect_error "broken.json:1: the row has no ratio" draw broken.json
echo '[]' >empty.json
expect_error "there are no rows to draw" draw empty.json
