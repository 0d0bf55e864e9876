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
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      # Debian has Chromium as a package. The test of a full disk mounts a tmpfs.
      image: python:3.11-bookworm
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    env:
      UV_NO_CACHE: "1"  # Or torch would be on the disk twice.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - uses: actions/setup-go@v5
        with: {go-version-file: scripts/go-tools/go.mod, cache: false}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - name: Install Java and Maven
        run: apt-get update && apt-get install --yes --no-install-recommends default-jdk-headless maven
      - name: Trust the checkout
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
