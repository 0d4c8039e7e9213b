#!/usr/bin/env bash
# Spreads a match over machines with GNU parallel, and adds up the result.
#
#   scripts/shards.sh FOLDER SHARDS [OPTION...]     the options of `neutron match`
#
# HOSTS lists ssh logins as for `parallel --sshlogin` (this machine). They must share the current folder and see the
# engines under the same paths. NEUTRON names the program (neutron). Run it again to finish an interrupted match.
set -euo pipefail

if [[ $# -lt 2 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FOLDER SHARDS [OPTION...]" >&2
    exit 2
fi
folder=$1 shards=$2 neutron=${NEUTRON:-neutron}
shift 2
mkdir -p -- "$folder"

files=()
for ((shard = 1; shard <= shards; shard++)); do
    files+=("$folder/shard-$shard.pgn")
done
# One quoted command a line, so that parallel finds nothing of its own to replace in the options.
for ((shard = 1; shard <= shards; shard++)); do
    printf '%q ' "$neutron" match "$@" --shard "$shard/$shards" --pgn "${files[shard - 1]}" --resume
    echo
done | PARALLEL_SHELL=bash parallel --sshlogin "${HOSTS:-:}" --workdir . --halt soon,fail=1 >/dev/null

format=()
if [[ " $* " == *" --json "* ]]; then
    format=(--json)
fi
"$neutron" results ${format[@]+"${format[@]}"} -- "${files[@]}"
