#!/usr/bin/env bash
# Solves a position on many machines, and writes FOLDER/whole.proof. docs/proofs.md explains it.
#
#   scripts/solve.sh FOLDER JOBS SECONDS WINNER MOVES [OPTION...]     the other options of `neutron solve`
#
# Each round splits what is still open into at least JOBS parts, and gives each SECONDS. WINNER is the side that is expected
# to win. MOVES lead to the position, and are "" for the start. --threads (1) and --hash (1024) are for each job.
#
# The jobs run under GNU parallel, with HOSTS and NEUTRON as for shards.sh, or under Slurm with RUNNER=slurm. All machines
# must share the current folder. After an interruption, the same command goes on.
set -euo pipefail
shopt -s extglob nullglob
trap 'exit 130' INT TERM HUP

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

if [[ ${1-} == --help || ${1-} == -h ]]; then
    exec sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
fi
(($# >= 5)) || fail "usage: $0 FOLDER JOBS SECONDS WINNER MOVES [OPTION...]" 2
[[ $2 =~ ^[1-9][0-9]*$ ]] || fail "JOBS must be a whole number from 1, not '$2'" 2
[[ $3 =~ ^[1-9][0-9]*$ ]] || fail "SECONDS must be a whole number from 1, not '$3'" 2
[[ $5 != -* ]] || fail "MOVES must come before the options; write \"\" for the start" 2
folder=$1 jobs=$2 seconds=$3 winner=$4 moves=$5 threads=1 megabytes=1024 runner=${RUNNER:-parallel}
solve=("${NEUTRON:-neutron}" solve)
command -v -- "${solve[0]}" >/dev/null || fail "cannot find ${solve[0]}; put it on the PATH, or name it in NEUTRON"
shift 5
while (($#)); do
    case $1 in
    --threads) threads=${2-} && shift ;;
    --threads=*) threads=${1#*=} ;;
    --hash) megabytes=${2-} && shift ;;
    --hash=*) megabytes=${1#*=} ;;
    --json | --every-turn | --no-checkpoint | --@(moves|winner|time|split|proof|checkpoint)?(=*))
        fail "${1%%=*} cannot be given, since the script runs the solver its own way" 2 ;;
    *) solve+=("$1") ;;
    esac
    shift || true
done
[[ $threads =~ ^[1-9][0-9]*$ && $megabytes =~ ^[1-9][0-9]*$ ]] || fail "--threads and --hash take a number from 1" 2
[[ $runner == parallel || $runner == slurm ]] || fail "RUNNER must be parallel or slurm" 2
solve+=(--threads "$threads" --hash "$megabytes")
# A proof is put together and checked beside the hash table.
job_megabytes=$((megabytes * 5 / 4 + 256))
whole=("${solve[@]}" --moves "$moves" --checkpoint "$folder/whole.checkpoint")
# FOLDER may have the user's own files, so whatever a round overwrites has a place apart.
scratch=$folder/neutron-round
mkdir -p -- "$scratch"
# Any machine may resume any job, so all must believe each other's checkpoints. Someone who is given the folder must not.
export NEUTRON_TRUSTED=$folder/trusted/$UID@$HOSTNAME

# Prints HOSTS, each with as many jobs as its cores and its memory allow, unless it says a number already.
hosts_with_slots() {
    local hosts host cores pages page_size slots
    IFS=, read -ra hosts <<<"${HOSTS:-:}"
    for host in "${hosts[@]}"; do
        if [[ $host =~ ^[0-9]+/ ]]; then
            echo "$host"
        elif read -r cores pages page_size < <(parallel --nonall --sshlogin "$host" \
            'getconf _NPROCESSORS_ONLN; getconf _PHYS_PAGES; getconf PAGE_SIZE' </dev/null | paste -s -) &&
            [[ $page_size ]]; then
            slots=$((pages * page_size / 1048576 / job_megabytes))
            slots=$((slots < cores / threads ? slots : cores / threads))
            echo "$((slots > 0 ? slots : 1))/$host"
        else
            echo "warning: $host does not answer, and is left out of this round" >&2
        fi
    done
}

