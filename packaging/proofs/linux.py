"""Proofs in a clean Debian. They need root."""

import configparser
import ctypes
import http.client
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from checks import (REPOSITORY, check_licences, check_main_job, check_portable_licences, check_version, check_window,
                    display, expect, package, receive_orders, run, sdk, send_order, serving)
from root import Root

DATA = "/home/user/.local/share/busbar"
CLONE_NEWNET = 0x40000000
NOT_LOOPBACK = "198.51.100.1"


def complete(root: Root, *words: str) -> list[str]:
    script = """. /usr/share/bash-completion/completions/busbar; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _busbar busbar "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    return root.run("bash", "-c", script, "-", "busbar", *words).split()


def check_desktop_entry(root: Root, window: str) -> None:
    """`window` is what check_window() returned."""
    file, = root.path.glob("usr/share/applications/*busbar*")
    run("desktop-file-validate", file)
    run("appstreamcli", "validate", "--no-net", *root.path.glob("usr/share/metainfo/*busbar*"))
    desktop = configparser.ConfigParser()
    desktop.read(file)
    entry = desktop["Desktop Entry"]
    # X11 matches a window by its class, and Wayland by the name of the file, which the program must therefore hold.
    program = root.file(f"/usr/bin/{entry['Exec']}").read_bytes()
    expect(f'"{entry["StartupWMClass"]}"' in window and file.stem.encode() in program,
           "the desktop entry and AppStream data are valid, and name the window")
    expect("Icon (" in window and root.file(f"/usr/share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").exists(),
           "the window and the entry have an icon")


def prove_deb() -> None:
    headless, explorer = package("busbar_*.deb"), package("busbar-explorer_*.deb")
    print(run("lintian", "--allow-root", "--fail-on", "error", headless, explorer), end="")
    root = Root("deb")
    busbar = root.as_user("busbar")

    root.install(headless)
    expect(not re.search(r"libqt6gui|libx11|libgl1", root.run("dpkg-query", "-W")), "busbar brings no GUI library")
    check_version(busbar, headless)
    check_licences(root.file("/usr/share/doc/busbar/licenses"))
    check_main_job(busbar, "/usr/share/doc/busbar", DATA)
    expect(complete(root, "rules", "li") == ["lint"] and complete(root, "serve", "--mem") == ["--memory"],
           "bash completes commands and options")
    run("zsh", "-n", root.file("/usr/share/zsh/vendor-completions/_busbar"))
    expect("--topology FILE" in run("man", root.file("/usr/share/man/man1/busbar.1.gz")), "the manual page has options")

    root.install(explorer)
    check_version(root.as_user("busbar-explorer"), explorer)
    check_licences(root.file("/usr/share/doc/busbar-explorer/licenses"))
    with display():
        check_desktop_entry(root, check_window("deb", root.as_user("busbar-explorer", "--port", "0"), busbar, DATA))

    root.run("dpkg", "--purge", "busbar-explorer", "busbar")
    expect(not list(root.path.glob("usr/**/*busbar*")), "purging leaves nothing in /usr")
    expect(root.file(f"{DATA}/keys.json").exists(), "the user's data stays")


def prove_tarball(release: str) -> None:
    tarball = package("busbar-*.tar.gz")
    name = f"tarball-{release}"
    root = Root(name, release)
    folder = "/opt/any name"
    root.file(folder).mkdir()
    run("tar", "-xf", tarball, "-C", root.file(folder), "--strip-components=1")
    root.file("/usr/local/bin/busbar").symlink_to(f"{folder}/bin/busbar")
    busbar = root.as_user("busbar")

    check_version(busbar, tarball)
    check_portable_licences(root.file(folder))
    check_main_job(busbar, f"{folder}/share/doc/busbar", DATA)
    root.install("fontconfig-config", "fonts-dejavu-core", "xkb-data")  # Data that any desktop has; no libraries.
    with display():
        check_window(name, root.as_user(f"{folder}/bin/busbar-explorer", "--port", "0"), busbar, DATA)


@contextmanager
def own_network() -> Iterator[None]:
    """Cuts this thread and its children off from every network, so that the default ports are free and private."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as original:
        expect(libc.unshare(CLONE_NEWNET) == 0, "the proof has a network of its own")
        try:
            run("ip", "link", "set", "lo", "up")
            interfaces = [link["ifname"] for link in json.loads(run("ip", "-json", "link", "show", "up"))]
            expect(interfaces == ["lo"], "loopback is its only interface")
            run("ip", "address", "add", f"{NOT_LOOPBACK}/32", "dev", "lo")
            yield
        finally:
            libc.setns(original.fileno(), CLONE_NEWNET)


