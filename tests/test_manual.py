"""The manual's links lead somewhere, and its first pages name buttons that exist."""

import re
from pathlib import Path

import polib
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each local link or picture of a page, as its file and its anchor."""
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page.name, file.name, anchor)
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(ROOT.glob("docs/**/*.md")) - {file for file, _ in links(index)} == {index}


@pytest.mark.parametrize(("page", "wording"), [("first-evening.md", "msgid"), ("premiere-soiree.md", "msgstr")])
def test_the_first_evening_names_real_buttons(page, wording):
    catalogue = polib.pofile(str(ROOT / "ronde/locale/fr/LC_MESSAGES/django.po"))
    on_the_site = {getattr(entry, wording).replace("%(number)s", "1") for entry in catalogue}
    text = " ".join((ROOT / "docs" / page).read_text("utf-8").split())
    named = {label for path in re.findall(r"\*\*(.+?)\*\*", text) for label in path.split(" > ")}
    assert named
    assert named - on_the_site == set()
