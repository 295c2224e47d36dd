# Copy to .github/workflows/, and set two repository variables: SITE_URL, and
# KGAUDIT_REPOSITORY, the owner/name of the repository that holds kgaudit.
name: Structured data
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Make the site as it is now the baseline
        type: boolean
        default: false
permissions:
  contents: read
concurrency: kgaudit
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5 # for kgaudit.yaml
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.KGAUDIT_REPOSITORY }}
          path: .kgaudit
      # A cache cannot be overwritten, so each baseline has its own key and the newest is restored.
      - uses: actions/cache/restore@v4
        with:
          path: kgaudit-baseline
          key: kgaudit-baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: kgaudit-baseline-
      - id: audit
        uses: ./.kgaudit
        with:
          source: ${{ vars.SITE_URL }}
          accept: ${{ inputs.accept == true }}
      - if: ${{ !cancelled() && steps.audit.outputs.baseline-updated == 'true' }}
        uses: actions/cache/save@v4
        with:
          path: kgaudit-baseline
          key: kgaudit-baseline-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: kgaudit-report
          path: kgaudit-report
