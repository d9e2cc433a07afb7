# The README's chart and the tables are those that the recorded rows give, and a row that loses is in the chart.
. "$(dirname "$0")/common.sh"

draw() {
    awk -f "$SOURCE/bench/report/chart.awk" "$@"
}

report() {
    python3 -B "$SOURCE/bench/report/report.py" "$@"
}

report check

row() {
    printf '{"group": "build", "row": "%s", "peer_name": "%s", "unit": "s", "sley": 1, "peer": 1, "ratio": %s, ' "$@"
    echo '"noise": 0.02, "target": 0},'
}

{ row quick Thrust 90 && row 'a < b' Thrust 0.01 && row level Thrust 1 && row memory 'the limit' 0.001; } >rows.json
row 'by width' 'Sley at width 1' 3 >>rows.json
draw rows.json >rows.svg
expect 3 grep -c '<circle' rows.svg
grep -qF '>0.01: a &lt; b<' rows.svg || fail "the lowest row is not named: $(cat rows.svg)"

row broken Thrust null >broken.json
expect_error "broken.json:1: the row has no ratio" draw broken.json
echo '[]' >empty.json
expect_error "there are no rows to draw" draw empty.json

row level Thrust 0.97 >noisy.json
row level Thrust 0.9 >slower.json
report compare --old rows.json noisy.json >compared || fail "a change within the noise counts: $(cat compared)"
expect_error SLOWER report compare --old rows.json slower.json

report merge rows.json slower.json >merged.json
expect 5 grep -c '"row"' merged.json
grep -q '"level".*"ratio": 0.9,' merged.json || fail "the later row is lost: $(cat merged.json)"

report median slower.json rows.json noisy.json >median.json
grep -q '"level".*"ratio": 0.97,' median.json || fail "that is not the median run: $(cat median.json)"

alone() {
    printf '{"group": "build", "row": "level", "peer_name": "", "unit": "%s", "sley": %s, "peer": 0, "ratio": 0, ' "$@"
    echo '"noise": 0.02, "target": 0},'
}

alone ms 900 >before.json
alone ms 920 >after.json
alone s 1.1 >late.json
report compare --old before.json after.json >compared || fail "a time within the noise counts: $(cat compared)"
expect_error SLOWER report compare --old before.json late.json
expect_error SLOWER report compare --old rows.json late.json
expect_error "--alone are not recorded" report record late.json
