#!/usr/bin/env bash
# Builds the WebAssembly engine, its npm package and the board as plain files: scripts/web.sh DIR
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# == 1 && $1 != -* ]] || fail "usage: scripts/web.sh DIR" 2
[[ ! -d $1 || -z $(ls -A "$1") || -f $1/engine/neutron_bg.wasm ]] || fail "$1 holds other files; name a new folder"
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

triple=wasm32-unknown-unknown
[[ -d $(rustc --print target-libdir --target $triple) ]] || fail "Rust lacks a target; run: rustup target add $triple"
target=${CARGO_TARGET_DIR:-target}

# The program must be of the crate's own version.
version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
PATH=$target/wasm-bindgen/bin:$PATH
if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
    CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --root "$target/wasm-bindgen" --version "$version" --bin wasm-bindgen wasm-bindgen-cli
fi

# The search recurses deeper than the default stack of 1 MB allows for.
RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=8388608" cargo build --locked --profile web \
    --package neutron-js --target $triple --target-dir "$target"

page=board/page
wasm-bindgen --target web --remove-name-section --out-name neutron --out-dir "$out/engine" \
    "$target/$triple/web/neutron_js.wasm"
cp $page/* "$out"
cp -R board/site/* bindings/js/{engine,cli.mjs,package.json} LICENSE "$out"
cp docs/javascript.md "$out/README.md"
policy="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; base-uri 'none'"
sed "s|<meta charset[^>]*>|&<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\" />|" $page/index.html \
    >"$out/index.html"

# What the service worker keeps, under a name that changes with any of it.
cd "$out"
files=$(find . -type f \( -name '*.js' -o -name '*.css' -o -name '*.svg' -o -name '*.wasm' \) ! -name 'files.js' | sort)
sum=$(xargs cat index.html <<<"$files" | cksum | tr ' ' -)
echo "self.SITE = { version: \"$sum\", files: \`./ $files\`.split(/\\s/) };" >files.js
echo "Built $out/index.html and $out/cli.mjs; 'npm pack' there makes the package."
