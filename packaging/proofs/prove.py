"""Tries the packages in build/packages as a user would, outside the checkout. See docs/packaging.md."""

import argparse
import signal
import sys
import time
import traceback
from collections.abc import Callable

import linux
import windows
from checks import Failure

PROOFS: dict[str, Callable[[], None]] = {
    "deb": linux.prove_deb,
    "tarball": lambda: linux.prove_tarball("bookworm"),
    "tarball-13": lambda: linux.prove_tarball("trixie"),
    "container": linux.prove_container,
    "source": linux.prove_source,
    "installer": windows.prove_installer,
    "zip": windows.prove_zip,
    "wine-tests": windows.prove_wine_tests,
}
PACKAGE_PROOFS = [name for name in PROOFS if name != "source"]


def passes(name: str) -> bool:
    print(f"== {name}", flush=True)
    started = time.monotonic()
    signal.alarm(15 * 60 if name in PACKAGE_PROOFS else 90 * 60)  # `source` may have to compile everything.
    try:
        PROOFS[name]()
    except Exception as error:
        print(error if isinstance(error, Failure) else traceback.format_exc(), flush=True)
        return False
    print(f"{name} passed in {time.monotonic() - started:.0f} s", flush=True)
    return True


def give_up(*_: object) -> None:
    raise Failure("it took too long")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proofs", nargs="*", metavar="NAME", help=f"{', '.join(PROOFS)} (default: all but source)")
    names = parser.parse_args().proofs or PACKAGE_PROOFS
    if unknown := set(names) - set(PROOFS):
        parser.error(f"{min(unknown)} is not one of {', '.join(PROOFS)}")
    signal.signal(signal.SIGALRM, give_up)
    failed = [name for name in names if not passes(name)]
    print(f"{len(names) - len(failed)} passed, {len(failed)} failed", *failed)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
