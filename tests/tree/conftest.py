import attrs
import pytest

import backtrack


@attrs.define
class Choices(backtrack.Problem):
    """Every sequence of the values that are not banned."""

    values: object
    depth: int = 1
    banned: tuple = ()

    def domain(self, x):
        return self.values

    def holds(self, x, value):
        return value not in self.banned

    def render(self, x):
        return f"«{x[-1]}»" if x else "root"


@pytest.fixture
def choices():
    return Choices


@pytest.fixture
def awkward():
    """Text that means something to DOT, XML, HTML, JSON or a template."""
    return [
        *("a:1", "\\", "<x>", "<b>bold</b>", r"\N", r"\l", "&amp;", "&#65;", 'say "hi"', '\\"', "it's", "a -> b;"),
        *("two\nlines", "</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "$data", "]]>", "node"),
        *("Привет", "שלום", "漢字", "🂡"),
    ]
