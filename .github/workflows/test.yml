# Runs the README's commands as a newcomer would, on Linux and on a Mac.
name: Test

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      # Nobody is there to be asked about a missing package.
      NEXTOK_INSTALL: 1
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - run: make grade

      # -k, so that one run shows every test that fails.
      - run: make -k test
