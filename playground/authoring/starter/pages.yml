name: Verify and deploy

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest # has Chrome and Node already
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14" # the browser's version, so that packages resolve alike
          cache: pip
      - run: pip install -r requirements.txt
      - run: playground check
      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6
      - if: github.event_name != 'pull_request'
        run: echo "SITE_URL=$BASE_URL/" >> "$GITHUB_ENV"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - run: playground build --site-dir public
      - run: playground test --built-site=public -n auto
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
    needs: verify
    if: github.event_name != 'pull_request'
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
