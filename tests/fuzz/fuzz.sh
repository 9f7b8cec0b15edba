#!/usr/bin/env bash
# Fuzzes one reader or decoder: fuzz.sh FUZZER TARGET SECONDS. Its inputs gather in build/fuzz/TARGET.
set -euo pipefail
fuzzer=$1 target=$2 seeds=tests/fuzz/seeds inputs=build/fuzz/$2

mkdir -p "$inputs"
while read -ra words; do
  for ((i = 1; i < ${#words[@]}; i += 2)); do
    path=${words[0]}/${words[i + 1]}
    [[ ${words[i]} != "$target" ]] || { echo "$path" && cat "$seeds/$path"; } >"$inputs/${path//\//-}"
  done
done <$seeds/list.txt

export FUZZ_TARGET=$target FUZZ_SECONDS=$3 UBSAN_OPTIONS=print_stacktrace=1
export ASAN_OPTIONS=handle_abort=1:quarantine_size_mb=32:malloc_context_size=4
"$fuzzer" "$inputs" -max_len=16384 -len_control=20 -print_funcs=0 \
  -malloc_limit_mb=256 -rss_limit_mb=1024 -print_final_stats=1 -artifact_prefix="$inputs-" \
  2>"$inputs.log" || { tail -n 60 "$inputs.log" && exit 1; }
echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$inputs.log") runs, no fault"
