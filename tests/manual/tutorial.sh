# The tutorial's ports agree with its plain program, and move the bytes that its page says.
. "$(dirname "$0")/../scripts/common.sh"

for version in wrapped resident views; do
    "$BUILD/examples/tutorial" $version >output || fail "$version: $(cat output)"
    [ "$SLEY_DEVICE" != cpu ] || continue
    shown=$(grep -A2 "^\$ SLEY_DEVICE=check ./tutorial $version" "$SOURCE/docs/tutorial.md" | tail -n 2)
    expect "$shown" sed 's/ on [a-z0-9:]*;/ on check;/' output
done
