import itertools
import os
import struct
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import graphviz
import pygraphviz
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrack import trace
from backtrack.tree import FORMATS
from backtrack.tree.drawing.layout import spread
from problems.bishops import Bishops
from problems.knight import KnightsTour
from problems.queens import Queens


def parsed(tree, **options):
    return pygraphviz.AGraph(string=tree.to_graphviz(**options).source)


def drawn(svg, part):
    """The text of each node or edge of an SVG."""
    groups = ElementTree.fromstring(svg).iterfind(f".//{{*}}g[@class='{part}']")
    return ["\n".join(line.text for line in group.iterfind(".//{*}text")) for group in groups]


def place(node):
    return tuple(map(float, node.attr["pos"].split(",")))


@pytest.mark.parametrize("style", ["boxes", "dots"])
def test_the_graph_is_the_tree_with_levels_aligned_and_children_in_order(style):
    tree = trace(Queens(6))
    assert isinstance(tree.to_graphviz(style=style), graphviz.Digraph)
    graph, prefixes = parsed(tree, style=style), list(tree.to_networkx())
    assert {(prefixes[int(a)], prefixes[int(b)]) for a, b in graph.edges()} == set(tree.to_networkx().edges)
    assert len(graph) == 153
    for level in range(7):
        xs, ys = zip(*(place(node) for node in graph if len(prefixes[int(node)]) == level))
        assert list(xs) == sorted(set(xs))
        assert len(set(ys)) == 1


def test_a_small_tree_shows_boards_and_choices():
    svg = trace(Queens(4))._repr_svg_()
    prefixes = list(trace(Queens(4)).to_networkx())
    assert Counter(text.count("0") for text in drawn(svg, "node")) == Counter(map(len, prefixes))
    assert sorted(drawn(svg, "edge")) == sorted(str(prefix[-1]) for prefix in prefixes[1:])
    assert f"<title>{Queens(4).render((1, 3))}</title>" in svg.replace("&#10;", "\n")


def test_a_large_tree_is_dots_on_one_page_with_its_profile():
    tree = trace(Queens(8))
    page = ElementTree.fromstring(tree._repr_svg_())
    assert float(page.get("width").removesuffix("pt")) < 1300
    assert {str(count) for count in tree.levels} <= {text.text for text in page.iterfind(".//{*}text")}
    shapes = Counter(node.attr["shape"] for node in parsed(tree))
    assert (shapes["diamond"], shapes["square"]) == (92, 644)


def test_rejected_candidates_are_shown_on_request():
    graph = parsed(trace(Queens(4)), rejected=True)
    assert len(graph) == 1 + 15 * 4
    assert [(edge.attr["label"], edge.attr["style"]) for edge in graph.out_edges(1)] == [
        ("0", "dotted"),
        ("1", "dotted"),
        ("2", ""),
        ("3", ""),
    ]


def test_a_long_run_of_rejected_candidates_is_counted(choices):
    graph = parsed(trace(choices(range(1001), banned=range(1000))), rejected=True)
    assert [edge.attr["label"] for edge in graph.edges()][-3:] == ["30", "969 more", "1000"]


def test_a_cut_shows_and_is_never_taken_for_a_dead_end():
    by_depth, by_nodes = trace(Queens(4), max_depth=2), trace(Queens(4), max_nodes=7)
    assert "cut at max_depth=2" in by_depth._repr_svg_()
    assert [node.attr["shape"] for node in parsed(by_depth, style="dots")].count("invtriangle") == 6
    shapes = [node.attr["shape"] for node in parsed(by_nodes, style="dots")]
    assert shapes == ["invtriangle", "circle", "square", "circle", "square", "invtriangle", "invtriangle"]


def test_text_is_shown_as_typed(choices, awkward):
    svg = trace(choices([*awkward, 1, "1"]))._repr_svg_()
    assert drawn(svg, "edge") == [*awkward, "1", "1"]
    assert drawn(svg, "node") == ["root", *(f"«{text}»" for text in [*awkward, 1, 1])]


def test_short_text_beside_dots_is_shown_as_typed(choices, tmp_path):
    values = ['"', "\\", "<b>", r"\N", "a:1", "&", "node", "Я"]
    for value in values:
        trace(choices([value])).save(tmp_path / "tree.svg", style="dots")
        assert drawn((tmp_path / "tree.svg").read_bytes(), "edge") == [value]


def test_the_dot_program_keeps_the_positions():
    assert b"2,057 nodes" in (svg := parsed(trace(Queens(8))).draw(format="svg", prog="dot"))
    assert float(ElementTree.fromstring(svg).get("width").removesuffix("pt")) < 1300


def test_text_on_a_board_is_shown_as_typed(choices):
    class Board(choices):
        def render(self, x):
            return '[<b>][\\N]\n[&lt;]["\\]'

    assert drawn(trace(Board([]))._repr_svg_(), "node") == ['<b>\n\\N\n&lt;\n"\\']


def test_control_characters_and_long_lines_break_nothing(choices):
    texts = drawn(trace(choices(["\0\x1b[0m", "\udc80", "x" * 20_000]))._repr_svg_(), "edge")
    assert [text.replace("\n", "") for text in texts] == [r"\x00\x1b[0m", r"\udc80", "x" * 20_000]


@pytest.mark.parametrize("problem", [Queens(4), Queens(6), KnightsTour(3, 4), Bishops(3)], ids=repr)
def test_no_box_overlaps_another_or_leaves_the_page(problem):
    page = ElementTree.fromstring(trace(problem)._repr_svg_())

    def extent(polygon):
        xs, ys = zip(*(map(float, corner.split(",")) for corner in polygon.get("points").split()))
        return min(xs), min(ys), max(xs), max(ys)

    boxes = [extent(node.find(".//{*}polygon")) for node in page.iterfind(".//{*}g[@class='node']")]
    left, top, right, bottom = extent(page.find(".//{*}polygon"))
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
