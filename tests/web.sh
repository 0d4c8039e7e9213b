#!/usr/bin/env bash
# Builds the site, checks the types of its scripts, and tests the npm package and the static page.
# It needs what `cargo test` built, and `npm ci` in tests/browser.
set -euo pipefail
cd "$(dirname "$0")/.."
export BOARD_SITE=$PWD/target/site
scripts/web.sh "$BOARD_SITE"

cd tests/browser
tsc=(npx tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target esnext --module nodenext --types node)
"${tsc[@]}" "$BOARD_SITE"/{cli.mjs,engine/{browser,node}{,-worker}.js}
"${tsc[@]}" --lib esnext,webworker "$BOARD_SITE/offline.js"
node --test --test-concurrency=1 ../web/*.test.js
