#!/usr/bin/env bash
# Audits a site against a kept baseline, and moves the baseline on only when the
# site is no worse. docs/scheduling.md lists the AUDIT_* variables.
set -euo pipefail

output=${AUDIT_OUTPUT:-kgaudit-report}
baseline=${AUDIT_BASELINE:-kgaudit-baseline}

for switch in "${AUDIT_ACCEPT:-false}" "${AUDIT_FAIL_ON_REGRESSION:-true}"; do
  if [[ $switch != true && $switch != false ]]; then
    echo "accept and fail-on-regression are each true or false." >&2
    exit 2
  fi
done
# The baseline's folder gets replaced, so it must be nothing else.
if [[ $baseline -ef $output || $baseline == "$output" || -e $baseline && ! -f $baseline/snapshot.bin && -n $(ls -A "$baseline") ]]; then
  echo "The baseline needs a folder of its own, which holds an audit or nothing." >&2
  exit 2
fi

args=(audit "--output=$output" --force)
[[ -z ${AUDIT_ORIGIN:-} ]] || args+=("--origin=$AUDIT_ORIGIN")
[[ -z ${AUDIT_CONFIG:-} ]] || args+=("--config=$AUDIT_CONFIG")
[[ -z ${AUDIT_FAIL_UNDER:-} ]] || args+=("--fail-under=$AUDIT_FAIL_UNDER")
compared=false
if [[ ${AUDIT_ACCEPT:-} == true ]]; then
  echo "Accepting the site as it is: this audit becomes the baseline."
elif [[ -f $baseline/snapshot.bin ]]; then
  compared=true
  args+=("--baseline=$baseline")
  [[ ${AUDIT_FAIL_ON_REGRESSION:-} == false ]] || args+=(--fail-on-regression)
else
  echo "${GITHUB_ACTIONS:+::warning::}There is no baseline, so nothing is compared. This audit becomes the baseline."
fi
[[ -z ${AUDIT_SOURCE:-} ]] || args+=(-- "$AUDIT_SOURCE")

code=0
"${AUDIT_PROGRAM:-kgaudit}" "${args[@]}" || code=$?

# field prints a plain value from the top level of one of kgaudit's JSON files.
field() { sed -n "s/^ \"$1\": \"\{0,1\}\([a-z0-9_]*\).*/\1/p" "$output/$2"; }

score='' verdict='' updated=false
if ((code <= 1)); then
  score=$(field score result.json)
  [[ $compared == false ]] || verdict=$(field verdict diff.json)
  if [[ $compared == false || $code == 0 && ($verdict == same || $verdict == better) ]]; then
    mkdir -p "$baseline"
    rm -rf "$baseline"
    cp -R "$output" "$baseline"
    updated=true
  else
    echo "The baseline stays as it was. If the change is meant, run once with accept set to true."
  fi
fi
if [[ -n ${GITHUB_OUTPUT:-} ]]; then
  printf 'score=%s\nverdict=%s\nbaseline-updated=%s\n' "${score#null}" "$verdict" "$updated" >>"$GITHUB_OUTPUT"
fi
exit "$code"
