name: kgaudit
description: Audit how ready a site's structured data is for AI agents, and fail when it gets worse.

inputs:
  source:
    description: A URL, a folder of built HTML or a graph file. The settings file may give it instead.
  origin:
    description: The site's public URL, when the source is a folder or a staging server.
  config:
    description: A settings file, for every other option. The default is kgaudit.yaml, if there is one.
  output:
    description: The folder for the reports.
    default: kgaudit-report
  baseline:
    description: The folder that holds the audit to compare with. It is replaced only when the site is no worse.
    default: kgaudit-baseline
  fail-under:
    description: Fail when the score is below this.
  fail-on-regression:
    description: Fail when the site is worse than the baseline.
    default: "true"
  accept:
    description: Compare nothing, and make this audit the baseline.
    default: "false"

outputs:
  score:
    description: The score out of 100, if there is one.
    value: ${{ steps.audit.outputs.score }}
  verdict:
    description: better, same, worse or not_comparable; empty without a baseline.
    value: ${{ steps.audit.outputs.verdict }}
  baseline-updated:
    description: true when the baseline's folder now holds this audit.
    value: ${{ steps.audit.outputs.baseline-updated }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build kgaudit
      shell: bash
      run: GOBIN="$RUNNER_TEMP/kgaudit" go install -C "$GITHUB_ACTION_PATH" -buildvcs=false ./cmd/kgaudit
    - id: audit
      name: Audit
      shell: bash
      env:
        AUDIT_SOURCE: ${{ inputs.source }}
        AUDIT_ORIGIN: ${{ inputs.origin }}
        AUDIT_CONFIG: ${{ inputs.config }}
        AUDIT_OUTPUT: ${{ inputs.output }}
        AUDIT_BASELINE: ${{ inputs.baseline }}
        AUDIT_FAIL_UNDER: ${{ inputs.fail-under }}
        AUDIT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}
        AUDIT_ACCEPT: ${{ inputs.accept }}
      run: AUDIT_PROGRAM="$RUNNER_TEMP/kgaudit/kgaudit" bash "$GITHUB_ACTION_PATH/action/audit.sh"
