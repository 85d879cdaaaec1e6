"""Proofs in a clean Debian 12, made by debootstrap. They need root."""

import ctypes
import http.client
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from checks import (REPOSITORY, WORK, check_main_job, check_version, check_window, display, empty_folder, expect,
                    package, receive_orders, run, sdk, send_order, serving)

DATA = "/home/user/.local/share/busbar"
CLONE_NEWNET = 0x40000000
NOT_LOOPBACK = "198.51.100.1"


class Root:
    """A fresh copy of the minimal system, with an ordinary account named user."""

    def __init__(self, name: str) -> None:
        base = WORK / "base"
        if not base.exists():
            partial = empty_folder("base.partial")
            run("unshare", "--mount", "debootstrap", "--variant=minbase", "bookworm", partial)
            partial.rename(base)
        self.path = empty_folder(name)
        run("cp", "-a", f"{base}/.", self.path)
        # It reaches Debian's archive the way this machine does.
        for setting in ("/etc/hosts", "/etc/resolv.conf", "/etc/apt/apt.conf.d"):
            run("cp", "-rL", "--parents", setting, self.path)
        self.run("useradd", "--uid", "1000", "--create-home", "user")

    def command(self, *command: str, user: int = 0) -> list[str]:
        """The mount of /proc is private to the command, so nothing is left mounted."""
        variables = [f"HOME={'/home/user' if user else '/root'}", "PATH=/usr/local/bin:/usr/sbin:/usr/bin",
                     "LANG=C.UTF-8", "DEBIAN_FRONTEND=noninteractive", f"DISPLAY={os.environ.get('DISPLAY', '')}"]
        return ["unshare", "--mount-proc", f"--root={self.path}", f"--setuid={user}", f"--setgid={user}",
                "env", "-i", *variables, *command]

    def as_user(self, *command: str) -> list[str]:
        return self.command(*command, user=1000)

    def run(self, *command: str) -> str:
        return run(*self.command(*command))

    def install(self, *packages: str | Path) -> None:
        for file in packages:
            if isinstance(file, Path):
                shutil.copy(file, self.path / "tmp")
        self.run("apt-get", "update")
        self.run("apt-get", "install", "-y", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0",
                 *(f"/tmp/{each.name}" if isinstance(each, Path) else each for each in packages))


def complete(root: Root, *words: str) -> list[str]:
    script = """. /usr/share/bash-completion/completions/busbar; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _busbar busbar "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    return root.run("bash", "-c", script, "-", "busbar", *words).split()


def prove_deb() -> None:
    headless, explorer = package("busbar_*.deb"), package("busbar-explorer_*.deb")
    print(run("lintian", "--allow-root", "--fail-on", "error", headless, explorer), end="")
    root = Root("deb")
    busbar = root.as_user("busbar")

    root.install(headless)
    expect(not re.search(r"libqt6gui|libx11|libgl1", root.run("dpkg-query", "-W")), "busbar brings no GUI library")
    check_version(busbar, headless)
    check_main_job(busbar, "/usr/share/doc/busbar", DATA)
    expect(complete(root, "rules", "li") == ["lint"] and complete(root, "serve", "--mem") == ["--memory"],
           "bash completes commands and options")
    expect("--topology FILE" in run("man", root.path / "usr/share/man/man1/busbar.1.gz"), "the manual page has options")

    root.install(explorer)
    run("desktop-file-validate", *root.path.glob("usr/share/applications/*busbar*"))
    with display():
        check_window("deb", root.as_user("busbar-explorer", "--port", "0"), busbar, DATA)

    root.run("dpkg", "--purge", "busbar-explorer", "busbar")
    expect(not list(root.path.glob("usr/**/*busbar*")), "purging leaves nothing in /usr")
    expect((root.path / DATA[1:] / "keys.json").exists(), "the user's data stays")


def prove_tarball() -> None:
    tarball = package("busbar-*.tar.gz")
    root = Root("tarball")
    folder = "/opt/any name"
    (root.path / folder[1:]).mkdir()
    run("tar", "-xf", tarball, "-C", root.path / folder[1:], "--strip-components=1")
    (root.path / "usr/local/bin/busbar").symlink_to(f"{folder}/bin/busbar")
    busbar = root.as_user("busbar")

    check_version(busbar, tarball)
    check_main_job(busbar, f"{folder}/share/doc/busbar", DATA)
    root.install("fontconfig-config", "fonts-dejavu-core", "xkb-data")  # Data that any desktop has; no libraries.
    with display():
        check_window("tarball", root.as_user(f"{folder}/bin/busbar-explorer", "--port", "0"), busbar, DATA)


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
    shutil.copy(REPOSITORY / "packaging/docker/entrypoint", root.path / "usr/local/bin")
    config = root.path / "ServiceBus_Emulator/ConfigFiles/Config.json"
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
    """The README's two commands, on a clone of the last commit. It compiles everything."""
    root = Root("source")
    root.install("git", "ca-certificates")
    run("git", "clone", "--quiet", "--bare", "--no-hardlinks", REPOSITORY, root.path / "srv/busbar.git")
    root.run("git", "clone", "--quiet", "file:///srv/busbar.git", "/root/busbar")
    with display():
        check_window("source", root.command("sh", "-c", "exec /root/busbar/dev run --port 0 >&2"),
                     root.command("/root/busbar/build/release/bin/busbar"), "/root/.local/share/busbar")
    print(*root.run("/root/busbar/dev", "test").splitlines()[-15:], sep="\n")
