"""The includes between folders follow the table in docs/architecture.md."""

import os
import re

import pytest
from conftest import ROOT

PUBLIC_HEADERS = ("base/include", "kernels/include", "client/include")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def read_table():
    """Each folder of the table, with those that it may include."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    section = page.split("\n## Folders\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `([^`]+/)` \|.*\|([^|]*)\|$", section, re.MULTILINE)
    return {folder: re.findall(r"`([^`]+)`", allowed) for folder, allowed in rows}


TABLE = read_table()


def sources(root, folder):
    return [path for path in (root / folder).rglob("*") if path.suffix in (".c", ".h", ".cu")]


def included(root, source):
    """The project's files that a source includes, from the root. Libraries' are left out."""
    for name in INCLUDE.findall(source.read_text(encoding="utf-8")):
        places = (source.parent, root, *(root / folder for folder in PUBLIC_HEADERS))
        if found := next((place / name for place in places if (place / name).is_file()), None):
            yield os.path.relpath(found, root)
        elif name.endswith(".pb-c.h"):
            yield f"proto/{name}"


def trespasses(root, folder):
    return [
        f"{source.relative_to(root)} includes {header}"
        for source in sources(root, folder)
        for header in included(root, source)
        if not header.startswith((folder, *TABLE[folder]))
    ]


@pytest.mark.parametrize("folder", TABLE)
def test_a_folder_includes_only_what_the_page_allows(folder):
    assert sources(ROOT, folder)
    assert trespasses(ROOT, folder) == []


def test_the_page_covers_every_source_of_the_product():
    others = re.compile(r"\.|build|out$|tests$|examples$")
    folders = [path.name for path in ROOT.iterdir() if not others.match(path.name)]
    found = [str(path.relative_to(ROOT)) for name in folders for path in sources(ROOT, name)]
    assert found
    assert [name for name in found if not name.startswith(tuple(TABLE))] == []


@pytest.mark.parametrize(
    "spelling", ['"world/world.h"', '"../world/world.h"', "<muster/kind.h>", '"acl.pb-c.h"']
)
def test_a_trespass_is_found_however_it_is_spelt(tmp_path, spelling):
    files = {
        "world/world.h": "",
        "kernels/include/muster/kind.h": "",
        "base/text.h": "",
        "base/text.c": f'#include <stdio.h>\n#include "base/text.h"\n#include {spelling}\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert len(trespasses(tmp_path, "base/")) == 1
