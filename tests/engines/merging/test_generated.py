"""Merging changes no result, for any verb, on generated plugins, with tables of every size down to none."""

import hypothesis
from hypothesis import strategies as st

import backtrack
from tests.samples.written import module

# What a part of the state starts as, how it is updated and put back, and what the hooks read of it.
PARTS = [
    ("self.n = 0", "self.n = (self.n + value) % 3", "self.n = (self.n - value) % 3", "self.n"),
    ("self.a = [0] * 3", "self.a[value] ^= 1", "self.a[value] ^= 1", "self.a[v] + 2 * self.a[0]"),
    ("self.s = set()", "self.s ^= {value * 40}", "self.s ^= {value * 40}", "(v * 40 in self.s) + len(self.s)"),
    ("self.g = [[0, 0], [0, 0]]", *["self.g[value % 2][value // 2] ^= 1"] * 2, "self.g[v % 2][0]"),
    ("self.h = [[0]] * 2", "self.h[value % 2][0] ^= 1", "self.h[value % 2][0] ^= 1", "self.h[0][0]"),
    ("self.d = {0: 0, 1: 0, 2: 0}", "self.d[value] ^= 1", "self.d[value] ^= 1", "self.d[v]"),
    ("self.k = []", "self.k.append(value % 2)", "self.k.pop()", "sum(self.k[-2:])"),
    ("self.t = ()", "self.t = (*self.t[-1:], value)", None, "sum(self.t)"),
    ("self.w = 'a'", "self.w = self.w[-1:] + 'abb'[value]", None, "self.w.count('b')"),
    ("self.u = None", "self.u = (value, 0.5) if value else None", None, "(0 if self.u is None else self.u[0])"),
    ("self.r = [0, 1]", "self.r = [self.r[1], value]; self.r[0] %= 2", None, "self.r[0]"),
    ("self.f = frozenset({1})", "self.f = self.f ^ {value}", None, "(v in self.f)"),
]  # fmt: skip
READS_OF_X = ["(x[-1] if x else 0)", "sum(x[-2:])", "(x[len(x) - 3] if len(x) > 3 else 1)", "sum(x)", "len(x)"]
DOMAINS = ["range(3)", "[v for v in (2, 0, 1) if ({} + v) % 4]", "(v for v in range(3) if ({} + v) % 5)"]
VERBS = {
    "count": backtrack.count,
    "limit": lambda problem, **options: backtrack.count(problem, limit=30, **options),
    "profile": backtrack.profile,
    "histogram": backtrack.histogram,
    "maximize": backtrack.maximize,
    "minimize": backtrack.minimize,
    "sample": lambda problem, **options: backtrack.sample(problem, 12, 5, **options),
    "first": backtrack.first,
    "solutions": lambda problem, **options: list(backtrack.solutions(problem, **options)),
}
MEMORIES = [None, 30_000, 6000, 2000, 700, 200, 0]


@st.composite
def plugins(draw):
    """Draw the source of a plugin that keeps the rules. It may have a `merge_key`, a bound, or a hook that raises."""
    parts = draw(st.lists(st.sampled_from(PARTS), min_size=1, max_size=3, unique=True))
    window = draw(st.sampled_from(READS_OF_X))
    reads = st.sampled_from([read for *_, read in parts] + [window])
    step = f"({draw(reads)} + v) % 3 * {draw(st.sampled_from(['1', '1', '-2', '0.1']))}"
    undone = all(undo for _, _, undo, _ in parts) and "0.1" not in step and draw(st.booleans())
    undo = "; ".join(undo or "" for _, _, undo, _ in parts)
    hooks = [f"def downdate(self, x, value): v = value; {undo}; self.cost -= {step}"] * undone
    if draw(st.booleans()):
        state = ", ".join(f"tuple({read} for v in range(3))" for *_, read in parts)
        exact = ", ".join(_exactly(start) for start, *_ in parts)
        hooks += [f"def merge_key(self, x): return {state}, {exact}, tuple(x if {window == 'sum(x)'} else x[-3:])"]
    if draw(st.booleans()):
        hooks += ["def upper_bound(self, x): return self.cost + 2 * (self.depth - len(x)) + 1"]
    return f"""
        class Generated(backtrack.Problem):
            depth = 6
            def initialize(self): self.cost = 0; {"; ".join(start for start, *_ in parts)}
            def domain(self, x): return {draw(st.sampled_from(DOMAINS)).format(draw(reads))}
            def holds(self, x, v): return ({draw(reads)} + {draw(reads)} + v) % 6 != 1
            def update(self, x, value): v = value; self.cost += {step}; {"; ".join(part[1] for part in parts)}
            def is_solution(self, x): v = 0; return len(x) > 3 and ({draw(reads)} + len(x)) % 3 != 0
            def weight(self, x): v = 1; return {draw(st.sampled_from(["1", "{} % 3", "1 << 40", "12 // ({} - 3) ** 2"])).format(draw(reads))}
            def objective(self, x): return self.cost
            {(chr(10) + " " * 12).join(hooks)}
    """  # noqa: E501


def _exactly(start):
    name, value = start.split(" = ")
    if value.startswith("[["):
        return f"tuple({name}[0]), tuple({name}[1])"
    return {"[": f"tuple({name})", "s": f"frozenset({name})", "{": f"tuple({name}.values())"}.get(value[0], name)


def outcome(verb, problem, **options):
    try:
        return repr(VERBS[verb](problem, **options))
    except ZeroDivisionError as error:
        return error.__notes__


def comparable(verb, problem, **options):
    """A profile's text has its engine and its states, which are no part of its value."""
    found = outcome(verb, problem, **options)
    return found.partition(", engine")[0] if verb == "profile" and isinstance(found, str) else found


def check(source, verb, engine, memories, prefix):
    problem = module(source).Generated()
    prefix = list(backtrack.walk(problem, 2 * prefix, engine="python"))[-1] if "12 //" not in source else ()
    expected = comparable(verb, problem, merge=False, engine="python", workers=1, prefix=prefix)
    for memory in memories:
        assert comparable(verb, problem, merge=True, engine=engine, memory=memory, prefix=prefix) == expected, memory


@hypothesis.settings(max_examples=40)
@hypothesis.given(plugins(), st.sampled_from(list(VERBS)), st.sampled_from(MEMORIES), st.booleans())
def test_the_interpreter_gives_the_unmerged_result(source, verb, memory, prefix):
    check(source, verb, "python", [None, memory], prefix)


@hypothesis.settings(max_examples=2)
@hypothesis.given(plugins(), st.sampled_from(list(VERBS)), st.booleans())
def test_compiled_code_gives_the_unmerged_result(source, verb, prefix):
    check(source, verb, "native", MEMORIES, prefix)
