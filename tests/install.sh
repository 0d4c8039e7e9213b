#!/usr/bin/env bash
# Installs the last commit as a user would, into target/installed, and checks the vector code, which `cargo test` leaves out.
set -euo pipefail
cd "$(dirname "$0")/.."

# Cargo would take what an earlier commit has left in this folder for a build of this one.
cargo clean --quiet --package neutron --target-dir target
# The profile of `cargo test` has its dependencies built already. Without debug assertions it has both copies of the search.
cargo install --quiet --locked --git "file://$PWD" --root target/installed --target-dir target --force \
    --debug --config profile.dev.package.neutron.debug-assertions=false
target/installed/bin/neutron-board --version

# The vector code must search the same tree as the portable code. The last line has the speed.
bench() { target/installed/bin/neutron bench | sed '$d'; }
vector=$(bench)
portable=$(NEUTRON_PORTABLE=1 bench)
diff <(echo "$vector") <(echo "$portable")
