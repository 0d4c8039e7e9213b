#!/usr/bin/env bash
# Runs scripts/solve.sh on a small problem, against the program that `cargo test` built.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_DATA_HOME=$work PATH=$work:$PATH NEUTRON=$work/unreliable PROGRAM=$root/target/debug/neutron

fail() {
    cat errors >&2
    echo "failed: $1" >&2
    exit 1
}

# The program on bad machines, each with a data folder of its own. The jobs on parts are killed in the first round, or with
# BROKEN set in all. Unless WHOLE is set, the job on the whole position does nothing, so that only the parts can lead to a proof.
cat >unreliable <<'END'
#!/usr/bin/env bash
[[ $* != *--split* ]] || printf . >>rounds
export XDG_DATA_HOME=$XDG_DATA_HOME/$$
if [[ $* == *.checkpoint\ --proof\ */part-* && (${BROKEN-} || $(<rounds) == .) ]]; then
    kill -KILL $$
fi
[[ ${WHOLE-} || ! ${SLURM_ARRAY_TASK_ID-}${PARALLEL_SEQ-} || $* != *whole.proof* ]] || exit 0
exec "$PROGRAM" "$@"
END
# Runs a job array as Slurm does, one task after another.
cat >sbatch <<'END'
#!/usr/bin/env bash
echo "$*" >>submitted
for option; do
    case $option in
    --array=0-*) last=${option#*0-} ;;
    --wrap=*) command=${option#*=} ;;
    esac
done
for ((task = 0; task <= last; task++)); do
    SLURM_ARRAY_TASK_ID=$task sh -c "$command" || status=$?
done
exit "${status-0}"
END
chmod +x unreliable sbatch

solve() {
    "$root/scripts/solve.sh" "$1" 5 600 "$2" "$3" --no-tables --hash 16 "${@:4}" 2>errors
}

# A name that the shell or parallel would mangle if it were not quoted.
parts="it's {} parts"
mine=("$parts"/{logs/1.out,job.sh,parts.txt})
mkdir -p "$parts/logs" && echo mine | tee "${mine[@]}" >/dev/null
[[ $(solve "$parts" white b1b4 --threads 2) == "White wins within"* ]] || fail "solving with parallel"
[[ $(<errors) == *"replies refuted"*"were killed"*"Round 2"* ]] || fail "the progress, and a job that is killed"
[[ $(<errors) != *"proved again"* ]] || fail "a checkpoint of the same run is doubted"
[[ $(cat "${mine[@]}") == $'mine\nmine\nmine' ]] || fail "the user's own files in the folder"
"$PROGRAM" proof check "$parts/whole.proof" >/dev/null || fail "the merged proof"

# Parts that are lost, or there twice, do no harm.
pieces=("$parts"/part-*.proof)
rm "${pieces[@]:1:8}" "$parts"/whole.* && cp "${pieces[0]}" "$parts/part-copy.proof"
[[ $(RUNNER=slurm solve "$parts" white b1b4 --threads=2) == "White wins within"* ]] || fail "going on with Slurm"
[[ $(<submitted) == *"--cpus-per-task=2 --mem=276M"* ]] || fail "what Slurm is asked for"

[[ $(WHOLE=1 BROKEN=1 RUNNER=slurm solve wrong black b1b4) == "White wins within"* ]] || fail "the wrong side expected to win"
[[ -e wrong/neutron-round/0.out && ! -e wrong/neutron-round/1.out ]] || fail "jobs run after the position is solved"
[[ $(WHOLE=1 RUNNER=slurm solve drawn black "b1b6 d4d3,f7f2" --variant neutron45 --move-limit 2) == Drawn* ]] || fail "a draw"
! BROKEN=1 RUNNER=slurm solve broken white b1b4 || fail "jobs that never finish"
[[ $(<errors) == *"no job has finished"* ]] || fail "the cause of giving up"
! solve bad white b1b4 --no-such-option || fail "a bad option"
! solve bad white b1b4 --time=5 || fail "an option of the script's own"
[[ $(<errors) == *"--time cannot be given"* ]] || fail "the name of that option"
echo "solve.sh works."
