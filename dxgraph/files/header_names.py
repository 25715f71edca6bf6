"""Headers as people decorate them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from dxgraph.domain.characters import key_of

# Between a group's name and a column's, from a header of several rows.
UNDER = " > "
_LABEL = re.compile(r"诊断|证型|证候|标签|病名|diagnos|differential|label|syndrome|icd")
_DECORATION = re.compile(r"\(.*\)$|[-_*:\[\]]")
_SAMPLE = re.compile(r"^(?:空腹)?(?:血清|血浆|静脉(?:血(?!糖))?|血|serum|plasma|blood)|^空腹")
_RESULT = re.compile(
    r"(?:测定|检测|检验|检查|化验|测量|结果|浓度|含量|水平|定量|数?值|指数|result|level|value|serum|plasma|calc(?:ulated)?)$"
)


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """*主 诉：, 主訴, Chief_Complaint and 年龄（岁） lose what only decorates them."""
    return _DECORATION.sub("", key_of(simplified(header[:100])))


def simplified(header: str) -> str:
    return header if header.isascii() else _simplifier()(header.encode(errors="replace").decode())


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def is_label(header: str) -> bool:
    return bool(_LABEL.search(plain(header)))


def without_affixes(name: str) -> Iterator[str]:
    """血清肌酐检测值, then ever shorter names down to 肌酐. The first that is known is the one meant."""
    while name:
        yield name
        yield _SAMPLE.sub("", name)
        name = shorter if (shorter := _RESULT.sub("", name)) != name else ""


def find(name: str, keys: Sequence[str]) -> str | None:
    """The key that a name means: the same but for case, or else the same but for decoration."""
    exact = name.strip().lower()
    return exact if exact in keys else first_of([plain(name)], keys)


def first_of(names: Sequence[str], keys: Sequence[str]) -> str | None:
    return next((key for name in names for key in keys if plain(key) == name), None)
