#!/usr/bin/env bash
# Tests whether the working tree plays better than a git revision.
#
#   scripts/sprt.sh REVISION [OPTION...]     the options of `neutron match`
#
# Exits 0 if it does, 3 if it does not, and 4 if --games ran out first. PROFILE names the cargo profile (release).
set -euo pipefail

if [[ $# -eq 0 || $1 == -* ]]; then
    echo "usage: $0 REVISION [OPTION...]" >&2
    exit 2
fi
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$root" rev-parse --quiet --verify --short "$1^{commit}") || {
    echo "error: $1 is not a git revision" >&2
    exit 1
}
shift
profile=${PROFILE:-release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Builds source folder $1 in target folder $2, and copies the program to $3, where no later build disturbs it.
build() {
    cargo build --quiet --profile "$profile" --manifest-path "$1/Cargo.toml" --target-dir "$2" --bin neutron
    cp "$2/${profile/#dev/debug}/neutron" "$3"
}

build "$root" "$root/target" "$work/new"
mkdir "$work/source"
# Fresh file times, or cargo would take an earlier revision's build for this one's.
git -C "$root" archive "$commit" | tar -x -m -C "$work/source"
build "$work/source" "$root/target/sprt" "$work/old"

if [[ " $* " != *" --concurrency"* ]]; then
    set -- --concurrency "$(getconf _NPROCESSORS_ONLN)" "$@"
fi
if [[ " $* " != *" --sprt"* ]]; then
    set -- "$@" --sprt
fi
"$work/new" match --engine "cmd=$work/new" name=working-tree --engine "cmd=$work/old" "name=$commit" "$@"
