"""What a run of compiled code says when it stops, how it is stopped, and the memory that it takes."""

import gc
import linecache
import signal
import subprocess
import sys
import weakref

import pytest

import backtrack
from backtrack.compiler.runtime.marshal import OutOfRoom
from backtrack.errors import Bailout
from tests.compiler.direct import call, compiled, load


@pytest.mark.parametrize(
    ("body", "code", "reason"),
    [
        ("self.n |= 1 << a * 70", "self.n |= 1 << a * 70", "an integer passes 63 bits"),
        ("if self.row[a * 3]:\n    pass", "if self.row[a * 3]:", "an index is out of range"),
        ("for v in self.row:\n    self.n += 1 // (v - a)", "self.n += 1 // (v - a)", "a division by zero"),
        ("self.set.remove(a + 2)", "self.set.remove(a + 2)", "KeyError is raised"),
        (
            "sum(self.table[v + a] for v in self.row)",
            "sum((self.table[v + a] for v in self.row))",
            "KeyError is raised",
        ),
        (
            "def down(n): return n and down(n - 1)\n---\ndown(a * 20)",
            "return n and down(n - 1)",
            "a function recurses more than 16 deep",
        ),
        ("assert not a", "assert not a", "an assertion fails"),
        ("self.n + self.gone", "self.n + self.gone", "gone has no value"),
        ("self.n = a + None", "self.n = a + None", "a value has the wrong type"),
        ("self.small[0] * 2 * a", "self.small[0] * 2 * a", "an integer does not fit numpy's int8"),
    ],
)
def test_a_bailout_names_its_line_and_its_reason(body, code, reason):
    loaded = load(body)
    with pytest.raises(Bailout) as caught:
        call(loaded.Case(), 1)
    place, _, why = str(caught.value).partition(f"), in `{code}`: ")
    assert (place.partition(", line ")[0], why) == (f"f (<{loaded.__name__}>", reason)
    assert code.strip("sum()") in linecache.getline(f"<{loaded.__name__}>", int(place.rpartition(" ")[2]))


def run_until_it_fits(case, a, poll=lambda: None):
    for _ in range(9):
        instance = compiled(case, a)
        try:
            instance.run(poll)
        except OutOfRoom:
            continue
        return instance["result"][0]
    pytest.fail("the room never sufficed")


STEP = "self.n = (self.n * 5 + 1) % 1009"
ENDLESS = {
    "two long loops": f"for i in range(10**7):\n    for j in range(10**7):\n        {STEP}",
    "one very long loop": f"for i in range(10**17):\n    {STEP}",
    "a loop in a built-in function": "return sum(map(lambda v: v * v % 7, range(10**9))) + sum(range(a))",
    "while": "while a:\n    pass",
    "many short loops": f"for _ in itertools.product(range(30), repeat=9):\n    {STEP}",
    "loops over bits": "return sum(p * q % (r + s + t + u + 1) for m in [bits(2**62 - a)] for p in m for q in m "
    "for r in m for s in m for t in m for u in m)",
}


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_a_poll_ends_a_callback_that_runs_long(body):
    def poll():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        run_until_it_fits(load(body).Case(), 1, poll)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no timer that sends a signal")
def test_ctrl_c_ends_a_callback_that_runs_long():
    instance = compiled(load(ENDLESS["two long loops"]).Case(), 1)
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            instance.run()
    finally:
        signal.signal(signal.SIGALRM, handler)


def test_a_loop_that_is_cut_up_takes_every_turn():
    case = load("return sum(v % 4 for v in range(3, 3 + (self.row[0] << 23) + a))").Case
    assert run_until_it_fits(case(), 1) == 6 * (3 << 21) + 3


@pytest.mark.parametrize("body", ["items = [a] * 900_000", "self.row = items = [a] * 900_000"])
def test_memory_starts_small_and_grows(body):
    case = load(f"{body}\nitems[0] = 1 << 40\nreturn len(items)").Case
    assert len(compiled(case(), 1).arena.memory) < 5 << 20
    assert run_until_it_fits(case(), 1) == 900_000


def test_memory_is_given_back_without_the_garbage_collector():
    gc.disable()
    try:
        instance = compiled(load("while a:\n    a -= 1").Case(), 1)
        instance.run(instance.reset)
        memory = weakref.ref(instance.arena.memory)
        del instance
        assert memory() is None
    finally:
        gc.enable()


def test_a_method_that_pytest_has_rewritten_compiles():
    class Checked(backtrack.Problem):
        depth = 3

        def domain(self, x):
            assert len(x) < self.depth and all(v < 4 for v in x), "never below the last level"
            return range(4)

    assert backtrack.count(Checked(), engine="native") == 64


def test_without_llvmlite_a_search_is_interpreted_and_can_say_why():
    script = """
import sys
sys.modules["llvmlite"] = None
import backtrack, problems.queens
print(backtrack.count(problems.queens.Queens(10), workers=1))
backtrack.count(problems.queens.Queens(4), engine="native")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "724\n"
    assert "NotCompilable: Queens: there is no compiler, as llvmlite cannot be imported" in done.stderr
