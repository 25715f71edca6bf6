"""A folder from which dxgraph installs and runs on a machine with no internet."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from dxgraph.errors import InputError, ServerError
from dxgraph.server.distribution import fetch, pinned_jars


class Platform(NamedTuple):
    """uv resolves for another platform, which pip cannot; pip downloads wheels, which uv cannot. Each has its names."""

    triple: str
    tags: tuple[str, ...]


_MANYLINUX = ("manylinux1", "manylinux2010", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29)))
PLATFORMS = {
    "windows": Platform("x86_64-pc-windows-msvc", ("win_amd64",)),
    "linux": Platform("x86_64-manylinux_2_28", tuple(f"{tag}_x86_64" for tag in _MANYLINUX)),
    "linux-arm": Platform("aarch64-manylinux_2_28", tuple(f"{tag}_aarch64" for tag in _MANYLINUX)),
    "macos": Platform("aarch64-apple-darwin", ("macosx_14_0_arm64",)),
}
# Published as source alone, but pure Python, so a wheel built here fits every platform.
_SOURCE_ONLY = "jieba"


def prepare(folder: Path, platform: str, python: str, extras: Sequence[str], encoder: str | None) -> None:
    """The folder appears whole or not at all."""
    if platform not in PLATFORMS:
        raise InputError(f"The platform must be one of {', '.join(PLATFORMS)}, not {platform!r}.")
    if unknown := set(extras) - set(distribution("dxgraph").metadata.get_all("Provides-Extra", [])):
        raise InputError(f"dxgraph has no extra named {', '.join(sorted(unknown))}.")
    if folder.exists():
        raise InputError(f"{folder} exists already. Name a new folder.")
    if not all(map(find_spec, ("pip", "uv", "huggingface_hub"))):
        raise InputError("Preparing an offline folder needs dxgraph's `offline` extra.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Not in a temporary folder, whose private ACL it would keep on Windows.
    draft = folder.resolve().with_name(f".offline-{secrets.token_hex(4)}")
    try:
        _collect_wheels(draft / "wheels", PLATFORMS[platform], python, extras)
        jars = fetch(pinned_jars())
        shutil.copytree(jars, draft / "cache" / jars.name, ignore=shutil.ignore_patterns("lock", "web"))
        if encoder:
            _collect_encoder(encoder, draft / "encoder")
        shutil.copyfile(Path(__file__).with_name("offline_install.py"), draft / "install.py")
        (draft / "python-version.txt").write_text(python, "utf-8")
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _collect_wheels(wheels: Path, platform: Platform, python: str, extras: Sequence[str]) -> None:
    _tool("pip", "wheel", "--no-deps", "--wheel-dir", wheels, _origin())
    (own,) = wheels.iterdir()
    target = ("--python-platform", platform.triple, "--python-version", python)
    sources = ("--only-binary", ":all:", "--no-binary", _SOURCE_ONLY, "--no-emit-package", "dxgraph")
    wanted = f"dxgraph[{','.join(extras)}] @ {own.as_uri()}"
    pins = _tool("uv", "pip", "compile", "-", *target, *sources, "--no-header", "--no-annotate", given=wanted).split()
    if built := [pin for pin in pins if pin.startswith(f"{_SOURCE_ONLY}==")]:
        _tool("pip", "wheel", "--no-deps", "--wheel-dir", wheels, *built)
    tags = (f"--platform={tag}" for tag in platform.tags)
    downloaded = (pin for pin in pins if pin not in built)
    options = ("--no-deps", "--only-binary=:all:", "--python-version", python, "--dest", wheels)
    _tool("pip", "download", *options, *tags, *downloaded)


def _origin() -> str:
    """The folder, wheel or git commit that this copy was installed from."""
    record = distribution("dxgraph").read_text("direct_url.json")
    if record is None:
        raise InputError("This copy of dxgraph does not record where it came from. Install it from its folder or URL.")
    origin = json.loads(record)
    version_control = origin.get("vcs_info")
    return (
        f"{version_control['vcs']}+{origin['url']}@{version_control['commit_id']}" if version_control else origin["url"]
    )


def _collect_encoder(name: str, folder: Path) -> None:
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, local_dir=folder, allow_patterns=["*.json", "*.txt", "*.safetensors"])
    except (OSError, ValueError) as error:
        raise ServerError(f"Cannot fetch the encoder {name}: {str(error).strip().splitlines()[0]}") from error
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"The encoder {name} has no safetensors weights. Copy its folder across by hand.")


def _tool(module: str, *arguments: object, given: str = "") -> str:
    command = [sys.executable, "-X", "utf8", "-m", module, *map(str, arguments)]
    # uv takes the version of macOS from here, and it must be that of the wheels' tag.
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, input=given, env=variables, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ServerError(f"{module} could not collect the wheels:\n{done.stderr.strip()[-1500:]}")
    return done.stdout
