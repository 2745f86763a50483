import itertools
import json
import os
import shutil
import struct
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import graphviz
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import trace
from backtrack.tree import FORMATS
from backtrack.tree.drawing import diagram
from backtrack.tree.drawing.layout import spread
from problems.bishops import Bishops
from problems.knight import KnightsTour
from problems.queens import Queens
from problems.sudoku import Sudoku

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="reading DOT needs Graphviz")


def figure(tree, style="auto", rejected=False):
    return diagram.draw(tree._request(style, rejected)).figure


def shapes(tree):
    return [node.look.shape for node in figure(tree, "dots").nodes]


def drawn(svg, part):
    """The text of each node or choice of an SVG, or of each node or edge of one from Graphviz."""
    groups = ElementTree.fromstring(svg).iterfind(f".//{{*}}g[@class='{part}']")
    return ["\n".join(line.text for line in group.iterfind(".//{*}text")) for group in groups]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@needs_dot
@pytest.mark.parametrize("style", ["boxes", "dots"])
def test_the_graph_is_the_tree_with_levels_aligned_and_children_in_order(style):
    tree = trace(Queens(6))
    assert isinstance(tree.to_graphviz(style=style), graphviz.Digraph)
    graph, prefixes = json.loads(tree.to_graphviz(style=style).pipe("json0")), list(tree.to_networkx())
    assert {(prefixes[edge["tail"]], prefixes[edge["head"]]) for edge in graph["edges"]} == set(
        tree.to_networkx().edges
    )
    places = [tuple(map(float, node["pos"].split(","))) for node in graph["objects"]]
    assert len(places) == 153
    assert [x for x, _ in places] == pytest.approx([node.x for node in figure(tree, style).nodes], abs=0.1)
    for level in range(7):
        xs, ys = zip(*(place for place, prefix in zip(places, prefixes) if len(prefix) == level))
        assert list(xs) == sorted(set(xs))
        assert len(set(ys)) == 1


def test_a_small_tree_shows_boards_and_choices():
    svg = trace(Queens(4))._repr_svg_()
    prefixes = list(trace(Queens(4)).to_networkx())
    assert Counter(len(text.split()) for text in drawn(svg, "node")) == Counter(map(len, prefixes))
    assert sorted(drawn(svg, "choice")) == sorted(str(prefix[-1]) for prefix in prefixes[1:])
    assert f"<title>{Queens(4).render((1, 3))}</title>" in svg


def test_a_large_tree_is_dots_on_one_page_with_its_profile():
    tree = trace(Queens(8))
    page = ElementTree.fromstring(tree._repr_svg_())
    assert float(page.get("width").removesuffix("pt")) < 1300
    assert {str(count) for count in tree.levels} <= {text.text for text in page.iterfind(".//{*}text")}
    assert (shapes(tree).count("diamond"), shapes(tree).count("square")) == (92, 644)
    assert len(page.findall(".//*[@class='node']")) == 2057


def test_rejected_candidates_are_shown_on_request():
    edges = figure(trace(Queens(4)), rejected=True).edges
    assert len(edges) == 15 * 4
    assert [(*edge.label.text.lines, edge.pen.style) for edge in edges if edge.parent == 1] == [
        ("0", "dotted"),
        ("1", "dotted"),
        ("2", "solid"),
        ("3", "solid"),
    ]


def test_a_long_run_of_rejected_candidates_is_counted(choices):
    edges = figure(trace(choices(range(1001), banned=range(1000))), rejected=True).edges
    assert [edge.label.text.lines for edge in edges[-3:]] == [["30"], ["969 more"], ["1000"]]


def test_a_cut_shows_and_is_never_taken_for_a_dead_end():
    by_depth, by_nodes = trace(Queens(4), max_depth=2), trace(Queens(4), max_nodes=7)
    assert "cut at max_depth=2" in by_depth._repr_svg_()
    assert shapes(by_depth).count("invtriangle") == 6
    assert shapes(by_nodes) == ["invtriangle", "circle", "square", "circle", "square", "invtriangle", "invtriangle"]


