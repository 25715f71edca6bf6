"""The second stage: a clean note's sections, and the answers of its forms."""

from typing import NamedTuple

from dxgraph.text.forms import with_answers_marked
from dxgraph.text.sections import Section, readable, split_sections, without_headings


class Layout(NamedTuple):
    """Both texts keep the clean text's offsets, and blank out the sections that are not read.

    `readable` is otherwise as written. In `body` a heading is a line break, and a form's answer is a mark.
    """

    sections: list[Section]
    readable: str
    body: str


def lay_out(text: str) -> Layout:
    sections = split_sections(text)
    text = readable(text, sections)
    return Layout(sections, text, with_answers_marked(without_headings(text, sections)))
