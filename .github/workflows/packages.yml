# Builds the sdist, wheels and images, and keeps them as the run's artifacts. It publishes only for
# a tag, and only what the owner has set up: see CONTRIBUTING.md.
name: packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    container: quay.io/pypa/manylinux_2_28_x86_64
    strategy:
      fail-fast: false
      matrix:
        python: [cp310, cp311, cp312, cp313, cp314]
    env:
      PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - run: echo "/opt/python/$PYTHON-$PYTHON/bin" >>"$GITHUB_PATH"
      - run: dnf install --assumeyes --enablerepo=powertools ocl-icd-devel opencl-headers zlib-devel
      - name: Get micromamba, which brings CUDA 12
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: packaging/build-wheel dist
      - name: Test the wheel
        run: |
          python3 -m pip install pytest "$(echo dist/*.whl)[cuda12]"
          sixdock devices | grep '^cuda.*driver'
          python3 -m pytest tests/python/test_examples.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.python }}
          path: dist/*.whl
      - if: matrix.python == 'cp312'
        uses: actions/upload-artifact@v4
        with:
          name: wheel-source
          path: dist/*.tar.gz

  # With the cpu back end only. The settings are in pyproject.toml.
  wheel-macos-and-aarch64:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-15-intel, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: pipx run --spec 'cibuildwheel==3.*' cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl

  image:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        name: [cpu, cuda]
    env:
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - name: Make room for the CUDA Toolkit
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: containers/build images "$NAME"
      - name: Test the image
        run: podman run --rm --pull=never -v "$PWD/examples:/examples:ro" "localhost/sixdock:$NAME" /examples/run /work
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.name }}
          path: images/*.tar

  publish-wheels:
    if: github.ref_type == 'tag' && vars.PUBLISH_TO_PYPI == 'true'
    needs: [wheel, wheel-macos-and-aarch64]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  publish-images:
    if: github.ref_type == 'tag' && vars.IMAGE_REPOSITORY != ''
    needs: image
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: image-*
          merge-multiple: true
      - env:
          REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          LOGIN: ${{ secrets.IMAGE_LOGIN }}
        run: |
          for name in cpu cuda; do
            skopeo copy --dest-creds "$LOGIN" "oci-archive:sixdock-$name.tar" \
              "docker://$REPOSITORY:${GITHUB_REF_NAME#v}-$name"
          done
