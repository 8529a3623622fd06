name: bundle
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: >-
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0
          libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0
      - run: uv pip install --requirement requirements.lock --editable .
      - run: python packaging/build.py
      - run: python packaging/check_bundle.py dist/tbreader
      - run: tar -czf tbreader-${{ runner.os }}.tar.gz -C dist tbreader
      - uses: actions/upload-artifact@v4
        with:
          name: tbreader-${{ runner.os }}
          path: tbreader-*.tar.gz
