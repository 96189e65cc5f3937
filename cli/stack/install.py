"""Installs one conda-forge package in place.

    python -I install.py SPEC PREFIX PACKAGE_CACHE

It is a script because it needs a umask and an event loop of its own.
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(spec: str, prefix: Path, packages: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=packages / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error) or type(error).__name__)
