# Copy to .github/workflows/grade.yml in a private repository that holds handins.zip, and set the
# repository variable JUDGE_REPOSITORY to the Git URL that you install judge from.
name: grade

on: workflow_dispatch

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - name: Build the judge once, for every share
        env:
          JUDGE_REPOSITORY: ${{ vars.JUDGE_REPOSITORY }}
        run: cargo install --locked --root . --git "${JUDGE_REPOSITORY:?}" judge
      - uses: actions/upload-artifact@v4
        with:
          name: judge
          path: bin/judge

  share:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: judge
          path: bin
      # Exit code 3 means that someone is ungraded. The merge reports that for the whole class.
      - name: Grade one share
        env:
          SHARD: ${{ matrix.index }}/${{ strategy.job-total }}
        run: |
          chmod +x bin/judge
          bin/judge grade handins.zip --shard "$SHARD" --out share || test $? = 3
      - uses: actions/upload-artifact@v4
        with:
          name: share-${{ matrix.index }}
          path: share

  merge:
    needs: share
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - name: Merge the shares
        run: |
          chmod +x judge/judge
          judge/judge merge share-* --out marks
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: marks
          path: marks
