"""A clean Debian, made by debootstrap. It needs root."""

import os
import shutil
from pathlib import Path

from checks import WORK, empty_folder, run

# With these it reaches the package registries the way this machine does.
NETWORK_SETTINGS = [Path("/etc/hosts"), Path("/etc/resolv.conf"), Path("/etc/apt/apt.conf.d"),
                    Path("/usr/local/share/ca-certificates")]


class Root:
    """A fresh copy of the minimal system, with an ordinary account named user."""

    def __init__(self, name: str, release: str = "bookworm") -> None:
        base = WORK / release
        if not base.exists():
            partial = empty_folder(f"{release}.partial")
            run("unshare", "--mount", "debootstrap", "--variant=minbase", release, partial)
            partial.rename(base)
        self.path = empty_folder(name)
        run("cp", "-a", f"{base}/.", self.path)
        run("cp", "-rL", "--parents", *filter(Path.exists, NETWORK_SETTINGS), self.path)
        (self.path / "etc/dpkg/dpkg.cfg.d/throwaway").write_text("force-unsafe-io\n")
        self.run("useradd", "--uid", "1000", "--create-home", "user")

    def file(self, path: str) -> Path:
        """Where an absolute path inside it is, seen from outside."""
        return self.path / path.removeprefix("/")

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
