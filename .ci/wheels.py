"""Shows that the dependencies install from wheels alone on each system, and where the compiler is among them."""

import itertools
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import uv

PYTHONS = "3.11", "3.12", "3.13", "3.14"
COMPILED_ON = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-unknown-linux-musl": (),
    "aarch64-unknown-linux-musl": (),
    "x86_64-apple-darwin": PYTHONS[:3],
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-pc-windows-msvc": (),
}


def dependencies(system: str) -> list[str]:
    """Return the dependencies that the package gets when it is built on a system."""
    config = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["metadata"]["hooks"]["custom"]
    metadata: dict[str, list[str]] = {}
    with mock.patch("packaging.tags.platform_tags", lambda: ["musllinux_1_2"] * system.endswith("musl")):
        runpy.run_path("hatch_build.py")["Dependencies"](".", config).update(metadata)
    return metadata["dependencies"]


def resolve(system: str, python: str) -> str:
    command = [
        uv.find_uv_bin(),
        "pip",
        "compile",
        "-",
        "--quiet",
        "--no-header",
        "--no-annotate",
        "--only-binary=:all:",
    ]
    command += [f"--python={sys.executable}", f"--python-platform={system}", f"--python-version={python}"]
    return subprocess.check_output(command, input="\n".join(dependencies(system)), text=True)


for system, python in itertools.product(COMPILED_ON, PYTHONS):
    compiler = next((line for line in resolve(system, python).split() if line.startswith("llvmlite")), None)
    print(f"{system:27} {python}  {compiler or 'interpreted'}")
    if bool(compiler) != (python in COMPILED_ON[system]):
        sys.exit("that is not what docs/installing.md says")
