name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # one test builds the course of the last release
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v3 # for the tools that Ubuntu does not package
      - run: bash .ci/run
      - id: pages
        if: github.event_name == 'push'
        uses: actions/configure-pages@v6
      - if: github.event_name == 'push'
        run: echo "SITE_URL=$BASE_URL/" >> "$GITHUB_ENV"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - run: .venv/bin/playground build --site-dir public
      - run: .venv/bin/playground test --built-site=public -n 2
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: test-results
          path: test-results
          if-no-files-found: ignore
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    needs: test
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
