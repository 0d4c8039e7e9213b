#!/usr/bin/env bash
# Runs the fuzz targets, or those that are named, for so many seconds each. It needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?usage: fuzz.sh SECONDS [TARGET...]}
shift
if [[ $# == 0 ]]; then
    seeds=(tests/data/fuzz/*)
    set -- "${seeds[@]##*/}"
fi

# The package for cargo-fuzz is made here, because a second package with programs would break `cargo install --git`.
package=target/fuzz
mkdir -p $package
# So that the fuzzer tests the versions of the dependencies that the program is built with.
cp Cargo.lock $package
cat >$package/Cargo.toml <<TOML
package = { name = "neutron-fuzz", edition = "2024", metadata = { cargo-fuzz = true } }
workspace = {}
profile.release.opt-level = 2
dependencies.libfuzzer-sys = "0.4"
dependencies.neutron = { path = "../..", default-features = false, features = ["fuzz"] }
TOML
for target; do
    printf '[[bin]]\nname = "%s"\npath = "%s.rs"\n' "$target" "$target" >>$package/Cargo.toml
    echo "#![no_main] libfuzzer_sys::fuzz_target!(|input: &[u8]| neutron::fuzz::$target(input));" >"$package/$target.rs"
done

for target; do
    mkdir -p "$package/corpus/$target"
    # With no sanitizer, stable Rust will do. Forking keeps a process below its limit of defined variants.
    cargo fuzz run --fuzz-dir $package --sanitizer none --codegen-units 16 "$target" \
        "$package/corpus/$target" "tests/data/fuzz/$target" -- \
        -max_total_time="$seconds" -fork=1 -ignore_timeouts=0 -ignore_ooms=0 -timeout=20 -rss_limit_mb=1024
done
