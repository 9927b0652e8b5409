name: Native
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  native:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: graalvm/setup-graalvm@v1
        with: {distribution: graalvm-community, java-version: 25, cache: maven}
      # The tests named *IT run the binary in place of the jar.
      - run: ./mvnw --batch-mode --no-transfer-progress -Dquick -Pnative verify -Dtest=ArchitectureTest
