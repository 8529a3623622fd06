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
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: build/opencv-wheels
          key: opencv-${{ matrix.os }}-${{ hashFiles('requirements.lock', 'packaging/slim_opencv.py') }}
      - if: runner.os != 'Windows'
        run: bash packaging/run bundle
      - if: runner.os == 'Windows'
        run: |
          python -m pip install --requirement requirements.lock --editable .
          python packaging/build.py
          python packaging/check_bundle.py
      - uses: actions/upload-artifact@v4
        with:
          name: tbreader-${{ runner.os }}
          path: dist/tbreader-*
