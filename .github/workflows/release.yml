name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The Linux programs need a C library as new as the one here, which is Debian 12's glibc 2.36.
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --locked rccars-game | sed 's/.*[#@]//')"
      - run: ./dev package
      - run: ./dev windows zip
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: |
            target/package/*.tar.gz
            target/package/*.zip
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - run: sha256sum -- *.tar.gz *.zip >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
