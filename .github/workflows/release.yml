# Builds the files of a release and attaches them to a draft. It publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: ${{ github.workflow }}

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      version: ${{ steps.version.outputs.version }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Compare the versions of the crate, the extension and the tag
        id: version
        run: |
          version=$(cargo metadata --no-deps --format-version 1 |
            jq -r '.packages[] | select(.name == "asmeant").version')
          if [ "$(jq -r .version editors/vscode/package.json)" != "$version" ]; then
            echo "::error file=editors/vscode/package.json::The version must be $version, as in Cargo.toml."
            exit 1
          fi
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag must be v$version, as in Cargo.toml."
            exit 1
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"

  build:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      NAME: asmeant-${{ needs.version.outputs.version }}-${{ matrix.target }}
    steps:
      - name: Keep the line endings of the files that are compiled in
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # The Linux binary is static, so its wheel is tagged for glibc as well as musl.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: stable
          target: ${{ matrix.target }}
          manylinux: musllinux_1_1
          args: --profile dist --out wheel ${{ runner.os == 'Linux' && '--compatibility manylinux_2_17' || '' }}
      - name: Archive the wheel's binary
        run: |
          mkdir dist "$NAME"
          cp wheel/*.whl dist
          python -m zipfile -e wheel/*.whl unpacked
          cp unpacked/*.data/scripts/asmeant* LICENSE README.md CHANGELOG.md "$NAME"
          chmod +x "$NAME"/asmeant*
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  smoke:
    needs: [version, build]
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    env:
      VERSION: ${{ needs.version.outputs.version }}
      NAME: asmeant-${{ needs.version.outputs.version }}-${{ matrix.target }}
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.target }}
      - name: Install the wheel and unpack the archive
        run: |
          python -m pip install --no-index ./*.whl
          if [ "$RUNNER_OS" = Windows ]; then python -m zipfile -e "$NAME.zip" .; else tar -xzf "$NAME.tar.gz"; fi
      - name: Find, fix and undo a fault with each
        run: |
          mkdir home
          printf 'agent:\n  max_turns: 60\n  max_turns: 60\n' > broken.yaml
          for asmeant in asmeant "./$NAME/asmeant"; do
            test "$("$asmeant" --version)" = "asmeant $VERSION"
            cp broken.yaml home/config.yaml
            status=0
            "$asmeant" check --home home --strict > report || status=$?
            test "$status" = 1
            grep duplicate-key report
            "$asmeant" fix --home home --strict
            test "$("$asmeant" get agent.max_turns --home home)" = 60
            "$asmeant" undo --home home
            cmp broken.yaml home/config.yaml
          done

  sdist:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install 'maturin<2' && maturin sdist --out dist
      - name: Install from the sdist, to see that it is whole
        env:
          MATURIN_PEP517_ARGS: --profile dev
        run: python -m pip install dist/*.tar.gz && asmeant --version
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist
          if-no-files-found: error

  vsix:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci --ignore-scripts && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v7
        with:
          name: vsix
          path: editors/vscode/*.vsix
          if-no-files-found: error

  draft:
    needs: [version, smoke, sdist, vsix]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum asmeant-* > SHA256SUMS
      - name: Attach the files to a draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: v${{ needs.version.outputs.version }}
        run: |
          case $(gh release view "$TAG" --json isDraft --jq .isDraft || true) in
            true) gh release edit "$TAG" --draft --target "$GITHUB_SHA" ;;
            false) echo "::error::$TAG is published, so its files stay as they are. Raise the version."; exit 1 ;;
            *) gh release create "$TAG" --draft --target "$GITHUB_SHA" --title "$TAG" --notes "See CHANGELOG.md." ;;
          esac
          gh release upload "$TAG" --clobber asmeant-* SHA256SUMS
