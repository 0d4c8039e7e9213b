#!/usr/bin/env bash
# Runs the fuzz targets, or those that are named, for so many seconds each. It needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?usage: fuzz.sh SECONDS [TARGET...]}
shift
[[ $# -gt 0 ]] || { mapfile -t all < <(cargo fuzz list) && set -- "${all[@]}"; }

for target; do
    mkdir -p "fuzz/corpus/$target"
    # With no sanitizer, stable Rust will do. Forking keeps a process below its limit of defined variants.
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" "fuzz/corpus/$target" "tests/data/fuzz/$target" -- \
        -max_total_time="$seconds" -fork=1 -ignore_timeouts=0 -ignore_ooms=0 -timeout=20 -rss_limit_mb=1024
done
