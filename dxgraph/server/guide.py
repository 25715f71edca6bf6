"""Our style sheet and guide, placed where the managed server serves Browser's own files."""

import hashlib
from pathlib import Path

from filelock import FileLock
from jinja2 import Template

from dxgraph.domain.library import FOLDER, library

STYLE = FOLDER / "browser" / "style.grass"


def install(web: Path) -> str:
    """Writes both under `web`, and gives their folder's path in a URL."""
    template = Template((FOLDER / "browser" / "guide.html").read_text(encoding="utf-8"), autoescape=True)
    files = {"style.grass": STYLE.read_bytes(), "guide.html": template.render(queries=library()).encode()}
    # Every home and every version of dxgraph shares `web`, so the folder is named after its content.
    place = f"browser/dxgraph-{hashlib.sha256(b''.join(files.values())).hexdigest()[:8]}"
    with FileLock(web.with_name("lock")):
        if not (web / place).exists():
            (draft := web / f"{place}.part").mkdir(exist_ok=True)
            for name, content in files.items():
                (draft / name).write_bytes(content)
            draft.rename(web / place)
    return place