def test_a_plugin_names_its_choices_and_what_a_level_shares_goes_in_the_margin(choices):
    class Menu(choices):
        def name_choice(self, x, value):
            return [f"starter: dish {value}", f"main course: {'ab'[value]} & <rice>", f"{value} after {x[-1:]}"][len(x)]

    svg = trace(Menu([0, 1], 3), max_nodes=4)._repr_svg_()
    assert drawn(svg, "choice") == ["0", "a & <rice>", "0 after [0]"]
    assert {"starter: dish", "main course"} <= set(texts(svg))
    assert drawn(trace(choices(["a: 1", "a: 2"]))._repr_svg_(), "choice") == ["a: 1", "a: 2"]


def test_a_fault_in_the_naming_of_a_choice_is_blamed_on_its_hook(choices):
    class Nameless(choices):
        def name_choice(self, x, value):
            return "a"[len(x)]

    with pytest.raises(IndexError) as caught:
        trace(Nameless([7], 2))._repr_svg_()
    assert caught.value.__notes__ == ["in the hook Nameless.name_choice, at the prefix (7,)"]


def test_a_sudoku_is_a_board_of_boxes_on_which_clues_guesses_and_the_newest_differ():
    rows = figure(trace(Sudoku("1...........2..."), max_depth=4)).nodes[4].look.content.rows
    clue, guess, newest, other_clue = (row[0] for row in rows)
    assert [clue.text, guess.text, newest.text, other_clue.text] == ["1", "3", "4", "2"]
    assert other_clue.ink == clue.ink != guess.ink != newest.ink != clue.ink
    assert rows[0][0].ground == rows[0][1].ground != rows[0][2].ground


def test_words_in_rows_are_no_board(choices):
    class Table(choices):
        def render(self, x):
            return "a b\nc d"

    assert drawn(trace(Table([]))._repr_svg_(), "node") == ["a b\nc d"]


def test_text_is_shown_as_typed(choices, awkward):
    svg = trace(choices([*awkward, 1, "1"]))._repr_svg_()
    assert drawn(svg, "choice") == [*awkward, "1", "1"]
    assert drawn(svg, "node") == ["root", *(f"«{text}»" for text in [*awkward, 1, 1])]


def test_short_text_beside_dots_is_shown_as_typed(choices, tmp_path):
    values = ['"', "\\", "<b>", r"\N", "a:1", "&", "node", "Я"]
    for value in values:
        trace(choices([value])).save(tmp_path / "tree.svg", style="dots")
        assert drawn((tmp_path / "tree.svg").read_bytes(), "choice") == [value]


@needs_dot
def test_the_dot_program_keeps_the_positions():
    assert b"2,057 nodes" in (svg := trace(Queens(8)).to_graphviz().pipe("svg"))
    assert float(ElementTree.fromstring(svg).get("width").removesuffix("pt")) < 1350


@needs_dot
def test_the_dot_program_shows_text_as_typed(choices, awkward):
    svg = trace(choices([*awkward, "\0", "x" * 20_000])).to_graphviz().pipe("svg")
    assert drawn(svg, "edge") == [*awkward, r"\x00", "\n".join(["x" * 2000] * 10)]
    assert drawn(svg, "node")[:-2] == ["root", *(f"«{text}»" for text in awkward)]


def test_text_on_a_board_is_shown_as_typed(choices):
    class Board(choices):
        def render(self, x):
            return '[<b>][\\N]\n[&lt;]["\\]'

    tree = trace(Board([]))
    for svg in [tree._repr_svg_(), *([tree.to_graphviz().pipe("svg")] if shutil.which("dot") else [])]:
        assert drawn(svg, "node") == ['<b>\n\\N\n&lt;\n"\\']


def test_control_characters_and_long_lines_break_nothing(choices):
    texts = drawn(trace(choices(["\0\x1b[0m", "\udc80", "x" * 20_000]))._repr_svg_(), "choice")
    assert [text.replace("\n", "") for text in texts] == [r"\x00\x1b[0m", r"\udc80", "x" * 20_000]


