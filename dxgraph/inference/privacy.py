"""What keeps a patient's identity out of a saved model. Every trainer that stores words goes through both guards."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from dxgraph.domain.characters import key_of
from dxgraph.inference.personal_names import names_a_patient
from dxgraph.text.clean import standard_characters
from dxgraph.text.sections import readable, split_sections

Term = TypeVar("Term", bound=Hashable)

SEVERAL_PATIENTS = 3
_PERSON = r"姓 *名|联系人|陈述者|供史者|记录者|签 *名|医师|医生|护士"
_FIELD = r"电话|手机号?|联系方式|身份证号?码?|住址|地址|工作单位|籍贯|出生地|住院号|病案号|门诊号|床号"
_NAMED = re.compile(
    rf"(?:{_PERSON}) *: *([\u4e00-\u9fff.]{{2,4}}?)(?=性别|年龄|[^\u4e00-\u9fff]|$)"
    r"|(?:患者|病人|患儿) *([\u4e00-\u9fff]{2,4}) *[, ] *(?=[男女])"
)
_IDENTIFYING = re.compile(
    rf"(?:{_PERSON}|{_FIELD}) *: *[^ ,。;\n]{{1,40}}|(?:家住|现住|住在)[^,。;\n]{{1,40}}"
    r"|(?<![\d.])(?:1\d\d[- ]\d{4}[- ]\d{4}|0\d{2,3}-\d{7,8}|\d{7,}x?)|[a-z\d._-]{1,64}@[a-z\d.-]+"
)


def anonymous_text(text: str, identity: Iterable[str] = ()) -> str:
    """Folded text of the same length, in which identity fields, diagnoses and plans are line breaks.

    `identity` is `Record.identity`. A name is struck wherever it recurs, and not only where it is introduced.
    """
    folded = standard_characters(text)
    names = {*map(standard_characters, identity), *(match[1] or match[2] for match in _NAMED.finditer(folded))}
    folded = readable(folded, split_sections(folded)).replace("\0", "\n")
    folded = _IDENTIFYING.sub(lambda match: "\n" * len(match[0]), folded)
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 1:
            folded = folded.replace(name, "\n" * len(name))
    return folded


def shared_terms(terms: Iterable[Iterable[Term]], patients: Sequence[str], least: int = SEVERAL_PATIENTS) -> list[Term]:
    """The terms seen in at least `least` patients, sorted. `terms` and `patients` have an entry for each record."""
    seen: dict[Any, set[str]] = defaultdict(set)
    for own, patient in zip(terms, patients, strict=True):
        for term in own:
            if len(holders := seen[term]) < least:
                holders.add(patient)
    return sorted(term for term, holders in seen.items() if len(holders) >= least)


def shared_labels(labels: Iterable[Iterable[str]], patients: Sequence[str], known: Collection[str]) -> list[str]:
    """As `shared_terms`, less any label that is not `known` and holds someone's name."""
    return [label for label in shared_terms(labels, patients) if key_of(label) in known or not names_a_patient(label)]
