import dataclasses
import typing

import attrs
import pytest

from backtrack import OptionError, Problem
from backtrack.plugins.parameters import build, parameter, parameters


@attrs.define
class Kinds(Problem):
    whole: int = attrs.field(default=1, validator=attrs.validators.in_([1, 2]))
    real: float = 1.0
    flag: bool = False
    maybe: "int | None" = None
    text: str | list[int] = ""
    marked: list[int] = attrs.field(factory=list, metadata={"text": True})
    pair: tuple[int, int] = (0, 0)
    converted: int = attrs.field(default="", converter=len)
    foreign: "missing.Graph" = None  # noqa: F821
    _private: typing.Annotated[int, "a note"] = 0


class Plain(Problem):
    def __init__(self, rows, scale=1, **more): ...


@dataclasses.dataclass
class Data(Problem):
    items: list = dataclasses.field(default_factory=list, metadata={"help": "things"})


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("whole", "08", 8),
        ("whole", "1_000", 1000),
        ("real", "2", 2.0),
        ("flag", "Yes", True),
        ("flag", "false", False),
        ("maybe", "none", None),
        ("maybe", "-3", -3),
        ("text", "0010", "0010"),
        ("marked", "1200", "1200"),
        ("pair", "0,1", (0, 1)),
        ("pair", "b4,d5", "b4,d5"),
        ("pair", "53..7....", "53..7...."),
        ("pair", "exit()", "exit()"),
        ("pair", "", ""),
        ("converted", "abc", "abc"),
        ("foreign", "[(0, 1)]", [(0, 1)]),
        ("private", "01", 1),
    ],
)
def test_text_is_read_by_the_field_s_type(name, text, value):
    assert repr(parameter(Kinds, name).read(text)) == repr(value)


@pytest.mark.parametrize(
    ("plugin", "name", "text"),
    [(Kinds, "whole", "2.5"), (Kinds, "whole", "True"), (Kinds, "flag", "2"), (Plain, "scale", "big")],
)
def test_text_of_another_type_is_refused_by_name(plugin, name, text):
    with pytest.raises(OptionError, match=f"{name} must be .*'{text}'"):
        parameter(plugin, name).read(text)


def test_plain_classes_and_dataclasses_have_parameters():
    assert [(it.name, it.required) for it in parameters(Plain).values()] == [("rows", True), ("scale", False)]
    assert parameter(Plain, "scale").read("0.5") == 0.5
    assert not parameter(Data, "items").required
    assert parameter(Data, "items").metadata["help"] == "things"


def test_a_validator_s_refusal_is_bad_input_in_one_sentence():
    with pytest.raises(OptionError, match=r"^'whole' must be in \[1, 2\] \(got 3\)$"):
        build(Kinds, {"whole": 3})
