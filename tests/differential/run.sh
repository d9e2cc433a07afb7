#!/bin/sh
# Runs the executables that build.sh has put beside this file, JOBS at a time, on the device in SLEY_DEVICE.
# shellcheck disable=SC2016
printf '%s\0' "$(dirname "$0")"/compare-* | xargs -0 -n 1 -P "${JOBS:-$(nproc)}" sh -c '"$0" || { echo "FAILED: $0"; exit 1; }'
