# Shows the grade on the visible cases after each push, and is green only when all of them pass.
name: Grade

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install the packages
        run: |
          mkdir -p build
          sudo sh grader/setup/packages.sh student

      - name: Grade
        run: |
          status=0
          make grade STRICT=1 > build/report.txt 2>&1 || status=$?
          cat build/report.txt
          # Indented, the report is a code block, whatever your functions printed.
          {
            printf '## Grade on the visible cases\n\n'
            sed -e '/^make: \*\*\*/d' -e 's/^/    /' build/report.txt
          } >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
