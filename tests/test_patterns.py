"""Before 3.11.5, as on Debian 12, Python can match a group with a possessive quantifier wrongly."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("api", "cli", "core", "formats", "items", "metacog", "providers", "scoring", "services", "worker")
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")


def test_an_atomic_group_stands_in_for_each():
    assert POSSESSIVE_GROUP.search("(?:a|b)*+")
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert len(sources) > 100
    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text())] == []
