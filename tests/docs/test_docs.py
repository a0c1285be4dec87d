"""Whatever the manual names exists."""

import re
from functools import cache

import pytest
import typer

from producers.http.app import make_app
from producers.http.tokens import Tokens
from tests.docs import settings_page
from tests.docs.markdown import PAGES, ROOT, anchors, code_spans, examples, links
from verifield.cli import app
from verifield.settings import Settings
from verifield.trust.reasons import SENTENCES

PACKAGES = ("verifield", "workers", "producers", "modal_gpu")
NOT_IN_THE_SOURCE = {"require_parameters", "policy_number", "work_deferred"}
"""OpenRouter's own, an example's, and one that is put together from two words."""
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(page):
    lines = [line for language, text in examples(page) if language == "sh" for line in text.splitlines()]
    return [line.partition(" #")[0] for line in lines + code_spans(page)]


@cache
def source():
    files = (file for folder in (*PACKAGES, "ops") for file in (ROOT / folder).rglob("*.*"))
    return " ".join(file.read_text(encoding="utf-8") for file in files if file.suffix in (".py", ".js", ".yml", ".sh"))


def test_the_settings_page_is_current():
    text = settings_page.PAGE.read_text(encoding="utf-8")
    assert text == settings_page.page(), "run make docs"
    assert all(f"| `{name}` |" in text for name in Settings.model_fields)


def test_every_reason_is_documented():
    text = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
    assert [code for code in SENTENCES if f"`{code}`" not in text] == []


def test_every_route_is_documented(settings):
    paths = make_app(settings, Tokens(settings)).openapi()["paths"]
    routes = {f"{method.upper()} {re.sub('{.*?}', '{}', path)}" for path in paths for method in paths[path]}
    spans = (re.match(r"(GET|POST|DELETE) /[^?]*", span) for span in code_spans(ROOT / "docs" / "http-api.md"))
    assert {re.sub("{.*?}", "{}", span[0]) for span in spans if span} == routes


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {ROOT / target for target in links(PAGES[0])}


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), link


@each_page
def test_commands_and_their_flags_exist(page):
    for line in commands(page):
        if match := re.search(r"(?:^|[ (])verifield ([a-z].*)", line):
            command, words = typer.main.get_command(app), match[1].split()
            while words and hasattr(command, "get_command"):
                command = command.get_command(None, words.pop(0))
                assert command, line
            flags = {flag for parameter in command.params for flag in parameter.opts}
            assert {word for word in words if word.startswith("--")} <= flags, line
        elif match := re.match(r"python -m (\S+)(.*)", line):
            path = ROOT / match[1].replace(".", "/")
            text = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
            assert all(f'"{flag}"' in text for flag in re.findall(r"--[\w-]+", match[2])), line
        elif match := re.match(r"make (\S+)", line):
            assert f"\n{match[1]}:" in (ROOT / "Makefile").read_text(encoding="utf-8"), line


@each_page
def test_files_variables_and_codes_exist(page):
    folders, spans = (*PACKAGES, "tests", "benchmarks", "ops", "config", "samples"), code_spans(page)
    paths = [span for span in spans if re.fullmatch(rf"({'|'.join(folders)})/[\w./-]*", span)]
    assert [path for path in paths if not (ROOT / path).exists()] == []
    variables = re.findall(r"VERIFIELD_([A-Z]\w*)", page.read_text(encoding="utf-8"))
    assert {name.lower() for name in variables} <= {*Settings.model_fields, "config"}
    codes = [span.removeprefix("verifield_") for span in spans if re.fullmatch(r"[a-z]+(_[a-z]+)+", span)]
    assert [code for code in set(codes) - NOT_IN_THE_SOURCE if code.removesuffix("_total") not in source()] == []