# Writes job.sh, which runs the job with a given number. Job 0 searches the whole position, so that it finds out
# if a turn only looked easy, or if the other side wins. A part is named after its moves, so that a later round resumes it.
write_jobs() {
    local number=0 line part
    {
        printf 'export NEUTRON_TRUSTED=%q\n' "$NEUTRON_TRUSTED"
        # Job 0 may have made the rest needless.
        printf '[[ ! -e %q ]] && ! grep -qs ^Drawn -- %q || exit 0\n' "$folder/whole.proof" "$scratch/0.out"
        echo "case \$1 in"
        job_line 0 "${whole[@]}" --proof "$folder/whole.proof" --using "$folder"/part-*.proof
        while read -r line; do
            part=$folder/part-$(cksum <<<"$line" | tr ' ' -)
            job_line $((++number)) "${solve[@]}" --moves "$line" --checkpoint "$part.checkpoint" --proof "$part.proof"
        done <"$scratch/parts.txt"
        echo "esac"
    } >"$scratch/job.sh"
}

# With `exec`, the signal at a time limit reaches the solver, which then writes its checkpoint.
job_line() {
    printf '%d) exec %s>%q 2>%q;;\n' "$1" "$(printf '%q ' "${@:2}" --time "$seconds")" "$scratch/$1.out" "$scratch/$1.err"
}

# Runs jobs 0 to $1, and waits for them all.
run_jobs() {
    local job hosts
    job="exec bash $(printf %q "$scratch/job.sh")"
    if [[ $runner == slurm ]]; then
        # Reading and writing the files gets ten minutes and half as long as the search.
        sbatch --wait --quiet --array="0-$1" --cpus-per-task="$threads" --mem="${job_megabytes}M" \
            --time=$((seconds / 40 + 11)) --output=/dev/null --wrap="$job \$SLURM_ARRAY_TASK_ID"
    else
        hosts=$(hosts_with_slots | paste -s -d , -)
        [[ $hosts ]] || fail "no machine answers"
        # After Ctrl-C, the jobs get ten minutes to write their checkpoints.
        seq 0 "$1" | while read -r number; do echo "$job $number"; done |
            PARALLEL_SHELL=bash parallel --sshlogin "$hosts" --workdir . --termseq TERM,600000,KILL,25
    fi
}

failed_rounds=0
for ((round = 1; ; round++)); do
    count=0
    if [[ ! -e $folder/whole.proof ]]; then
        # The split says on standard error how many replies are refuted.
        "${whole[@]}" --winner "$winner" --time 0 --split "$jobs" --using "$folder"/part-*.proof >"$scratch/parts.txt"
        count=$(($(wc -l <"$scratch/parts.txt")))
    fi
    if ((count == 0)); then
        answer=$("${whole[@]}" --time "$seconds" --proof "$folder/whole.proof" --using "$folder"/part-*.proof)
        [[ $answer == "Undecided. Trying"* ]] || break
        continue
    fi

    echo "Round $round: $count parts, for $seconds s each." >&2
    rm -f -- "$scratch"/+([0-9]).@(out|err)
    write_jobs
    run_jobs "$count" || echo "warning: some jobs failed or were killed, and will be run again; see $scratch" >&2
    # A draw leaves no proof for the next round to find.
    if answer=$(grep -s '^Drawn' -- "$scratch/0.out"); then
        break
    fi
    for proof in "$folder"/part-*.proof; do
        rm -f -- "${proof%.proof}.checkpoint"
    done
    # A job that has worked prints an answer, even if it is stopped by a signal.
    failed_rounds=$((failed_rounds + 1))
    for output in "$scratch"/[1-9]*.out; do
        [[ ! -s $output ]] || failed_rounds=0
    done
    ((failed_rounds < 3)) || [[ -e $folder/whole.proof ]] || fail "no job has finished in three rounds; see $scratch"
done

echo "$answer"
[[ $answer != Undecided* ]]
