#!/usr/bin/env bash
# Grades a class on a Slurm cluster: a job array of shares, then a job that merges them.
#
# usage: grade-slurm.sh HANDINS OUT SHARES [OPTION]...    the options go to `judge grade`
#
# HANDINS, OUT, the working folder and the judge must be on a disk that every node sees. The shares
# and the logs go to OUT.shares. Run the same command again to resume. Prints the merge job's id.
#
#   JUDGE       the binary (default: judge, from PATH)
#   CORES       cores for each share (default: 4)
#   SBATCH_*    Slurm's own settings, such as SBATCH_PARTITION and SBATCH_TIMELIMIT
set -euo pipefail

# Slurm runs copies of this script, and the first argument tells each its part.
case ${1-} in
  --as-share)
    hand_ins=$2 out=$3 count=$4
    shift 4
    exec "$JUDGE" grade "$hand_ins" --shard "$SLURM_ARRAY_TASK_ID/$count" \
      --out "$out.shares/$SLURM_ARRAY_TASK_ID" --jobs "$SLURM_CPUS_PER_TASK" "$@"
    ;;
  --as-merge)
    out=$2 count=$3 shares=()
    for ((index = 1; index <= count; index++)); do shares+=("$out.shares/$index"); done
    exec "$JUDGE" merge "${shares[@]}" --out "$out"
    ;;
esac

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 HANDINS OUT SHARES [OPTION]..." >&2
  exit 2
fi
hand_ins=$(realpath -e -- "$1") out=$(realpath -m -- "$2") count=$3
shift 3
if ! JUDGE=$(command -v "${JUDGE:-judge}"); then
  echo "judge was not found: put it on PATH, or set JUDGE to its path" >&2
  exit 2
fi
export JUDGE
mkdir -p "$out.shares"
logs=${out//%/%%}.shares

array=$(sbatch --parsable --export=ALL --job-name=judge-grade --output="$logs/%a.log" \
  --array="1-$count" --cpus-per-task="${CORES:-4}" "$0" --as-share "$hand_ins" "$out" "$count" "$@")
# With afterok, one ungraded hand-in would leave the merge waiting for ever. The merge itself names
# any share that did not finish.
merge=$(sbatch --parsable --export=ALL --job-name=judge-merge --output="$logs/merge.log" \
  --dependency="afterany:${array%%;*}" "$0" --as-merge "$out" "$count")
echo "${merge%%;*}"
