#!/usr/bin/env bash
# Builds the engine twice: once to see where it spends its time, and once optimised for that.
#
#   scripts/pgo.sh FILE     the program is written to FILE
#
# It needs the llvm-profdata of Rust's own LLVM: `rustup component add llvm-tools`, or name one in LLVM_PROFDATA.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# -eq 1 && $1 != -* ]] || fail "usage: scripts/pgo.sh FILE" 2
[[ -d $(dirname "$1") ]] || fail "there is no folder $(dirname "$1")"
root=$(cd "$(dirname "$0")/.." && pwd)
host=$(rustc --print host-tuple)
profdata=${LLVM_PROFDATA:-$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata}
command -v "$profdata" >/dev/null || fail "there is no $profdata; run 'rustup component add llvm-tools', or set LLVM_PROFDATA"
built=${CARGO_TARGET_DIR:-$root/target}/pgo
engine=$built/$host/release/neutron
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# With --target the flags do not reach build scripts and macros.
build() {
    RUSTFLAGS="${RUSTFLAGS:-} $1" cargo build --locked --release --manifest-path "$root/Cargo.toml" --bin neutron \
        --no-default-features --features cli --target "$host" --target-dir "$built"
}

# What is never run here is optimised for size, so each kind of work has its turn.
exercise() {
    "$engine" bench
    for variant in neutron bobail neutron7 neutron45 neutron5x7 neutreeko neutralking; do
        printf '%s\n' "setoption name Variant value $variant" "setoption name Use Tables value false" \
            "position startpos" "go perft 4" "go mate 7" "go nodes 1000000" | "$engine"
        "$engine" solve --variant "$variant" --no-tables --no-checkpoint --threads 1 --time 2
    done
    "$engine" train --variant neutron7 --no-tables --threads 1 --time 10 --work "$work/run" --output "$work/run.nnue"
}

build "-Cprofile-generate=$work/counts"
XDG_DATA_HOME=$work/data exercise >/dev/null
"$profdata" merge -o "$work/profile" "$work/counts"
build "-Cprofile-use=$work/profile"
cp "$engine" "$1"
