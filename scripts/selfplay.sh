#!/usr/bin/env bash
# Builds the working tree and lets it play itself on every core.
#
#   scripts/selfplay.sh [OPTION...]     the options of `neutron match`
#
# NEUTRON names a program to use instead of building one.
set -euo pipefail

if [[ -z ${NEUTRON:-} ]]; then
    root=$(dirname "$0")/..
    cargo build --quiet --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target" --bin neutron
    NEUTRON=$root/target/release/neutron
fi
if [[ " $* " != *" --concurrency"* ]]; then
    set -- --concurrency "$(getconf _NPROCESSORS_ONLN)" "$@"
fi
exec "$NEUTRON" match "$@"
