# Runs the steps of .ci/run in lanes: the steps of a lane one after another, and the lanes side by side.
# shellcheck shell=bash

logs=${work:?}/logs
rm -rf "$logs"
mkdir -p "$logs"

# Without ninja's line for each file.
log_show() {
    printf '\n==== %s\n' "$1"
    sed -E '/^\[[0-9]+\/[0-9]+\] /d' "$logs/$1.log"
}

# Leaves the step's log, and a line in the summary. A failure's log is kept for the end, where people look.
lane_step() {
    local TIMEFORMAT='%0R %0U %0S' status result=ok real user system
    echo "starting $1, into $logs/$1.log"
    # Not "step || ...": bash would then ignore set -e all through the step.
    set +e
    { time { (set -e && "step_$1") </dev/null &>"$logs/$1.log" 3>&-; }; } 2>"$logs/$1.time"
    status=$?
    set -e
    [[ $status -eq 0 ]] || result=FAILED
    read -r real user system < <(tail -n 1 "$logs/$1.time")
    {
        flock 4
        [[ $status -ne 0 ]] || log_show "$1"
        printf '%-10s %4d s, %4d s of CPU  %s\n' "$1" "$real" $((user + system)) "$result" | tee -a "$logs/summary"
    } 4<"$logs"
}

# usage: lanes_run 'STEP...'...    A pipeline, since background jobs would ignore Ctrl-C.
lanes_run() {
    [[ $# -gt 0 ]] || return 0
    local step
    { for step in $1; do lane_step "$step"; done >&3 | lanes_run "${@:2}"; } 3>&1
}

# Fails if a step has.
lanes_report() {
    local step failed
    mapfile -t failed < <(awk '$NF == "FAILED" { print $1 }' "$logs/summary")
    for step in "${failed[@]}"; do log_show "$step"; done
    printf '\n%s\n%-10s %4d s\n' "$(<"$logs/summary")" total "$SECONDS"
    [[ ${#failed[@]} -eq 0 ]] || die "To repeat what failed: .ci/run ${failed[*]}"
}
