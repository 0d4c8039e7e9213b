#!/usr/bin/env bash
# Solves a position on many machines, and writes FOLDER/whole.proof. docs/proofs.md explains it.
#
#   scripts/solve.sh FOLDER JOBS SECONDS WINNER MOVES [OPTION...]     the other options of `neutron solve`
#
# Each round splits what is still open into about JOBS parts, and gives each SECONDS. WINNER is the side that is expected
# to win. MOVES lead to the position, and may be empty. --threads (1) and --hash (1024) are for each job.
#
# The jobs run under GNU parallel, with HOSTS and NEUTRON as for shards.sh, or under Slurm with RUNNER=slurm. All machines
# must share the current folder. After an interruption, the same command goes on.
set -euo pipefail
shopt -s nullglob
trap 'exit 130' INT TERM HUP

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# -ge 5 && $2 =~ ^[1-9][0-9]*$ && $3 =~ ^[1-9][0-9]*$ ]] ||
    fail "usage: $0 FOLDER JOBS SECONDS WINNER MOVES [OPTION...]" 2
folder=$1 jobs=$2 seconds=$3 winner=$4 moves=$5 threads=1 megabytes=1024 runner=${RUNNER:-parallel}
solve=("${NEUTRON:-neutron}" solve)
shift 5
while (($#)); do
    case $1 in
    --threads) threads=${2-} && shift ;;
    --threads=*) threads=${1#*=} ;;
    --hash) megabytes=${2-} && shift ;;
    --hash=*) megabytes=${1#*=} ;;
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
mkdir -p -- "$folder"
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

# Writes FOLDER/job.sh, which runs the job with a given number. Job 0 searches the whole position, so that it finds out
# if a turn only looked easy, or if the other side wins. A part is named after its moves, so that a later round resumes it.
write_jobs() {
    local number=0 line part
    {
        printf 'export NEUTRON_TRUSTED=%q\n' "$NEUTRON_TRUSTED"
        echo "case \$1 in"
        job_line 0 "${whole[@]}" --proof "$folder/whole.proof" --using "$folder"/part-*.proof
        while read -r line; do
            part=$folder/part-$(cksum <<<"$line" | tr ' ' -)
            job_line $((++number)) "${solve[@]}" --moves "$line" --checkpoint "$part.checkpoint" --proof "$part.proof"
        done <"$folder/parts.txt"
        echo "esac"
    } >"$folder/job.sh"
}

# With `exec`, the signal at a time limit reaches the solver, which then writes its checkpoint.
job_line() {
    printf '%d) exec %s>%q 2>%q;;\n' "$1" "$(printf '%q ' "${@:2}" --time "$seconds")" "$folder/logs/$1.out" "$folder/logs/$1.err"
}

# Runs jobs 0 to $1, and waits for them all.
run_jobs() {
    local job hosts
    job="exec bash $(printf %q "$folder/job.sh")"
    if [[ $runner == slurm ]]; then
        # Reading and writing the files gets ten minutes and half as long as the search.
        sbatch --wait --quiet --array="0-$1" --cpus-per-task="$threads" --mem="${job_megabytes}M" \
            --time=$((seconds / 40 + 11)) --output=/dev/null --wrap="$job \$SLURM_ARRAY_TASK_ID"
    else
        hosts=$(hosts_with_slots | paste -s -d , -)
        [[ $hosts ]] || fail "no machine answers"
        seq 0 "$1" | while read -r number; do echo "$job $number"; done |
            PARALLEL_SHELL=bash parallel --sshlogin "$hosts" --workdir .
    fi
}

failed_rounds=0
for ((round = 1; ; round++)); do
    count=0
    if [[ ! -e $folder/whole.proof ]]; then
        # The split says on standard error how many replies are refuted.
        "${whole[@]}" --winner "$winner" --time 0 --split "$jobs" --using "$folder"/part-*.proof >"$folder/parts.txt"
        count=$(($(wc -l <"$folder/parts.txt")))
    fi
    if ((count == 0)); then
        answer=$("${whole[@]}" --time "$seconds" --proof "$folder/whole.proof" --using "$folder"/part-*.proof)
        [[ $answer == "Undecided. Trying"* ]] || break
        continue
    fi

    echo "Round $round: $count parts, for $seconds s each." >&2
    rm -rf -- "$folder/logs" && mkdir -- "$folder/logs"
    write_jobs
    run_jobs "$count" || echo "warning: some jobs failed or were killed, and will be run again; see $folder/logs" >&2
    # A draw leaves no proof for the next round to find.
    if answer=$(grep -s '^Drawn' -- "$folder/logs/0.out"); then
        break
    fi
    for proof in "$folder"/part-*.proof; do
        rm -f -- "${proof%.proof}.checkpoint"
    done
    # A job that has worked prints an answer, even if it is stopped by a signal.
    failed_rounds=$((failed_rounds + 1))
    for output in "$folder"/logs/[1-9]*.out; do
        [[ ! -s $output ]] || failed_rounds=0
    done
    ((failed_rounds < 3)) || fail "no job has finished in three rounds; see $folder/logs"
done

echo "$answer"
[[ $answer != Undecided* ]]
