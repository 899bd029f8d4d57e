"""Creates a conda-forge environment on a machine without micromamba. Usage: conda-create.py PREFIX SPEC..."""

import asyncio
import sys

import rattler


async def create(prefix, *specs):
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(packages, prefix, show_progress=False)


asyncio.run(create(*sys.argv[1:]))
