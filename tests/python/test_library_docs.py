import re
from urllib.parse import unquote

import pytest

from support import ROOT, docs


@pytest.mark.parametrize("code", docs.python_examples(needing_blender=False))
def test_the_python_example_runs(code, tmp_path, monkeypatch):
    docs.enter_clone(tmp_path, monkeypatch)
    exec(code, {})


@pytest.mark.parametrize("commands", docs.shell_examples(needing_blender=False))
def test_the_shell_example_runs(commands, tmp_path, monkeypatch, capfd):
    docs.enter_clone(tmp_path, monkeypatch)
    docs.run_commands(commands, capfd)


@pytest.mark.parametrize(
    ("line", "failure"),
    [
        ("dot -Tsvg", NotImplementedError),
        ("python elsewhere.py", NotImplementedError),
        ("oldbones info absent.md2", AssertionError),
        ("python samples/scripts/retime_folder.py samples/scripts nothing 2", AssertionError),
    ],
)
def test_an_unknown_or_fruitless_command_fails(line, failure, tmp_path, monkeypatch, capfd):
    docs.enter_clone(tmp_path, monkeypatch)
    with pytest.raises(failure):
        docs.run_commands([line.split()], capfd)


def prose(page):
    return docs.BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative one."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [
        ((page.parent / unquote(path)).resolve() if path else page, anchor)
        for path, anchor in found
    ]


@pytest.mark.parametrize("page", docs.PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_every_page_and_picture_is_linked():
    assert set(docs.PAGES[1:]) <= {target for target, _ in links(ROOT / "README.md")}
    linked = {target for page in docs.PAGES for target, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= linked


@pytest.mark.parametrize("page", docs.PAGES, ids=lambda page: page.name)
def test_no_example_escapes_by_its_language(page):
    languages = {language for language, _ in docs.BLOCK.findall(page.read_text("utf-8"))}
    assert languages <= {"python", "sh", "text"}
