# Builds the packages. For a tag such as v0.1.0, it also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 150
    env:
      XDG_CACHE_HOME: /cache
      DEBFULLNAME: ${{ vars.DEBFULLNAME }}
      DEBEMAIL: ${{ vars.DEBEMAIL }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
      # The month is in the key so that Debian's security updates reach the Windows libraries.
      - id: month
        run: date +month=%Y-%m >>"$GITHUB_OUTPUT"
      - uses: actions/cache@v4
        with:
          path: |
            /cache/busbar/windows/sdk
            /cache/busbar/windows/done
            /cache/busbar/windows/src/*/debian
          key: windows-sdk-${{ steps.month.outputs.month }}-${{ hashFiles('packaging/windows/build-sdk', 'packaging/windows/**/*.cmake', 'packaging/windows/**/CMakeLists.txt') }}
      # Debian has no .NET, and with CI set its suites would fail instead of being skipped.
      - run: env -u CI ./dev test
      - name: Check that the tag names the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cat build/release/version.txt)"
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/
          if-no-files-found: error

  try-on-windows:
    needs: packages
    runs-on: windows-2022
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Install, then pass a message through the broker
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Start-Process (Get-Item busbar-*-setup.exe) /S -Wait
          $installed = "$env:LOCALAPPDATA\Programs\Busbar"
          $env:PATH = "$installed\bin;$env:PATH"
          $broker = Start-Process busbar "serve --topology $installed\share\doc\busbar\resources\sample\topology.json" -PassThru
          curl.exe --silent --fail --retry 30 --retry-delay 1 --retry-all-errors http://localhost:5300/health
          busbar send invoices hello
          if ((busbar receive invoices --body) -ne 'hello') { throw 'The message did not come back.' }
          Stop-Process $broker

  build-on-windows:
    runs-on: windows-2022
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: pactoys
      - run: xargs pacboy -S --needed --noconfirm <packaging/windows/msys2-packages.txt
      - run: cmake --preset windows && cmake --build --preset windows
      - run: build/windows/bin/busbar --version

  container:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t busbar -f packaging/docker/Dockerfile .
      - run: docker run -d -p 127.0.0.1:5300:5300 busbar
      - run: curl --silent --fail --retry 30 --retry-delay 1 --retry-all-errors http://localhost:5300/health

  draft:
    if: github.ref_type == 'tag'
    needs: [packages, try-on-windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: build/packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md build/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
