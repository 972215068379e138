# Copy this to .github/workflows/. It runs a sweep on every pull request, and fails if a limit breaks
# or a figure moves. Set the repository variable STEEL_SWEEP_REPOSITORY to where steel-sweep is kept.
name: Solver settings
on: [pull_request]
permissions:
  contents: read

jobs:
  sweep:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.STEEL_SWEEP_REPOSITORY }}
          path: steel-sweep
      - name: Build steel-sweep
        run: |
          steel-sweep/scripts/run --version
          echo "$PWD/steel-sweep/build" >> "$GITHUB_PATH"
      - name: Meet the limits
        run: steel-sweep sweeps/stack.yaml --no-cost --out new --format md >> "$GITHUB_STEP_SUMMARY"
      - name: Match the baseline
        if: ${{ !cancelled() }}
        run: steel-sweep compare baseline.json new --rel-tol 2% --out changes --format md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: steel-sweep
          path: |
            new
            changes
