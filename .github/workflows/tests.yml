# Tests each push. The reference cases are not in the repository, so they are skipped here.
name: tests

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        check: [.ci/run, .ci/full libcxx]
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.check }}

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: brew install catch2 fftw
      - name: Build
        run: >-
          python3 -m pip install --verbose '.[test]'
          --config-settings=build-dir=build/package
          --config-settings=cmake.define.SIXDOCK_TESTS=ON
      - run: ctest --test-dir build/package --output-on-failure --no-tests=error
      - run: python3 -m pytest tests/python/test_{api,examples}.py
