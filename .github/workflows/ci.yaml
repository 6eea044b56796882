name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # .ci/run installs Debian's packages, and buildah needs to mount.
    container:
      image: debian:12
      options: --privileged --init
    env:
      # The public logs are not in the repository.
      TEST_DATA: none
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates curl git maven openjdk-17-jdk-headless python3
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the earlier releases.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - uses: graalvm/setup-graalvm@v1
        with:
          distribution: graalvm-community
          java-version: "25"
          set-java-home: "false"
      - run: bash .ci/run
