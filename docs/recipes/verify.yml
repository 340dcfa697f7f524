# Copy to .github/workflows/verify.yml, and set the repository variable JUDGE_REPOSITORY to the
# Git URL that you install judge from.
name: verify

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - name: Keep the judge and its compiled programs between runs
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/judge
            ~/judge-install
          key: judge-${{ runner.os }}-${{ github.run_id }}
          restore-keys: judge-${{ runner.os }}-

      - name: Install the judge
        env:
          JUDGE_REPOSITORY: ${{ vars.JUDGE_REPOSITORY }}
        run: |
          cargo install --locked --root "$HOME/judge-install" --git "${JUDGE_REPOSITORY:?}" judge
          echo "$HOME/judge-install/bin" >> "$GITHUB_PATH"

      # Faults and warnings also appear as annotations on their files.
      - name: Verify
        run: judge verify --strict --format junit > verify.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verify
          path: verify.xml