@pytest.mark.parametrize("problem", [Queens(4), Queens(6), KnightsTour(3, 4), Bishops(3)], ids=repr)
def test_no_box_overlaps_another_or_leaves_the_page(problem):
    page = ElementTree.fromstring(trace(problem)._repr_svg_())

    def extent(rectangle):
        x, y, width, height = (float(rectangle.get(name)) for name in ("x", "y", "width", "height"))
        return x, y, x + width, y + height

    boxes = [extent(node.find("{*}rect")) for node in page.iterfind(".//{*}g[@class='node']")]
    left, top, right, bottom = extent(page.find("{*}rect"))
    assert len(boxes) == len(trace(problem))
    assert all(left < a and top < b and c < right and d < bottom for a, b, c, d in boxes)
    assert all(a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for a, b in itertools.combinations(boxes, 2))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 50)), max_size=30))
def test_nodes_of_any_width_keep_their_order_and_distance(shape):
    parents, widths, path, rows = [-1], [10], [0], {0: [0]}
    for level, width in shape:
        del path[level + 1 :]
        parents.append(path[-1])
        rows.setdefault(len(path), []).append(len(widths))
        path.append(len(widths))
        widths.append(width)
    xs, total = spread(parents, widths)
    for row in rows.values():
        sides = [0, *(xs[node] + sign * widths[node] / 2 for node in row for sign in (-1, 1)), total]
        assert sides == sorted(sides)


@pytest.mark.parametrize("depth", [0, 5000])
@pytest.mark.parametrize(
    ("format", "sign"), {"svg": b"<svg", "png": b"PNG", "pdf": b"%PDF", "dot": b"digraph", "html": b"<canvas"}.items()
)
def test_the_shallowest_and_deepest_trees_are_saved(format, sign, depth, choices, tmp_path):
    trace(choices([0], depth)).save(tmp_path / f"tree.{format.upper()}")
    assert sign in (tmp_path / f"tree.{format.upper()}").read_bytes()


def test_a_very_wide_png_is_scaled_to_what_can_be_drawn(choices, tmp_path):
    trace(choices(["wide" * 10] * 120)).save(tmp_path / "tree.png")
    width, _ = struct.unpack(">II", (tmp_path / "tree.png").read_bytes()[16:24])
    assert 10_000 < width < 32_767


def test_pictures_need_no_programs_and_print_nothing(tmp_path):
    code = "import backtrack, problems.queens as q; backtrack.trace(q.Queens(4)).save('ферзи.png')"
    run = subprocess.run(
        [sys.executable, "-c", code], env={**os.environ, "PATH": ""}, cwd=tmp_path, capture_output=True
    )
    assert (run.returncode, run.stderr) == (0, b"")
    assert (tmp_path / "ферзи.png").read_bytes().startswith(b"\x89PNG")


def test_pictures_need_no_standard_error(tmp_path):
    code = """
import os, sys, backtrack.tree, problems.queens as q
os.close(2)
sys.stderr = sys.__stderr__ = None
for format in backtrack.tree.FORMATS:
    backtrack.trace(q.Queens(4)).save(f"tree.{format}")
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert {path.suffix[1:] for path in tmp_path.iterdir()} == set(FORMATS)


def test_only_png_and_pdf_need_a_compiled_package(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "typst", None)
    for format in FORMATS:
        if format in ("png", "pdf"):
            with pytest.raises(backtrack.OptionError, match=rf"\.{format} needs the package typst.*\.svg"):
                trace(Queens(4)).save(tmp_path / f"tree.{format}")
        else:
            trace(Queens(4)).save(tmp_path / f"tree.{format}")
    assert len(list(tmp_path.iterdir())) == len(FORMATS) - 2


def test_a_notebook_gets_a_large_tree_as_png_only():
    small, large = trace(Queens(4)), trace(Queens(9))
    assert (small._repr_png_(), large._repr_svg_()) == (None, None)
    assert large._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("format", FORMATS)
def test_a_failed_export_leaves_the_old_file(format, choices, tmp_path):
    class Unrenderable(choices):
        def render(self, x):
            return 1 / (1 - len(x))

    path = tmp_path / f"tree.{format}"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError) as caught:
        trace(Unrenderable([7])).save(path)
    assert caught.value.__notes__ == ["in the hook Unrenderable.render, at the prefix (7,)"]
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_bad_options_are_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match="'circles'"):
        trace(Queens(4)).save(tmp_path / "tree.svg", style="circles")
    with pytest.raises(ValueError, match="use 'dots'"):
        trace(Queens(10)).save(tmp_path / "tree.svg", style="boxes")
