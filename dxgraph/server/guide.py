"""Our style sheet and guide, as Browser gets them on connecting to the managed server."""

import hashlib
import json
from pathlib import Path

from filelock import FileLock
from jinja2 import Template

from dxgraph.domain.library import FOLDER, edits, library

STYLE = FOLDER / "browser" / "style.grass"


def style_line() -> str:
    """The style sheet on one line of ASCII. One fetched from an address may come late, and cover the guide."""
    return json.dumps(json.loads(STYLE.read_bytes()), separators=(",", ":"))


def install_guide(web: Path) -> str:
    """Writes the guide among Browser's own files in `web`, and gives its path in a URL."""
    template = Template((FOLDER / "browser" / "guide.html").read_text(encoding="utf-8"), autoescape=True)
    guide = template.render(queries=library() | edits()).encode()
    # Every home and every version of dxgraph shares `web`, so the file is named after its content.
    place = f"browser/dxgraph-{hashlib.sha256(guide).hexdigest()[:8]}.html"
    with FileLock(web.with_name("lock")):
        if not (web / place).exists():
            (draft := web / f"{place}.part").write_bytes(guide)
            draft.rename(web / place)
    return place
