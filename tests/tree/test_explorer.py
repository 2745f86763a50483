import itertools
import shutil

import pytest

import backtrack
from backtrack import trace
from backtrack.tree import request
from backtrack.tree.explorer import data
from problems.queens import Queens

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MOMENT = """() => [
    document.querySelector("#steps [aria-current]").id,
    [...document.querySelectorAll("#prefix code")].map((chip) => chip.textContent),
    replay.step === "B3" ? document.querySelector("#candidates .current").textContent : null,
]"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the explorer's tests need Playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the explorer's tests need chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def explore(browser, tmp_path):
    """Opens a tree's page, and in the end checks that it raised no error and asked for no other file."""
    page, path = browser.new_page(offline=True), tmp_path / "tree.html"
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(tree):
        tree.save(path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (errors, requests) == ([], [path.as_uri()])


def spot(page, node):
    """Where a node is in the window."""
    stage = page.locator("#stage").bounding_box()
    x, y = page.evaluate("(node) => [view.x(node), view.y(node)]", node)
    return stage["x"] + x, stage["y"] + y


def prefix(page):
    return page.evaluate(MOMENT)[1]


def picture(page):
    return page.locator("#stage").screenshot()


def textbook(n, x=()):
    """The steps of Algorithm B on n queens, worked out afresh."""
    shown = list(map(str, x))
    yield ["B2", shown, None]
    for value in range(n) if len(x) < n else ():
        yield ["B3", shown, str(value)]
        if all(abs(value - column) not in (0, len(x) - row) for row, column in enumerate(x)):
            yield from textbook(n, (*x, value))
        yield ["B4", shown, None]
    yield ["B5", shown, None]


def test_a_click_shows_the_board_prefix_and_subtree(explore):
    page = explore(trace(Queens(4)))
    page.mouse.click(*spot(page, 6))
    assert prefix(page) == ["1", "3"]
    assert page.inner_text("#subtree") == "3 nodes, 1 solution"
    assert [at for at, text in enumerate(page.locator("#board span").all_inner_texts()) if text] == [1, 7]
    assert page.locator("#profile td:nth-child(2)").all_inner_texts() == ["1", "4", "6", "4", "2"]
    shares = page.locator("#profile div div").evaluate_all("(bars) => bars.map((bar) => parseInt(bar.style.width))")
    assert shares == [0, 0, 16, 25, 50]


def test_the_replay_is_algorithm_b_forwards_and_backwards(explore):
    page = explore(trace(Queens(4)))
    expected = [["B1", [], None], *textbook(4)]
    for key, moments in (("ArrowRight", expected), ("ArrowLeft", expected[::-1])):
        for moment in moments:
            assert page.evaluate(MOMENT) == moment
            page.keyboard.press(key)
        assert page.evaluate(MOMENT) == moments[-1]


def test_play_runs_until_paused_or_finished(explore):
    page = explore(trace(Queens(4)))
    page.click("#play")
    page.wait_for_selector("#prefix code")
    page.keyboard.press("Space")
    paused = page.evaluate(MOMENT)
    page.wait_for_timeout(400)
    assert (page.evaluate(MOMENT), page.inner_text("#play")) == (paused, "Play")
    page.fill("#speed", "10")
    page.click("#play")
    page.wait_for_selector("#story:has-text('the search is over')")
    assert page.inner_text("#play") == "Play"


def test_jumps_go_from_solution_to_solution_and_into_view(explore):
    page = explore(trace(Queens(6)))
    found = [list(map(str, solution)) for solution in backtrack.solutions(Queens(6))]
    for key in "+++":
        page.keyboard.press(key)
    for solution in [*found, found[0]]:
        page.click("#next-solution")
        assert prefix(page) == solution
        assert page.evaluate("0 < view.x(replay.node) && view.x(replay.node) < view.width")
    page.keyboard.press("p")
    assert (prefix(page), page.inner_text("#kind")) == (found[-1], "solution 4 of 4")


def test_folding_hides_a_subtree_until_it_is_needed(explore):
    page = explore(trace(Queens(4)))
    page.mouse.dblclick(*spot(page, 5))
    assert page.evaluate("view.visible") == [*range(6), *range(9, 17)]
    folded = picture(page)
    page.click("#fold")
    assert picture(page) != folded
    page.keyboard.press("f")
    page.keyboard.press("n")
    assert page.evaluate("view.visible.length") == 17
    page.click("#fold-failures")
    assert page.evaluate("view.visible") == [0, 1, *range(5, 14)]


def test_dragging_pans_and_the_wheel_zooms_about_the_pointer(explore):
    page = explore(trace(Queens(8)))
    (x, y), whole = spot(page, 1), picture(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 50, y + 30, steps=3)
    page.mouse.up()
    assert (spot(page, 1), prefix(page)) == (pytest.approx((x + 50, y + 30), abs=1), [])
    apart = spot(page, 0)[0] - spot(page, 1)[0]
    page.mouse.wheel(0, -240)
    page.wait_for_function("() => view.zoom > 1")
    assert spot(page, 1) == pytest.approx((x + 50, y + 30), abs=2)
    assert spot(page, 0)[0] - spot(page, 1)[0] == pytest.approx(2 * apart)
    assert picture(page) != whole
    page.keyboard.press("0")
    assert picture(page) == whole


def test_text_is_shown_as_typed(explore, choices, awkward):
    page = explore(trace(choices(awkward)))
    assert page.locator("#candidates code").all_text_contents() == awkward
    for text in awkward:
        page.keyboard.press("n")
        assert (prefix(page), page.text_content("#board")) == ([text], f"«{text}»")


def test_a_cut_tree_says_so_and_its_replay_stops_at_the_cut(explore):
    page = explore(trace(Queens(4), max_nodes=7))
    assert "max_nodes=7" in page.inner_text("#cut")
    assert page.inner_text("#subtree") == "7 nodes, 0 solutions before the cut"
    for _ in range(60):
        page.keyboard.press("ArrowRight")
    assert (prefix(page), page.inner_text("#story")) == (["1", "3"], "Enter level 2. The trace is cut here.")


def test_a_hundred_thousand_nodes_can_be_explored(explore):
    page = explore(trace(Queens(12)))
    page.keyboard.press("p")
    last = page.inner_text("#kind").split()[-1].replace(",", "")
    [solution] = itertools.islice(backtrack.solutions(Queens(12)), int(last) - 1, int(last))
    assert prefix(page) == list(map(str, solution))


@pytest.mark.parametrize("depth", [0, 5000])
def test_the_shallowest_and_deepest_trees_can_be_explored(explore, choices, depth):
    page = explore(trace(choices([0], depth)))
    page.keyboard.press("n")
    assert (page.inner_text("#level"), page.inner_text("#kind")) == (f"{depth:,}", "solution 1 of 1")


def test_the_page_says_what_it_had_no_room_for(explore, monkeypatch):
    monkeypatch.setattr(request, "MOST_CANDIDATES", 10)
    monkeypatch.setattr(data, "MOST_RENDERED", 200)
    page = explore(trace(Queens(4)))
    page.keyboard.press("n")
    assert prefix(page) == ["1", "3", "0", "2"]
    assert "more than 10 candidates" in page.inner_text("#note")
    assert "first 3 renderings" in page.inner_text("#board")
