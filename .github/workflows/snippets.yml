# Checks the tutorials against the inventory, and rehearses them: real schedulers, simulated GPUs.
name: Snippets

on:
  push:
  pull_request:
  schedule:
    - cron: "23 4 * * 1" # the schedulers' packages move on even when the pages do not
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: snippets-${{ github.ref }}
  cancel-in-progress: true

jobs:
  rehearse:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    outputs:
      publish: ${{ steps.site.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install pooldocs, with PyTorch for the CPU
        run: |
          pip install --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
          pip install -r .github/requirements.txt

      - name: Check the pages against the inventory
        id: check
        run: pooldocs check --format github

      - name: Set up the sandbox
        id: sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap mmdebstrap gcc libc6-dev
          # Ubuntu 24.04 denies user namespaces to ordinary users. This machine is thrown away after the job.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          echo "month=$(date +%Y-%m)" >> "$GITHUB_OUTPUT"
      - name: Keep the Debian root for a month
        uses: actions/cache@v5
        with:
          path: ~/.cache/pooldocs
          key: debian-${{ steps.sandbox.outputs.month }}-${{ hashFiles('.github/requirements.txt', '**/rehearsal/packages.txt') }}
      - name: Get Debian's current signing keys, which Ubuntu's copy predates
        shell: bash
        run: |
          keyring=/usr/share/keyrings/debian-archive-keyring.gpg
          docker run --rm debian:testing-slim cat "$keyring" | sudo tee "$keyring" /etc/apt/trusted.gpg.d/debian.gpg > /dev/null

      - name: Rehearse the tutorials
        run: pooldocs test --install --stand-ins --record --format github --junit rehearsal.xml
      - name: Keep the JUnit report and the new records
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        uses: actions/upload-artifact@v6
        with:
          name: rehearsal
          path: |
            rehearsal.xml
            records/

      - name: Build the site
        run: mkdocs build --strict
      # The site names your hosts and drivers, so it is published only if you set this repository variable.
      - name: Hand the site over for publishing
        id: site
        if: vars.PUBLISH_SITE == 'true' && github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
        uses: actions/upload-pages-artifact@v4
        with:
          path: site

  publish:
    needs: rehearse
    if: needs.rehearse.outputs.publish == 'true'
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
