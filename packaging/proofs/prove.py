"""Tries the packages in build/packages as a user would, outside the checkout. See docs/packaging.md."""

import argparse

import linux
import windows

PROOFS = {
    "deb": linux.prove_deb,
    "tarball": linux.prove_tarball,
    "container": linux.prove_container,
    "source": linux.prove_source,
    "installer": windows.prove_installer,
    "zip": windows.prove_zip,
    "wine-tests": windows.prove_wine_tests,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proofs", nargs="+", choices=PROOFS)
    for name in parser.parse_args().proofs:
        print(f"== {name}", flush=True)
        PROOFS[name]()
