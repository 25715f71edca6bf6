"""The manual's examples run: `console` and `python` blocks for real, and `sh` blocks as far as their options."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from sybil import Document
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser
from typer.main import get_command
from typer.testing import CliRunner

from dxgraph.cli import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def commands_in(block):
    lines = [shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines()]
    return [words[1:] for words in lines if words[:1] == ["dxgraph"]]


def run_commands(example):
    for arguments in commands_in(example.parsed):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, f"{arguments}: {result.output}"


def check_options(example):
    for arguments in commands_in(example.parsed):
        command = get_command(app)
        while hasattr(command, "commands") and not arguments[0].startswith("-"):
            command = command.commands[arguments.pop(0)]
        known = {"--help", *(name for option in command.params for name in (*option.opts, *option.secondary_opts))}
        assert {word.partition("=")[0] for word in arguments if re.match("--?[a-z]", word)} <= known


def run_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    parsers = CodeBlockParser("console", run_commands), CodeBlockParser("sh", check_options), PythonCodeBlockParser()
    for example in Document.parse(str(page), *parsers).examples():
        example.evaluate()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_run(page, bundled_graph, quick_forget, tmp_path, monkeypatch):
    run_examples(page, tmp_path, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_is_in_the_manual():
    listed = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert [name for name in get_command(app).commands if f"`{name}" not in listed] == []
