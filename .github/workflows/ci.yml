name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  debian:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    steps:
      - name: Install git, which gives the checkout the repository that the linters list files from
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends git ca-certificates
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: .ci/run
