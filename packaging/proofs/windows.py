"""Proofs under Wine, each in a new prefix."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from checks import (REPOSITORY, SAMPLE, WORK, Command, check_main_job, check_portable_licences, check_version,
                    check_window, display, empty_folder, expect, package, run, serving)

ENVIRONMENT_KEY = r"HKCU\Environment"
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Busbar"
FONTS = {"MS Shell Dlg 2": "DejaVu Sans", "Tahoma": "DejaVu Sans", "Courier New": "DejaVu Sans Mono"}


@contextmanager
def new_prefix(name: str) -> Iterator[Path]:
    """Yields the user's AppData folder."""
    prefix = empty_folder(name)
    os.environ.update(WINEPREFIX=str(prefix), WINEARCH="win64", WINEDEBUG="-all", LANG="C.UTF-8",
                      WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
    with display():
        try:
            # Wine's services inherit the output of whatever starts them, so they start here and stay.
            for command in (["wineserver", "--persistent"], ["wineboot", "--init"], ["winecfg", "-v", "win10"]):
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            for missing, stand_in in FONTS.items():
                run("wine", "reg", "add", r"HKCU\Software\Wine\Fonts\Replacements", "/v", missing, "/d", stand_in)
            yield next(prefix.glob("drive_c/users/*/AppData/Local")).parent
        finally:
            run("wineserver", "--kill")


def windows_path(path: Path) -> str:
    return run("winepath", "--windows", path).strip()


def registry_value(key: str, name: str) -> str:
    """Empty if there is none."""
    printed = subprocess.run(["wine", "reg", "query", key, "/v", name], capture_output=True, text=True).stdout
    return printed.partition("_SZ")[2].strip()


def prove_installer() -> None:
    installer = package("busbar-*-setup.exe")
    with new_prefix("installer") as app_data:
        folder, data = app_data / "Local/Programs/Busbar", app_data / "Local/busbar"
        shortcut = app_data / "Roaming/Microsoft/Windows/Start Menu/Programs/Busbar.lnk"
        busbar: list[str | Path] = ["wine", folder / "bin/busbar.exe"]
        # Longer than NSIS's strings, and with a variable that must stay unexpanded.
        path = ";".join(rf"%SystemDrive%\tools\number {number}" for number in range(100))
        run("wine", "reg", "add", ENVIRONMENT_KEY, "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", path, "/f")

        run("wine", installer, "/S")
        expect(shortcut.exists(), "it installs silently, with a Start menu entry")
        expect(registry_value(UNINSTALL_KEY, "DisplayVersion") in installer.name.split("-"), "Windows lists it")
        expect(registry_value(ENVIRONMENT_KEY, "Path") == path, "the PATH is left alone unless asked")
        check_version(busbar, installer)
        check_portable_licences(folder)
        check_main_job(busbar, windows_path(folder / "share/doc/busbar"), windows_path(data))
        check_window("installer", ["wine", folder / "bin/busbar-explorer.exe", "--port", "0"], busbar,
                     windows_path(data))

        with serving(*busbar, "serve", "--port", "0"):
            expect(subprocess.run(["wine", installer, "/S"]).returncode == 2, "it refuses to replace a running broker")
        for options in (("/PATH",), ()):
            run("wine", installer, "/S", *options)
            expect(registry_value(ENVIRONMENT_KEY, "Path") == f"{path};{windows_path(folder / 'bin')}",
                   f"installed again with {list(options)}, it is on the PATH once")

        (folder / "mine.txt").touch()
        # In place, so that it can be waited for; it then cannot delete itself. The folder must come without quotes.
        run("wine", folder / "uninstall.exe", "/S", *f"_?={windows_path(folder)}".split(" "))
        expect({file.name for file in folder.iterdir()} == {"mine.txt", "uninstall.exe"}, "it removes only its files")
        expect(not shortcut.exists() and not registry_value(UNINSTALL_KEY, "DisplayName"), "its entries are gone")
        expect(registry_value(ENVIRONMENT_KEY, "Path") == path, "the PATH is as it was")
        expect((data / "keys.json").exists(), "the user's data stays")


def check_text_and_bytes(busbar: Command, documents: str, data: str) -> None:
    """Windows would narrow arguments to a code page, and change line ends in pipes."""
    text, binary = "日本語 *", bytes(range(256)) + b"\r\n"
    with serving(*busbar, "serve", "--port", "0", "--data", data, "--topology", f"{documents}/{SAMPLE}"):
        run(*busbar, "send", "invoices", text, "--data", data)
        expect(run(*busbar, "receive", "invoices", "--body", "--data", data).strip() == text,
               "arguments and paths may be in any language")
        subprocess.run([*busbar, "send", "invoices", "--file", "-", "--data", data], input=binary, check=True)
        expect(subprocess.check_output([*busbar, "receive", "invoices", "--body", "--data", data]) == binary,
               "pipes carry bytes unchanged")


def prove_zip() -> None:
    archive = package("busbar-*.zip")
    with new_prefix("zip") as app_data:
        run("unzip", "-q", archive, "-d", app_data / "äny name")
        folder, data = app_data / "äny name" / archive.stem, app_data / "Local/busbar"
        busbar: list[str | Path] = ["wine", folder / "bin/busbar.exe"]
        check_version(busbar, archive)
        check_portable_licences(folder)
        documents = windows_path(folder / "share/doc/busbar")
        check_main_job(busbar, documents, windows_path(data))
        check_text_and_bytes(busbar, documents, windows_path(app_data) + "\\データ")
        check_window("zip", ["wine", folder / "bin/busbar-explorer.exe", "--port", "0"], busbar, windows_path(data))


def prove_wine_tests() -> None:
    """The engine's and the store's tests, from the build that `./dev package windows` configured."""
    build, sdk = REPOSITORY / "build/cross", WORK.parent / "windows/sdk"
    run("cmake", "--build", build, "--target", "broker_tests")
    runtimes = [Path(run("x86_64-w64-mingw32-g++-posix", f"-print-file-name={name}").strip()).resolve().parent
                for name in ("libstdc++-6.dll", "libwinpthread-1.dll")]
    with new_prefix("tests"):
        # Wine hides variables that start with QT_, and passes on those that start with WINEQT_.
        print(run("ctest", "--test-dir", build, "-R", "^(engine|store)/", "--output-on-failure", "--no-tests=error",
                  "--parallel", "4",  # They mostly wait for Wine's server.
                  WINEPATH=";".join(map(windows_path, [sdk / "bin", *runtimes])), WINEQT_FORCE_STDERR_LOGGING="1",
                  WINEQT_ENABLE_REGEXP_JIT="0",  # As in the programs: see no_regex_jit.cpp.
                  WINEQT_PLUGIN_PATH=windows_path(sdk / "plugins")))
