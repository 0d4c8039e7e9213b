#!/usr/bin/env bash
# Builds the WebAssembly engine, its npm package and the board as plain files: scripts/web.sh DIR
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# == 1 && $1 != -* ]] || fail "usage: scripts/web.sh DIR" 2
[[ ! -d $1 || -z $(ls -A "$1") || -f $1/engine/neutron.js ]] || fail "$1 holds other files; name a new folder"
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

triple=wasm32-unknown-unknown
[[ -d $(rustc --print target-libdir --target $triple) ]] || fail "Rust lacks a target; run: rustup target add $triple"
command -v xz >/dev/null || fail "the program xz is missing"
target=${CARGO_TARGET_DIR:-target}

# The program must be of the crate's own version.
version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
PATH=$target/wasm-bindgen/bin:$PATH
if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
    CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --root "$target/wasm-bindgen" --version "$version" --bin wasm-bindgen wasm-bindgen-cli
fi

# The search recurses deeper than the default stack of 1 MB allows for.
RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=8388608" cargo build --locked --profile web \
    --package neutron-js --package neutron-unpack --target $triple --target-dir "$target"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bind=(wasm-bindgen --target web --remove-name-section --omit-default-module-path --out-dir "$work")
"${bind[@]}" --out-name neutron "$target/$triple/web/neutron_js.wasm"
"${bind[@]}" --out-name unpack "$target/$triple/web/neutron_unpack.wasm"
client=bindings/js/engine
data=(src/eval/networks/* src/engine/stock/files/*)
rm -rf "$out/engine" "$out"/v-*

# The worker is one file, so that it can also be started from a blob.
cat "$work/neutron.js" $client/{serve,browser-worker}.js | grep -v '^import ' >"$work/worker.js"

# The package. It has its binary files as modules of base64 text.
mkdir -p "$out/engine/embedded"
cp $client/* "$work"/{neutron.js,neutron.d.ts,worker.js} "$out/engine"
cp bindings/js/cli.mjs LICENSE "$out"
# The checkout's manifest is for npm to build from a git URL. This one has nothing left to build.
sed '/"prepare"/d; s|site/||' package.json >"$out/package.json"
cp docs/javascript.md "$out/README.md"
embed() { echo "export default \"$(base64 <"$1" | tr -d '\n')\";" >"$out/engine/embedded/$2.js"; }
embed "$work/neutron_bg.wasm" wasm
embed "$work/worker.js" worker
for file in "${data[@]}"; do
    name=${file##*/}
    embed "$file" "$name"
    imports+="\"$name\": () => import(\"./$name.js\"), "
done
echo "export default { $imports};" >"$out/engine/embedded/files.js"

# The page. Its files keep their paths, in a folder whose name changes with any of them.
site=$work/site
mkdir -p "$site/board/site/data" "$site/$client"
cp -R board/page "$site/board"
rm -r "$site"/board/page/{index.html,main.js,engine/websocket.js,storage/copies.js,watch,styles/watch.css}
cp board/site/main.js "$work/unpack.js" "$site/board/site"
cp $client/{browser-platform,channel,connection,job-client,rules-client}.js "$work/worker.js" "$site/$client"
engine=board/site/engine.packed
pack() { xz --threads=1 --check=crc32 --lzma2="preset=6e,$1"; }
pack pb=0,lc=4 <"$work/neutron_bg.wasm" >"$site/$engine"
gzip -9n <"$work/unpack_bg.wasm" >"$site/board/site/unpack.packed"
# Comments and indentation are a third of what the scripts weigh.
find "$site" -name '*.js' | while read -r file; do
    sed -E 's/^ +//; /^(\/\/|\/\*\*([^*]|\*[^\/])*(\*\/)?$|\*( |\/$|$))/d' "$file" >"$work/lean" && mv "$work/lean" "$file"
done
for file in "${data[@]}"; do
    pack pb=1,lp=1,lc=0 <"$file" >"$site/board/site/data/${file##*/}.packed"
done
files=$(cd "$site" && find board bindings -type f | sort)
version=v-$( (cat board/page/index.html && cd "$site" && xargs cat <<<"$files") | cksum | tr ' ' -)
mv "$site" "$out/$version"

# The browser is told of every module at once, as it would otherwise find them one import after another.
policy="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; base-uri 'none'"
head="<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\" />"
head+="<meta id=\"version\" name=\"neutron-board\" content=\"$version\" />"
head+="<link id=\"engine-file\" href=\"$engine\" data-size=\"$(wc -c <"$out/$version/$engine")\" />"
modules=$(sed -n '/worker\.js$/d; s|.*\.js$|<link rel="modulepreload" href="&" />|p' <<<"$files" | tr -d '\n')
sed -E -e "s|<meta charset[^>]*>|&$head|; s|</head>|$modules&|; s|board/page/main.js|board/site/main.js|" \
    -e "s#=\"(board|bindings)/#=\"$version/\1/#g" board/page/index.html >"$out/index.html"
kept=$(sed "\|/data/|d; s|^|$version/|" <<<"$files" | xargs)
sed "s|@VERSION@|$version|; s|@FILES@|$kept|" board/site/offline.js >"$out/offline.js"
echo "Built $out/index.html and $out/cli.mjs; 'npm pack' there makes the package."