def prove_container() -> None:
    """What the Dockerfile's last stage holds, without a container engine."""
    root = Root("container")
    root.install(package("busbar_*.deb"))
    shutil.copy(REPOSITORY / "packaging/docker/entrypoint", root.file("/usr/local/bin"))
    config = root.file("/ServiceBus_Emulator/ConfigFiles/Config.json")
    config.parent.mkdir(parents=True)
    subscription = {"Name": "harbour-foods"}
    config.write_text(json.dumps({"UserConfig": {"Namespaces": [
        {"Name": "sbemulatorns", "Topics": [{"Name": "purchase-orders", "Subscriptions": [subscription]}]}]}}))
    # As in a container, the broker is process 1 at every start.
    # A change of user cancels --kill-child; setpriv renews it.
    container = ["unshare", "--pid", "--kill-child",
                 *root.as_user("BUSBAR_ALLOW_HOSTS=one,two", "setpriv", "--pdeathsig", "KILL", "entrypoint")]
    connection = (f"Endpoint=sb://{NOT_LOOPBACK};SharedAccessKeyName=RootManageSharedAccessKey;"
                  "SharedAccessKey=SAS_KEY_VALUE;UseDevelopmentEmulator=true;")

    def status_for(name: str) -> int:
        with closing(http.client.HTTPConnection(NOT_LOOPBACK, 5300)) as client:
            client.request("GET", "/health", headers={"Host": name})
            return client.getresponse().status

    sdk("")  # Installs the SDK while there is a network.
    with own_network():
        with serving(*container):
            send_order(connection, "from next door")
            expect([status_for(name) for name in ("sb-emulator", "two", "three")] == [200, 200, 403],
                   "it answers to the emulator's name and to added ones only")
            run(*root.as_user("busbar", "clock"))
        with serving(*container):
            expect(receive_orders(connection, 1) == ["from next door"],
                   "the public key works from another address, and a killed container keeps its messages")


def prove_source() -> None:
    """The README's two commands, on a clone of the last commit."""
    root = Root("source")
    for updates in Path("/etc/apt/sources.list.d").glob("debian.sources"):  # So that it has this machine's compiler.
        shutil.copy(updates, root.file(str(updates)))
        root.file("/etc/apt/sources.list").unlink()
    root.install("git", "ca-certificates")
    run("git", "clone", "--quiet", "--bare", "--no-hardlinks", REPOSITORY, root.file("/srv/busbar.git"))
    # It borrows the compiler cache, read-only. That knows a unity build only at the same path.
    root.run("git", "clone", "--quiet", "file:///srv/busbar.git", str(REPOSITORY))
    cache, borrowed = run("ccache", "--get-config", "cache_dir").strip(), root.file("/var/cache/ccache")
    borrowed.mkdir()

    def dev(arguments: str) -> list[str]:
        inside = root.command("CCACHE_DIR=/var/cache/ccache", "CCACHE_READONLY=1", "CCACHE_NOSTATS=1",
                              "CCACHE_TEMPDIR=/tmp", "sh", "-c", f'cd "$0" && exec ./dev {arguments}', str(REPOSITORY))
        return ["unshare", "--mount", "sh", "-c", 'mount --bind -r "$1" "$2" && shift 2 && exec "$@"', "-", cache,
                str(borrowed), *inside]

    with display():
        check_window("source", dev("run --port 0 >&2"), root.command(f"{REPOSITORY}/build/release/bin/busbar"),
                     "/root/.local/share/busbar", patience=3000)
    print(*run(*dev("test")).splitlines()[-20:], sep="\n")
