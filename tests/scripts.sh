#!/usr/bin/env bash
# Runs the scripts briefly, against the program that `cargo test` built.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
export NEUTRON=$root/target/debug/neutron
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_DATA_HOME=$work/data
quick=(--variant neutron7 --depth 1 --each option.Hash=1)

fail() {
    echo "failed: $1" >&2
    exit 1
}

[[ $("$root/scripts/selfplay.sh" "${quick[@]}" --games 4) == *"Terminations: normal 4"* ]] || fail selfplay.sh

[[ $("$root/scripts/client.py" "$NEUTRON" --movetime 5 | tail -n 1) =~ ^(p1win|p2win|draw):\ [a-z] ]] || fail client.py
[[ $("$root/scripts/client.py" "$NEUTRON" --variant chess 2>&1) == error:*chess* ]] || fail "client.py with bad input"

[[ $("$root/scripts/benchmark.py" "$NEUTRON" "$NEUTRON" --suite perft-45) == *perft-45* ]] || fail benchmark.py
[[ $("$root/scripts/accuracy.py" "$NEUTRON" --variant neutron --limit "depth 2") == *"thrown away"* ]] || fail accuracy.py

[[ $("$root/scripts/soak.py" "$NEUTRON" soak --games 110 -- --nodes 1 --each option.Hash=1) == *"110 games, 0 forfeited"* ]] ||
    fail soak.py

# Without a clock the overhead changes nothing, so no step has a winner and it stays where it began.
tune() {
    "$root/scripts/spsa.py" "$NEUTRON" tuning.json "$@" --book "neutron7=$root/tests/data/openings-neutron7.txt" \
        --games 16 -- --depth 1 --each option.Hash=1 2>&1
}
[[ $(tune trust=80:20) == *"no spin option trust"*"--features tune" ]] || fail "spsa.py with a wrong name"
[[ $(tune Threads=1:1) == *"Threads takes 1 to"* && ! -e tuning.json ]] || fail "spsa.py with a wrong range"
[[ $(tune "Move Overhead=80:20") == "Move Overhead=80" && $(grep -o Move tuning.json | wc -l) == 3 ]] || fail spsa.py

# The designer's page, as it is written.
fence='```'
page=$(sed -n "/^${fence}sh/,/^$fence/p" "$root/docs/variants.md" | grep -v "^$fence")
[[ $(PATH=${NEUTRON%/*}:$PATH bash -ec "$page") == *"Black wins in"*"missing square"*"only an estimate"* ]] || fail variants.md

"$root/tests/manual.py" || fail "the manual's examples"

# A name that the shell or parallel would mangle if it were not quoted.
match=("${quick[@]}" --games 10 --engine "name=it's {} \$HOME;" depth=2 --json)
whole=$("$NEUTRON" match "${match[@]}")
[[ $("$root/scripts/shards.sh" "the shards" 3 "${match[@]}") == "$whole" ]] || fail shards.sh
rm "the shards/shard-2.pgn"
[[ $("$root/scripts/shards.sh" "the shards" 3 "${match[@]}") == "$whole" ]] || fail "shards.sh run again"

"$root/tests/solve_script.sh"

# The built-in proof, made whole. `solve` writes only what the checker has accepted.
"$NEUTRON" solve --variant neutron7 --proof seven.proof &>/dev/null
[[ $("$NEUTRON" proof check seven.proof) == *"White wins within 37 turns"* ]] || fail "the built-in proof"

[[ $(LLVM_PROFDATA=absent "$root/scripts/pgo.sh" engine 2>&1) == "error: there is no absent;"* ]] || fail pgo.sh

# Building the engine twice more would take minutes, so a project of one line stands in for it and calls it.
mkdir -p project/{src,scripts} && cp "$root/scripts/sprt.sh" project/scripts && cd project
printf '[package]\nname = "neutron"\nedition = "2024"\n' >Cargo.toml
calls_with() {
    echo "fn main() { let status = std::process::Command::new(env!(\"NEUTRON\")).args($1).status();" \
        "std::process::exit(status.unwrap().code().unwrap()) }" >src/main.rs
}
calls_with '["--no-such-flag"]'
git init --quiet && git add . && git -c user.name=test -c user.email=test@localhost commit --quiet -m broken
calls_with 'std::env::args().skip(1)'
git -c user.name=test -c user.email=test@localhost commit --quiet -am sound
status=0
report=$(scripts/sprt.sh HEAD "${quick[@]}" --games 4) || status=$?
[[ $status == 4 && $report == *"SPRT of working-tree"*undecided ]] || fail sprt.sh
report=$(scripts/sprt.sh HEAD~ "${quick[@]}" --games 4 2>&1) || true
[[ $report == *"engine $(git rev-parse --short HEAD~): it ended"* ]] || fail "sprt.sh with an earlier revision"
echo "The scripts work."
