"""Installs dxgraph from this folder, with no network:  python install.py [ENVIRONMENT_FOLDER]

`dxgraph offline` copies this file beside the wheels and jars. It needs the standard library alone.
"""

import subprocess
import sys
import venv
from pathlib import Path

_COPY_JARS = """
import shutil, sys
from dxgraph import settings
shutil.copytree(sys.argv[1], settings.cache(), dirs_exist_ok=True)
"""


def install(here: Path, environment: Path) -> Path:
    wanted = (here / "python-version.txt").read_text("utf-8")
    if (running := "{}.{}".format(*sys.version_info)) != wanted:
        sys.exit(f"These wheels are for Python {wanted}, and this is Python {running}.")
    venv.create(environment, with_pip=True)
    scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
    wheels = [wheel.name for wheel in sorted((here / "wheels").glob("*.whl"))]
    pip = [str(scripts / "python"), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "install", "-q", "--no-index", "--no-deps", "--no-compile", *wheels], cwd=here / "wheels", check=True
    )
    subprocess.run([scripts / "python", "-c", _COPY_JARS, here / "cache"], check=True)
    return scripts / "dxgraph"


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else Path.home() / "dxgraph-env").resolve()
    print(f"Installed. The command is {install(Path(__file__).resolve().parent, folder)}")
