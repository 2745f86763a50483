"""Tracing, drawing, and the explorer in Chromium."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import backtrack
from benchmarks.harness import Figure, check, fresh, main, timed
from problems.queens import Queens

START = "import backtrack; from problems.queens import Queens; "
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# From the press of the button to the end of the next frame.
STOPWATCH = """addEventListener("pointerdown", (event) => {
    window.answer = new Promise((done) => addEventListener("click", () => requestAnimationFrame(
        () => setTimeout(() => done(performance.now() - event.timeStamp))), {once: true}));
})"""


def figures(long: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from pictures(Path(folder, "tree.svg"))
        yield from traces()
        yield from explorer(Path(folder, "tree.html"))


def pictures(path: Path) -> Iterator[Figure]:
    for n, nodes, limit in ((8, 2057, 2), (10, 35_539, 5), (20, 100_000, None)):
        run = fresh(sys.executable, "-m", "backtrack", "tree", "queens", f"n={n}", "-o", path)
        check(path.read_text().count('class="node"'), nodes)
        yield Figure(f"`tree queens n={n} -o tree.svg`, {nodes:,} nodes", run.seconds, at_most=limit)


def traces() -> Iterator[Figure]:
    counting = fresh(sys.executable, "-c", START + "print(backtrack.count(Queens(13), workers=1))")
    check(counting.output.strip(), "73712")
    tracing = fresh(sys.executable, "-c", START + "print(len(backtrack.trace(Queens(13), max_nodes=10**6)))")
    check(tracing.output.strip(), "1000000")
    yield Figure("trace a million nodes of 13 queens, fresh process", tracing.seconds, at_most=3)
    yield Figure("its memory beyond that of counting", tracing.megabytes - counting.megabytes, "MB", at_most=100)
    yield Figure("trace 20 queens, cut by default", timed(lambda: len(backtrack.trace(Queens(20))), 100_000))


def explorer(path: Path) -> Iterator[Figure]:
    from playwright.sync_api import sync_playwright

    tree = backtrack.trace(Queens(20))
    yield Figure("write the explorer of 100,000 nodes of 20 queens", timed(lambda: tree.save(path), None, repeat=1))
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        yield Figure("open it", time.perf_counter() - start, at_most=2)

        page.evaluate(STOPWATCH)
        stage = page.locator("#stage").bounding_box()
        assert stage
        waits = []
        for node in range(5000, 100_000, 5000):
            x, y, level = page.evaluate("(node) => [view.x(node), view.y(node), tree.level[node]]", node)
            page.mouse.click(stage["x"] + x, stage["y"] + y)
            waits.append(page.evaluate("answer"))
            check(page.inner_text("#level"), str(level))
        yield Figure(f"answer a click in it, slowest of {len(waits)}", max(waits), "ms", at_most=100)


if __name__ == "__main__":
    main(figures)
