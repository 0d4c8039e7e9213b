#!/usr/bin/env bash
# Builds what a release offers, with checksums.
#
#   scripts/release.sh DIR [TARGET...]     the programs are built for each Rust target (this machine's)
#
# It needs pip, npm, the target wasm32-unknown-unknown, and zip for Windows. The wheel is for this machine.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# -ge 1 && $1 != -* ]] || fail "usage: scripts/release.sh DIR [TARGET...]" 2
[[ ! -d $1 || -z $(ls -A "$1") ]] || fail "$1 holds other files; name a new folder"
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
host=$(rustc --print host-tuple)
[[ $# -gt 0 ]] || set -- "$host"
built=${CARGO_TARGET_DIR:-target}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# This comes first because it refuses changes that are not committed.
cargo package --locked --no-verify
cp "$built/package/neutron-$version.crate" "$out"

for target; do
    # Without --target, the wheel can use the same build.
    cross=${target#"$host"}
    cargo build --locked --release ${cross:+--target "$target"}
    name=neutron-$version-$target
    mkdir "$work/$name"
    cp -R README.md LICENSE protocol.md docs "$work/$name"
    if [[ $target == *-windows-* ]]; then
        cp "$built/${cross:+$target/}release"/{neutron,neutron-board}.exe "$work/$name"
        (cd "$work" && zip -qr "$out/$name.zip" "$name")
    else
        cp "$built/${cross:+$target/}release"/{neutron,neutron-board} "$work/$name"
        tar -czf "$out/$name.tar.gz" -C "$work" "$name"
    fi
done

python3 -m pip wheel --quiet --wheel-dir "$out" .

site=neutron-$version-site
scripts/web.sh "$work/$site"
tar -czf "$out/$site.tar.gz" -C "$work" "$site"
npm pack --silent --pack-destination "$out" "$work/$site"

cd "$out"
shasum -a 256 -- * | tee "$work/SHA256SUMS"
mv "$work/SHA256SUMS" .
