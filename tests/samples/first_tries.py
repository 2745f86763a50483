"""A hundred first tries at puzzles from textbooks, contests and the OEIS, written in two batches by a model.

FIRST lists (plugin, a small size, verb). SECOND also has a large size, for timing.
"""

# ruff: noqa: E741, SIM102, SIM105, RUF007
import bisect
import functools
import heapq
import itertools
import math
import operator
import string
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from fractions import Fraction
from typing import NamedTuple

import networkx as nx
import numpy as np

import backtrack


class Sized(backtrack.Problem):
    def __init__(self, n):
        self.n = n

    @property
    def depth(self):
        return self.n


class PrimeRing(Sized):
    def domain(self, x):
        return range(2, self.n + 1) if x else [1]

    def holds(self, x, v):
        return not x or v not in x and all((x[-1] + v) % d for d in range(2, int((x[-1] + v) ** 0.5) + 1))


class Squarefree(Sized):
    def domain(self, x):
        return "abc"

    def holds(self, x, c):
        w = "".join(x) + c
        return not any(w[-k:] == w[-2 * k : -k] for k in range(1, len(w) // 2 + 1))


class Egyptian(Sized):
    def initialize(self):
        self.left = Fraction(1)

    def domain(self, x):
        if self.left == 0:
            return []
        return range(max(x[-1] if x else 1, math.ceil(1 / self.left)), int((self.n - len(x)) / self.left) + 1)

    def update(self, x, d):
        self.left -= Fraction(1, d)

    def is_solution(self, x):
        return len(x) == self.n and self.left == 0


class Golomb(Sized):
    def initialize(self):
        self.diffs = set()

    def domain(self, x):
        return range(x[-1] + 1, 3 * self.n + 4) if x else [0]

    def holds(self, x, v):
        return self.diffs.isdisjoint(v - m for m in x)

    def update(self, x, v):
        self.diffs.update(v - m for m in x)


class Costas(Sized):
    def domain(self, x):
        return set(range(self.n)) - set(x)

    def holds(self, x, v):
        p = [*x, v]
        for d in range(1, len(p)):
            row = [b - a for a, b in zip(p, p[d:])]
            if len(set(row)) < len(row):
                return False
        return True


class ColorSets(Sized):
    def initialize(self):
        self.adj = {v: {(v + 1) % self.n, (v - 1) % self.n, (v + 3) % self.n, (v - 3) % self.n} for v in range(self.n)}
        self.color = {}

    def domain(self, x):
        return ["red", "green", "blue"]

    def holds(self, x, c):
        for u in self.adj[len(x)]:
            if u in self.color:
                if self.color[u] == c:
                    return False
        return True

    def update(self, x, c):
        self.color[len(x)] = c

    def downdate(self, x, c):
        del self.color[len(x)]


class SpanningTrees(Sized):
    @property
    def depth(self):
        return self.n - 1

    def initialize(self):
        self.edges = list(itertools.combinations(range(self.n), 2))
        self.parent = list(range(self.n))

    def find(self, v):
        if self.parent[v] == v:
            return v
        return self.find(self.parent[v])

    def domain(self, x):
        return range(x[-1] + 1 if x else 0, len(self.edges))

    def holds(self, x, e):
        a, b = map(self.find, self.edges[e])
        return a != b

    def update(self, x, e):
        a, b = self.edges[e]
        self.parent[self.find(a)] = self.find(b)


class SendMore(Sized):
    L = "SENDMORY"

    def domain(self, x):
        return [d for d in range(10) if d not in x]

    def is_solution(self, x):
        if len(x) < self.n:
            return False
        m = dict(zip(self.L, x))
        num = lambda w: int("".join(str(m.get(c, 0)) for c in w))
        return num("SEND") + num("MORE") == num("MONEY")


class Parens(Sized):
    def domain(self, x):
        return "()"

    def holds(self, x, c):
        s = "".join(x) + c
        return s.count(")") <= s.count("(") <= self.n // 2


class PalPartition(Sized):
    def initialize(self):
        self.s = ("aab" * self.n)[: self.n]

    def domain(self, x):
        rest = self.s[sum(map(len, x)) :]
        return [rest[:k] for k in range(1, len(rest) + 1) if rest[:k] == rest[:k][::-1]]

    def is_solution(self, x):
        return "".join(x) == self.s


class Operators(Sized):
    def initialize(self):
        self.v = [1.0]

    def domain(self, x):
        return (operator.add, operator.sub, operator.mul, operator.truediv)

    def holds(self, x, op):
        try:
            op(self.v[-1], len(x) % 4)
        except ZeroDivisionError:
            return False
        return True

    def update(self, x, op):
        self.v.append(op(self.v[-1], len(x) % 4))

    def downdate(self, x, op):
        self.v.pop()

    def is_solution(self, x):
        return len(x) == self.n and math.isclose(self.v[-1], 6)


@dataclass(frozen=True)
class Item:
    name: str
    w: int
    v: int


class Knap(Sized):
    def initialize(self):
        self.items = [Item(f"i{k}", 3 + k * 7 % 11, 2 + k * 5 % 13) for k in range(self.n)]

    def domain(self, x):
        return self.items[self.items.index(x[-1]) + 1 :] if x else self.items

    def holds(self, x, it):
        return sum(i.w for i in x) + it.w <= 2 * self.n

    def is_solution(self, x):
        return True

    def objective(self, x):
        return sum(i.v for i in x)


class Dir(Enum):
    N = (0, 1)
    S = (0, -1)
    E = (1, 0)
    W = (-1, 0)


class EnumWalk(Sized):
    def initialize(self):
        self.path = [(0, 0)]

    def domain(self, x):
        return list(Dir)

    def step(self, d):
        return tuple(a + b for a, b in zip(self.path[-1], d.value))

    def holds(self, x, d):
        return self.step(d) not in self.path

    def update(self, x, d):
        self.path.append(self.step(d))


class Suit(IntEnum):
    C = 0
    D = 1
    H = 2
    S = 3


class Suits(Sized):
    def domain(self, x):
        return Suit

    def holds(self, x, s):
        return not x or abs(s - x[-1]) != 1


class Magic(Sized):
    @property
    def depth(self):
        return self.n**2

    def initialize(self):
        self.g = np.zeros((self.n, self.n), int)
        self.m = self.n * (self.n**2 + 1) // 2

    def domain(self, x):
        return [v for v in range(1, self.n**2 + 1) if v not in self.g]

    def holds(self, x, v):
        r, c = divmod(len(x), self.n)
        return (c < self.n - 1 or self.g[r].sum() + v == self.m) and (
            r < self.n - 1 or self.g[:, c].sum() + v == self.m
        )

    def update(self, x, v):
        self.g[divmod(len(x), self.n)] = v


class Schur(Sized):
    def initialize(self):
        self.parts = [set() for _ in range(4)]

    def domain(self, x):
        return range(min(4, max(x, default=-1) + 2))

    def holds(self, x, k):
        v = len(x) + 1
        return not any(v - a in self.parts[k] for a in self.parts[k])

    def update(self, x, k):
        self.parts[k].add(len(x) + 1)

    def downdate(self, x, k):
        self.parts[k].remove(len(x) + 1)


class Waerden(Sized):
    def domain(self, x):
        return range(3)

    def holds(self, x, c):
        i = len(x)
        return all({x[i - d], x[i - 2 * d]} != {c} for d in range(1, i // 2 + 1))


class DeBruijn(Sized):
    @property
    def depth(self):
        return 2**self.n - 1

    def initialize(self):
        self.w = "0" * self.n
        self.seen = {self.w}

    def domain(self, x):
        return [self.w[1:] + b for b in "01"]

    def holds(self, x, w):
        return w not in self.seen

    def update(self, x, w):
        self.w = w
        self.seen.add(w)


class Snake(Sized):
    depth = 60

    def domain(self, x):
        return [x[-1] ^ 1 << i for i in range(self.n)] if x else [0]

    def holds(self, x, v):
        return all(bin(v ^ u).count("1") > 1 for u in x[:-1])

    def is_solution(self, x):
        return True

    def objective(self, x):
        return len(x)


class Graceful(Sized):
    def initialize(self):
        self.g = nx.path_graph(self.n)

    def domain(self, x):
        return (v for v in range(self.n) if v not in x)

    def holds(self, x, v):
        lab = x + [v]
        d = [abs(lab[a] - lab[b]) for a, b in self.g.edges if a < len(lab) and b < len(lab)]
        return len(d) == len(set(d))


class Independent(Sized):
    def initialize(self):
        self.g = nx.gnp_random_graph(self.n, 0.2, seed=2)

    def domain(self, x):
        return [v for v in self.g.nodes if not x or v > x[-1]]

    def holds(self, x, v):
        return not set(self.g.neighbors(v)) & set(x)

    def is_solution(self, x):
        return True

    def objective(self, x):
        return sum(self.g.degree[v] for v in x)


class TspGraph(Sized):
    def initialize(self):
        self.g = nx.complete_graph(self.n)
        for a, b in self.g.edges:
            self.g[a][b]["weight"] = 1 + a * b % 17

    def domain(self, x):
        return [v for v in self.g if v not in x] if x else [0]

    def lower_bound(self, x):
        return sum(self.g[a][b]["weight"] for a, b in itertools.pairwise(x))

    def objective(self, x):
        return self.lower_bound(x) + self.g.edges[x[-1], x[0]]["weight"]


class Topological(Sized):
    def initialize(self):
        self.before = defaultdict(list)
        for v in range(2, self.n):
            self.before[v].append(v // 3)

    def domain(self, x):
        return [v for v in range(self.n) if v not in x and all(u in x for u in self.before[v])]


class Multiperm(Sized):
    def initialize(self):
        self.left = Counter(("mississippi" * 2)[: self.n])

    def domain(self, x):
        return [c for c, k in self.left.items() if k > 0]

    def holds(self, x, c):
        return x[-1:] != [c]

    def update(self, x, c):
        self.left.subtract(c)


class Polyomino(Sized):
    def initialize(self):
        self.cells = set()
        self.front = [(0, 0)]
        self.seen = {(0, 0)}

    def domain(self, x):
        return range(len(self.front))

    def update(self, x, i):
        r, c = self.front[i]
        new = [p for p in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)) if p >= (0, 0) and p not in self.seen]
        self.front = self.front[i + 1 :] + new
        self.seen |= set(new)


class Islands(Sized):
    @property
    def depth(self):
        return self.n * 3

    def domain(self, x):
        return (False, True)

    def is_solution(self, x):
        if len(x) < self.depth or not any(x):
            return False
        size, seen = 0, [False] * len(x)

        def dfs(i):
            nonlocal size
            seen[i] = True
            size += 1
            for j in (i - 3, i + 3, i - 1 if i % 3 else -1, i + 1 if i % 3 < 2 else -1):
                if 0 <= j < len(x) and x[j] and not seen[j]:
                    dfs(j)

        dfs(x.index(True))
        return size == sum(x)


class Nonogram(Sized):
    def domain(self, x):
        return ".#"

    def is_solution(self, x):
        return len(x) == self.n and [len(list(g)) for k, g in itertools.groupby(x) if k == "#"] == [2, 1, 3]


class Nonogram2(Sized):
    def domain(self, x):
        return ".#"

    def is_solution(self, x):
        return len(x) == self.n and tuple(map(len, "".join(x).replace(".", " ").split())) == (2, 1)


class Latin(Sized):
    def domain(self, x):
        return itertools.permutations(range(self.n))

    def holds(self, x, row):
        return all(a != b for old in x for a, b in zip(old, row))


class Takuzu(Sized):
    def initialize(self):
        self.rows = [r for r in itertools.product((0, 1), repeat=self.n) if sum(r) * 2 == self.n]

    def domain(self, x):
        return self.rows

    def holds(self, x, r):
        return r not in x and all(col.count(b) <= self.n // 2 for col in zip(*x, r) for b in (0, 1))


class Peg(Sized):
    def initialize(self):
        self.b = list("o" * 3 + "." + "o" * (self.n - 2))

    def domain(self, x):
        for i in range(len(self.b) - 2):
            if "".join(self.b[i : i + 3]) in ("oo.", ".oo"):
                yield i

    def update(self, x, i):
        self.b[i : i + 3] = ["." if c == "o" else "o" for c in self.b[i : i + 3]]

    def is_solution(self, x):
        return self.b.count("o") <= self.n // 2 + 1


class Jugs(Sized):
    CAP = (8, 5, 3)

    def initialize(self):
        self.s = (8, 0, 0)

    def domain(self, x):
        for i, j in itertools.permutations(range(3), 2):
            t = list(self.s)
            k = min(t[i], self.CAP[j] - t[j])
            t[i] -= k
            t[j] += k
            if k:
                yield tuple(t)

    def update(self, x, s):
        self.s = s

    def is_solution(self, x):
        return 4 in self.s


class Hanoi(Sized):
    def initialize(self):
        self.pegs = {"A": [3, 2, 1], "B": [], "C": []}

    def domain(self, x):
        return [(a, b) for a in self.pegs for b in self.pegs if a != b and self.pegs[a]]

    def holds(self, x, m):
        a, b = m
        return not self.pegs[b] or self.pegs[b][-1] > self.pegs[a][-1]

    def update(self, x, m):
        self.pegs[m[1]].append(self.pegs[m[0]].pop())

    def is_solution(self, x):
        return len(self.pegs["C"]) == 3


class Pancake(Sized):
    def initialize(self):
        self.s = (2, 4, 0, 3, 1)

    def domain(self, x):
        return range(2, 6)

    def update(self, x, k):
        self.s = self.s[:k][::-1] + self.s[k:]

    def is_solution(self, x):
        return list(self.s) == sorted(self.s)


class Chain(Sized):
    def domain(self, x):
        return sorted({a + x[-1] for a in x}, reverse=True) if x else [1]

    def is_solution(self, x):
        return bool(x) and x[-1] == 23


class Stamps(Sized):
    def reach(self, x):
        sums = {sum(c) for c in itertools.combinations_with_replacement([0, *x], 3)}
        return next(k for k in itertools.count(1) if k not in sums)

    def domain(self, x):
        return range(x[-1] + 1, self.reach(x) + 1) if x else [1]

    def objective(self, x):
        return self.reach(x)


class Truncatable(Sized):
    def initialize(self):
        self.v = 0

    def domain(self, x):
        return range(10)

    def holds(self, x, d):
        return (x or d) and (self.v * 10 + d) % (len(x) + 1) == 0 and (d < 5 or self.n > 20)

    def update(self, x, d):
        self.v = self.v * 10 + d

    def is_solution(self, x):
        return True

    def objective(self, x):
        return self.v


class SelfDescribing(Sized):
    def domain(self, x):
        return range(self.n - sum(x) + 1)

    def is_solution(self, x):
        c = Counter(x)
        return len(x) == self.n and all(c[i] == v for i, v in enumerate(x))


class Armstrong(Sized):
    def domain(self, x):
        return range(x[-1] if x else 0, 10)

    def is_solution(self, x):
        return len(x) == self.n and sorted(map(int, str(sum(d**self.n for d in x)))) == x


class Avoid(Sized):
    def domain(self, x):
        return [v for v in range(self.n) if v not in x]

    def holds(self, x, v):
        return not any(a < v < b for a, b in itertools.combinations(x, 2))


class Lis(Sized):
    def domain(self, x):
        return [v for v in range(self.n) if v not in x]

    def holds(self, x, v):
        tails = []
        for a in x + [v]:
            i = bisect.bisect_left(tails, a)
            tails[i : i + 1] = [a]
        return len(tails) <= 3


class Young(Sized):
    def initialize(self):
        self.rows = []

    def domain(self, x):
        return [
            i
            for i in range(len(self.rows) + 1)
            if i == 0 or i == len(self.rows) or len(self.rows[i]) < len(self.rows[i - 1])
        ]

    def update(self, x, i):
        if i == len(self.rows):
            self.rows.append([])
        self.rows[i].append(len(x))


@dataclass
class Machine:
    speed: float
    jobs: list = field(default_factory=list)

    @property
    def time(self):
        return sum(self.jobs) / self.speed


class Makespan(Sized):
    def initialize(self):
        self.ms = [Machine(s) for s in (1.0, 1.5, 2.0)]

    def domain(self, x):
        return range(3)

    def update(self, x, m):
        self.ms[m].jobs.append(3 + len(x) * 7 % 10)

    def downdate(self, x, m):
        self.ms[m].jobs.pop()

    def objective(self, x):
        return round(max(m.time for m in self.ms), 2)


class Sat(Sized):
    def initialize(self):
        self.cl = [
            [(i * 3 + k * 5) % self.n + 1 if (i + k) % 3 else -((i + k * 7) % self.n + 1) for k in range(3)]
            for i in range(2 * self.n)
        ]

    def domain(self, x):
        return len(x) + 1, -len(x) - 1

    def holds(self, x, lit):
        false = {-l for l in x} | {-lit}
        return not any(false.issuperset(c) for c in self.cl)


class Expr(Sized):
    F = ("or", ("and", 0, ("not", 1)), ("and", ("or", 2, 3), ("not", 4)))

    def ev(self, f, x):
        match f:
            case int(i):
                return x[i]
            case ("not", a):
                return not self.ev(a, x)
            case ("and", a, b):
                return self.ev(a, x) and self.ev(b, x)
            case ("or", a, b):
                return self.ev(a, x) or self.ev(b, x)

    def domain(self, x):
        return [False, True]

    def is_solution(self, x):
        return len(x) == self.n and self.ev(self.F, x)


class Csp(Sized):
    def initialize(self):
        self.cons = []
        for i in range(self.n):
            for j in range(i):
                self.cons.append((j, i, lambda a, b, d=i - j: a != b and abs(a - b) != d))

    def domain(self, x):
        return range(self.n)

    def holds(self, x, v):
        return all(ok(x[j], v) for j, i, ok in self.cons if i == len(x))


class Boggle(Sized):
    G = ["tear", "sant", "rise", "mole"]

    def initialize(self):
        words = ["".join(p) for p in itertools.permutations("teasrin", min(self.n, 6))]
        self.pre = {w[:k] for w in words for k in range(1, len(w) + 1)}

    def domain(self, x):
        cells = itertools.product(range(4), repeat=2)
        return [p for p in cells if not x or max(abs(p[0] - x[-1][0]), abs(p[1] - x[-1][1])) == 1]

    def holds(self, x, p):
        return p not in x and "".join(self.G[r][c] for r, c in x + [p]) in self.pre


class Ladder(Sized):
    def initialize(self):
        self.words = {a + b + c for a in "bchm" for b in "aou" for c in "tdg"}

    def domain(self, x):
        if not x:
            return ["cat"]
        w = x[-1]
        return [
            u
            for i in range(3)
            for c in string.ascii_lowercase
            if (u := w[:i] + c + w[i + 1 :]) in self.words and u not in x
        ]


class Sudoku4(Sized):
    depth = 16

    def initialize(self):
        self.g = {(r, c): 0 for r in range(4) for c in range(4)}

    def cands(self, p):
        return {1, 2, 3, 4, 5}.difference(v for q, v in self.g.items() if q[0] == p[0] or q[1] == p[1]) - {self.n}

    def domain(self, x):
        p = min((p for p, v in self.g.items() if not v), key=lambda p: len(self.cands(p)))
        return [(p, v) for v in sorted(self.cands(p))]

    def update(self, x, m):
        self.g[m[0]] = m[1]


class Steiner(Sized):
    @property
    def depth(self):
        return self.n * (self.n - 1) // 6

    def initialize(self):
        self.left = set(itertools.combinations(range(self.n), 2))

    def domain(self, x):
        a, b = min(self.left)
        return [(a, b, c) for c in range(b + 1, self.n) if {(a, c), (b, c)} <= self.left]

    def update(self, x, t):
        self.left -= set(itertools.combinations(t, 2))


class Pt(NamedTuple):
    x: int
    y: int


class NoThree(Sized):
    def domain(self, x):
        return [Pt(len(x), y) for y in range(self.n)]

    def holds(self, x, p):
        slopes = [Fraction(p.y - q.y, p.x - q.x) for q in x]
        return len(set(slopes)) == len(slopes)


class Tiling(Sized):
    @property
    def depth(self):
        return self.n * 3 // 2

    def initialize(self):
        self.free = {complex(r, c) for r in range(self.n) for c in range(3)}

    def domain(self, x):
        z = min(self.free, key=lambda z: (z.real, z.imag))
        return [(z, z + d) for d in (1, 1j) if z + d in self.free]

    def update(self, x, d):
        self.free.difference_update(d)


class Maze(Sized):
    depth = 99

    def ok(self, x, p):
        seen, q = {p, *x}, deque([p])
        while q:
            r, c = q.popleft()
            if r == c == self.n - 1:
                return True
            for t in self.near(r, c):
                if t not in seen:
                    seen.add(t)
                    q.append(t)
        return False

    def near(self, r, c):
        return [
            (r + a, c + b)
            for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]
            if r + a in range(self.n) and c + b in range(self.n)
        ]

    def domain(self, x):
        return self.near(*x[-1]) if x else [(0, 0)]

    def holds(self, x, p):
        return p not in x and self.ok(x, p)

    def is_solution(self, x):
        return x[-1:] == [(self.n - 1, self.n - 1)]


class Necklace(Sized):
    def domain(self, x):
        return 0, 1, 2

    def is_solution(self, x):
        return len(x) == self.n and x == min(x[i:] + x[:i] for i in range(self.n))


class Hadamard(Sized):
    def initialize(self):
        self.rows = [np.array(r) for r in itertools.product((1, -1), repeat=self.n)]

    def domain(self, x):
        return range(x[-1] + 1 if x else 0, len(self.rows))

    def holds(self, x, i):
        return all(np.dot(self.rows[i], self.rows[j]) == 0 for j in x)


class Barker(Sized):
    def domain(self, x):
        return 1, -1

    def objective(self, x):
        return sum(sum(map(operator.mul, x, x[k:])) ** 2 for k in range(1, len(x)))


@functools.cache
def is_prime(n):
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


class Goldbach(Sized):
    def domain(self, x):
        return filter(is_prime, range(x[-1] if x else 2, self.n - sum(x) + 1))

    def is_solution(self, x):
        return sum(x) == self.n


class Multinomial(Sized):
    def domain(self, x):
        return range(1, min(x[-1:] + [self.n - sum(x)]) + 1)

    def is_solution(self, x):
        return sum(x) == self.n

    def weight(self, x):
        return math.factorial(self.n) // math.prod(math.factorial(k) for k in x)


class Roster(Sized):
    STAFF = [
        {"name": "Ann", "max": 5, "off": [0]},
        {"name": "Bo", "max": 6, "off": []},
        {"name": "Cy", "max": 7, "off": [2, 3]},
    ]

    def initialize(self):
        self.load = defaultdict(int)

    def domain(self, x):
        return [s["name"] for s in self.STAFF if len(x) % 7 not in s["off"] and self.load[s["name"]] < s["max"]]

    def update(self, x, who):
        self.load[who] += 1

    def objective(self, x):
        return max(self.load.values()) - min(self.load.values())


class SetPartition(Sized):
    def initialize(self):
        self.left = frozenset(range(self.n))

    def domain(self, x):
        if not self.left:
            return
        first, *rest = sorted(self.left)
        for k in range(len(rest) + 1):
            for c in itertools.combinations(rest, k):
                yield frozenset((first, *c))

    def update(self, x, block):
        self.left -= block

    def is_solution(self, x):
        return not self.left


class Derange(Sized):
    def domain(self, x):
        return (v for v in range(self.n) if v != len(x) and v not in x)

    def weight(self, x):
        seen, cycles = set(), 0
        for i in range(self.n):
            cycles += i not in seen
            while i not in seen:
                seen.add(i)
                i = x[i]
        return 2**cycles


class Kings(Sized):
    depth = 99

    def initialize(self):
        self.free = (1 << self.n * self.n) - 1
        self.att = [
            sum(1 << self.n * a + b for a in range(self.n) for b in range(self.n) if abs(a - r) < 2 > abs(b - c))
            for r in range(self.n)
            for c in range(self.n)
        ]

    def domain(self, x):
        m = self.free
        while m:
            low = m & -m
            yield low.bit_length() - 1
            m -= low

    def update(self, x, s):
        self.free &= ~self.att[s] & -(1 << s)

    def is_solution(self, x):
        return True


class Meander(Sized):
    def domain(self, x):
        return [v for v in range(self.n) if v not in x and (v + len(x)) % 2 == 0]

    def holds(self, x, v):
        if not x:
            return True
        lo, hi = sorted((x[-1], v))
        return all((lo < a < hi) == (lo < b < hi) for a, b in list(zip(x, x[1:]))[(len(x) + 1) % 2 :: 2])


class Motzkin(Sized):
    STEP = {"U": 1, "F": 0, "D": -1}

    def initialize(self):
        self.h = 0

    def domain(self, x):
        return self.STEP.keys()

    def holds(self, x, s):
        return 0 <= self.h + self.STEP[s] < self.n - len(x)

    def update(self, x, s):
        self.h += self.STEP[s]


class Keypad(Sized):
    K = {"2": "abc", "3": "def", "4": "ghi", "7": "pqrs"}

    def initialize(self):
        self.digits = ("2347" * 9)[: self.n]

    def domain(self, x):
        return self.K[self.digits[len(x)]]

    def holds(self, x, c):
        return sum(l in "aeiou" for l in x[-2:] + [c]) <= 1


class Abbrev(Sized):
    def domain(self, x):
        return "", "+", "-"

    def is_solution(self, x):
        if len(x) < self.n:
            return False
        s = "1" + "".join(f"{op}{(i + 2) % 10}" for i, op in enumerate(x))
        return sum(int(t) for t in s.replace("-", "+-").split("+")) == 100


class Gray(Sized):
    @property
    def depth(self):
        return 1 << self.n

    def domain(self, x):
        if not x:
            return ["0" * self.n]
        w = x[-1]
        return [w[:i] + "10"[int(b)] + w[i + 1 :] for i, b in enumerate(w)]

    def holds(self, x, w):
        return w not in x


class Sidon(Sized):
    def domain(self, x):
        return range(max(x, default=0) + 1, self.n + 1)

    def holds(self, x, v):
        sums = Counter(a + b for a, b in itertools.combinations_with_replacement(x + [v], 2))
        return max(sums.values()) == 1

    def is_solution(self, x):
        return True


class CapSet(Sized):
    depth = 20

    def initialize(self):
        self.pts = list(itertools.product(range(3), repeat=self.n))

    def domain(self, x):
        return [p for p in self.pts if not x or p > x[-1]]

    def holds(self, x, p):
        return not any(tuple((-a - b) % 3 for a, b in zip(p, q)) in x for q in x)

    def is_solution(self, x):
        return True

    def objective(self, x):
        return len(x)


class Ramsey(Sized):
    @property
    def depth(self):
        return math.comb(self.n, 2)

    def initialize(self):
        self.e = [(a, b) for b in range(self.n) for a in range(b)]
        self.nb = [[set() for _ in range(self.n)] for _ in "rgb"]

    def domain(self, x):
        return range(3)

    def holds(self, x, c):
        a, b = self.e[len(x)]
        return not (self.nb[c][a] & self.nb[c][b])

    def update(self, x, c):
        a, b = self.e[len(x)]
        self.nb[c][a].add(b)
        self.nb[c][b].add(a)


class Euler(Sized):
    @property
    def depth(self):
        return self.n * (self.n - 1) // 2

    def initialize(self):
        self.g = nx.complete_graph(self.n)
        self.used = set()
        self.at = 0

    def domain(self, x):
        return [u for u in self.g.adj[self.at] if frozenset((u, self.at)) not in self.used]

    def update(self, x, u):
        self.used.add(frozenset((u, self.at)))
        self.at = u


class Bandwidth(Sized):
    def initialize(self):
        self.g = nx.circulant_graph(self.n, [1, 3])
        self.pos = {}

    def domain(self, x):
        return sorted(set(self.g) - set(x), key=self.g.degree)

    def update(self, x, v):
        self.pos[v] = len(x)

    def lower_bound(self, x):
        return max(
            (abs(self.pos[a] - self.pos[b]) for a, b in self.g.edges() if a in self.pos and b in self.pos), default=0
        )

    objective = lower_bound


class Dominate(Sized):
    def initialize(self):
        self.nb = [frozenset({v, (v + 1) % self.n, (v * 3) % self.n}) for v in range(self.n)]

    def covered(self, x):
        return set().union(*(self.nb[v] for v in x))

    def domain(self, x):
        left = [v for v in range(self.n) if v not in self.covered(x)]
        return [u for u in range(self.n) if left and left[0] in self.nb[u]]

    def is_solution(self, x):
        return len(self.covered(x)) == self.n

    def objective(self, x):
        return len(x)


class Job(NamedTuple):
    time: int
    due: int
    weight: float = 1.0


class Tardy(Sized):
    def initialize(self):
        self.jobs = [Job(1 + k * 5 % 7, 3 + k * 11 % 19, 1 + k % 3 / 2) for k in range(self.n)]

    def domain(self, x):
        return sorted((j for j in self.jobs if j not in x), key=operator.attrgetter("due"))

    def objective(self, x):
        return sum(j.weight * max(0, t - j.due) for j, t in zip(x, itertools.accumulate(j.time for j in x)))


class FlowShop(Sized):
    def initialize(self):
        self.t = np.arange(self.n * 3).reshape(self.n, 3) * 7 % 11 + 1
        self.end = [0] * 3

    def domain(self, x):
        return [j for j in range(self.n) if j not in x]

    def update(self, x, j):
        for m in range(3):
            self.end[m] = max(self.end[m], self.end[m - 1] if m else 0) + self.t[j, m]

    def objective(self, x):
        return self.end[-1]

    def lower_bound(self, x):
        return self.end[-1] + sum(self.t[j][2] for j in range(self.n) if j not in x)


class Rooms(Sized):
    def initialize(self):
        self.rooms = defaultdict(list)
        self.talks = [(k * 5 % 12, k * 5 % 12 + 2) for k in range(self.n)]

    def domain(self, x):
        return "ABCD"

    def holds(self, x, r):
        s, e = self.talks[len(x)]
        return all(e <= a or b <= s for a, b in self.rooms[r])

    def update(self, x, r):
        bisect.insort(self.rooms[r], self.talks[len(x)])

    def downdate(self, x, r):
        self.rooms[r].remove(self.talks[len(x)])


class Coins(Sized):
    def domain(self, x):
        return [c for c in (50, 20, 10, 5, 2, 1) if c <= min([self.n - sum(x), *x[-1:]])]

    def is_solution(self, x):
        return sum(x) == self.n


class Factorings(Sized):
    depth = 30

    def domain(self, x):
        left = self.n // functools.reduce(operator.mul, x, 1)
        return [d for d in range(x[-1] if x else 2, left + 1) if left % d == 0]

    def is_solution(self, x):
        return math.prod(x) == self.n


class Collatz(Sized):
    def domain(self, x):
        v = x[-1] if x else 8
        yield 2 * v
        if v % 6 == 4:
            yield (v - 1) // 3


class LightsOut(Sized):
    @property
    def depth(self):
        return self.n**2

    def initialize(self):
        self.on = [[True] * self.n for _ in range(self.n)]

    def domain(self, x):
        return False, True

    def holds(self, x, press):
        r, c = divmod(len(x), self.n)
        return r == 0 or self.on[r - 1][c] == press

    def update(self, x, press):
        r, c = divmod(len(x), self.n)
        for a, b in (r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if press and min(a, b) >= 0:
                try:
                    self.on[a][b] ^= True
                except IndexError:
                    pass

    def is_solution(self, x):
        return len(x) == self.depth and not any(map(any, self.on))


class Mines(Sized):
    @property
    def depth(self):
        return 3 * self.n

    def initialize(self):
        self.clues = {(1, c): 2 + c % 2 for c in range(1, self.n, 2)}

    def domain(self, x):
        return [0] if divmod(len(x), 3)[::-1] in self.clues else [0, 1]

    def holds(self, x, v):
        cells = {divmod(i, 3)[::-1]: m for i, m in enumerate(x + [v])}
        for (r, c), k in self.clues.items():
            near = [cells.get((r + a, c + b)) for a in (-1, 0, 1) for b in (-1, 0, 1)]
            if not near.count(1) <= k <= near.count(1) + near.count(None):
                return False
        return True


class Skyscrapers(Sized):
    def domain(self, x):
        return [h for h in range(1, self.n + 1) if h not in x]

    @staticmethod
    def seen(row):
        return len(set(itertools.accumulate(row, max)))

    def is_solution(self, x):
        return len(x) == self.n and (self.seen(x), self.seen(reversed(x))) == (3, 2)


class KenKen(Sized):
    @property
    def depth(self):
        return self.n**2

    def initialize(self):
        self.cages = [
            (math.prod, 6, [0, 1]),
            (sum, 5, [2, self.n + 2]),
            (lambda v: max(v) - min(v), 1, [self.n, self.n + 1]),
        ]

    def domain(self, x):
        r, c = divmod(len(x), self.n)
        return sorted({*range(1, self.n + 1)} - {*x[r * self.n :], *x[c :: self.n]})

    def holds(self, x, v):
        y = x + [v]
        return all(f([y[i] for i in cells]) == goal for f, goal, cells in self.cages if cells[-1] == len(x))


class Slide(Sized):
    def initialize(self):
        self.b = "1234_5786"

    def domain(self, x):
        i = self.b.index("_")
        return [j for j in range(9) if abs(i // 3 - j // 3) + abs(i % 3 - j % 3) == 1]

    def update(self, x, j):
        t = list(self.b)
        i = t.index("_")
        t[i], t[j] = t[j], t[i]
        self.b = "".join(t)

    def is_solution(self, x):
        return self.b == "12345678_"


@dataclass(frozen=True)
class Bank:
    m: int = 3
    c: int = 3
    boat: bool = True

    def safe(self):
        return all(m == 0 or m >= c >= 0 for m, c in [(self.m, self.c), (3 - self.m, 3 - self.c)]) and 0 <= self.c <= 3


class River(Sized):
    def domain(self, x):
        s = x[-1] if x else Bank()
        d = -1 if s.boat else 1
        return [Bank(s.m + d * m, s.c + d * c, not s.boat) for m, c in [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]]

    def holds(self, x, s):
        return s.safe()

    def is_solution(self, x):
        return x[-1:] == [Bank(0, 0, False)]


class Tic(Sized):
    LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

    def initialize(self):
        self.b = [None] * 9

    def winner(self):
        return next((self.b[a] for a, b, c in self.LINES if self.b[a] and self.b[a] == self.b[b] == self.b[c]), None)

    def domain(self, x):
        return [] if self.winner() else [i for i, v in enumerate(self.b) if v is None]

    def update(self, x, i):
        self.b[i] = "XO"[len(x) % 2]

    def is_solution(self, x):
        return self.winner() == "X"


class Node:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None


def insert(t, k):
    if t is None:
        return Node(k)
    if k < t.key:
        t.left = insert(t.left, k)
    else:
        t.right = insert(t.right, k)
    return t


def height(t):
    return 0 if t is None else 1 + max(height(t.left), height(t.right))


class Bst(Sized):
    def initialize(self):
        self.root = None

    def domain(self, x):
        return [k for k in range(self.n) if k not in x]

    def update(self, x, k):
        self.root = insert(self.root, k)

    def is_solution(self, x):
        return len(x) == self.n and height(self.root) <= 4


class Rpn(Sized):
    def initialize(self):
        self.st = []

    def domain(self, x):
        return [1, 2, 3] + (["+", "*", "/"] if len(self.st) > 1 else [])

    def holds(self, x, t):
        return t != "/" or self.st[-1] != 0

    def update(self, x, t):
        if isinstance(t, int):
            self.st.append(Fraction(t))
            return
        b, a = self.st.pop(), self.st.pop()
        match t:
            case "+":
                self.st.append(a + b)
            case "*":
                self.st.append(a * b)
            case _:
                self.st.append(a / b)

    def is_solution(self, x):
        return self.st == [2]


class Regex(Sized):
    def m(self, p, s):
        if not p:
            return not s
        first = bool(s) and p[0] in (s[0], ".")
        if p[1:2] == "*":
            return self.m(p[2:], s) or first and self.m(p, s[1:])
        return first and self.m(p[1:], s[1:])

    def domain(self, x):
        return "ab"

    def is_solution(self, x):
        return self.m("a*b.*ab*", "".join(x))


class Dna(Sized):
    def domain(self, x):
        return "ACGT"

    def is_solution(self, x):
        s = "".join(x)
        return len(s) == self.n and s == s.translate(str.maketrans("ACGT", "TGCA"))[::-1]


class Codes(Sized):
    depth = 30

    def domain(self, x):
        return range(x[-1] + 1, 2**self.n) if x else [0]

    def holds(self, x, w):
        return min(((w ^ u).bit_count() for u in x), default=9) >= 3

    def is_solution(self, x):
        return True

    def objective(self, x):
        return len(x)


class SortNet(Sized):
    def initialize(self):
        self.outs = set(itertools.product((0, 1), repeat=4))

    def domain(self, x):
        return itertools.combinations(range(4), 2)

    def apply(self, t, i, j):
        t = list(t)
        t[i], t[j] = min(t[i], t[j]), max(t[i], t[j])
        return tuple(t)

    def update(self, x, c):
        self.outs = {self.apply(t, *c) for t in self.outs}

    def is_solution(self, x):
        return len(self.outs) == 5


class Fold(Sized):
    def initialize(self):
        self.seq = ("HPHHP" * 9)[: self.n]

    def domain(self, x):
        return [x[-1] + 1j**k for k in range(4)] if x else [0j]

    def holds(self, x, z):
        return z not in x

    def objective(self, x):
        return sum(
            abs(x[i] - x[j]) == 1 for i in range(self.n) for j in range(i - 1) if self.seq[i] == self.seq[j] == "H"
        )


class Spread(Sized):
    def initialize(self):
        self.p = [(math.cos(k) * k, math.sin(k) * k) for k in range(3 * self.n)]

    def domain(self, x):
        return range(x[-1] + 1 if x else 0, len(self.p))

    def objective(self, x):
        return min(math.dist(self.p[a], self.p[b]) for a, b in itertools.combinations(x, 2))


class Dice(Sized):
    def domain(self, x):
        return range(1, 7)

    def is_solution(self, x):
        return len(x) == self.n and [k for _, k in Counter(x).most_common(2)] == [3, 2]


class Asm(Sized):
    def initialize(self):
        self.rows = [
            r
            for r in itertools.product((-1, 0, 1), repeat=self.n)
            if sum(r) == 1 and set(itertools.accumulate(r)) <= {0, 1}
        ]
        self.col = [0] * self.n

    def domain(self, x):
        return self.rows

    def holds(self, x, r):
        return all(a + b in (0, 1) for a, b in zip(self.col, r))

    def update(self, x, r):
        self.col = list(map(operator.add, self.col, r))


class Rgs(Sized):
    def domain(self, x):
        return range(max(x, default=-1) + 2)

    def is_solution(self, x):
        blocks = {}
        for i, b in enumerate(x):
            blocks.setdefault(b, []).append(i)
        return len(x) == self.n and all(len(b) != 1 for b in blocks.values())


class Mastermind(Sized):
    def initialize(self):
        self.hints = [([k % 6 for k in range(self.n)], (1, 2)), ([1] * self.n, (1, 0))]

    def domain(self, x):
        return range(6)

    def score(self, a, b):
        black = sum(p == q for p, q in zip(a, b))
        return black, sum((Counter(a) & Counter(b)).values()) - black

    def is_solution(self, x):
        return len(x) == self.n and all(self.score(x, g) == s for g, s in self.hints)


class Huffman(Sized):
    def initialize(self):
        self.piles = [3 + k * k % 7 for k in range(self.n + 1)]
        self.cost = 0

    def domain(self, x):
        return range(len(self.piles) - 1)

    def update(self, x, i):
        self.piles[i] += self.piles.pop(i + 1)
        self.cost += self.piles[i]

    def objective(self, x):
        return self.cost

    def lower_bound(self, x):
        h, c = sorted(self.piles), self.cost
        while len(h) > 1:
            s = heapq.heappop(h) + heapq.heappop(h)
            c += s
            heapq.heappush(h, s)
        return c


class Frogs(Sized):
    depth = 99

    def initialize(self):
        self.row = deque([1] * self.n + [0] + [-1] * self.n)

    def domain(self, x):
        gap = self.row.index(0)
        return [i for i in range(len(self.row)) if 1 <= (gap - i) * self.row[i] <= 2]

    def update(self, x, i):
        gap = self.row.index(0)
        self.row[gap], self.row[i] = self.row[i], 0

    def is_solution(self, x):
        return list(self.row) == [-1] * self.n + [0] + [1] * self.n


FIRST = [
    (PrimeRing, 8, "count"),
    (Squarefree, 9, "count"),
    (Egyptian, 4, "count"),
    (Golomb, 5, "count"),
    (Costas, 6, "count"),
    (ColorSets, 9, "count"),
    (SpanningTrees, 5, "count"),
    (SendMore, 3, "count"),
    (Parens, 10, "count"),
    (PalPartition, 10, "count"),
    (Operators, 5, "count"),
    (Knap, 9, "maximize"),
    (EnumWalk, 5, "count"),
    (Suits, 5, "count"),
    (Magic, 3, "count"),
    (Schur, 8, "count"),
    (Waerden, 7, "count"),
    (DeBruijn, 4, "count"),
    (Snake, 4, "maximize"),
    (Graceful, 7, "count"),
    (Independent, 12, "maximize"),
    (TspGraph, 6, "minimize"),
    (Topological, 7, "count"),
    (Multiperm, 8, "count"),
    (Polyomino, 6, "count"),
    (Islands, 3, "count"),
    (Nonogram, 10, "count"),
    (Nonogram2, 8, "count"),
    (Latin, 4, "count"),
    (Takuzu, 4, "count"),
    (Peg, 9, "count"),
    (Jugs, 6, "count"),
    (Hanoi, 7, "count"),
    (Pancake, 5, "count"),
    (Chain, 7, "count"),
    (Stamps, 4, "maximize"),
    (Truncatable, 14, "maximize"),
    (SelfDescribing, 5, "count"),
    (Armstrong, 3, "count"),
    (Avoid, 6, "count"),
    (Lis, 6, "count"),
    (Young, 7, "count"),
    (Makespan, 6, "minimize"),
    (Sat, 9, "count"),
    (Expr, 6, "count"),
    (Csp, 6, "count"),
    (Boggle, 4, "count"),
    (Ladder, 4, "count"),
    (Sudoku4, 5, "count"),
    (Steiner, 7, "count"),
    (NoThree, 4, "count"),
    (Tiling, 6, "count"),
    (Maze, 3, "count"),
    (Necklace, 5, "count"),
    (Hadamard, 4, "count"),
    (Barker, 8, "minimize"),
    (Goldbach, 30, "count"),
    (Multinomial, 22, "count"),
    (Roster, 6, "minimize"),
    (SetPartition, 5, "count"),
]
SECOND = [
    (Derange, 6, "count", 11),
    (Kings, 4, "count", 9),
    (Meander, 7, "count", 17),
    (Motzkin, 8, "count", 24),
    (Keypad, 5, "count", 18),
    (Abbrev, 6, "count", 14),
    (Gray, 3, "count", 5),
    (Sidon, 11, "count", 45),
    (CapSet, 2, "maximize", 4),
    (Ramsey, 4, "count", 8),
    (Euler, 5, "count", 7),
    (Bandwidth, 7, "minimize", 16),
    (Dominate, 9, "minimize", 40),
    (Tardy, 5, "minimize", 11),
    (FlowShop, 5, "minimize", 13),
    (Rooms, 5, "count", 18),
    (Coins, 20, "count", 300),
    (Factorings, 360, "count", 73513440),
    (Collatz, 15, "count", 70),
    (LightsOut, 4, "count", 19),
    (Mines, 3, "count", 12),
    (Skyscrapers, 6, "count", 11),
    (KenKen, 4, "count", 6),
    (Slide, 6, "count", 18),
    (River, 11, "count", 25),
    (Tic, 5, "count", 9),
    (Bst, 5, "count", 11),
    (Rpn, 5, "count", 11),
    (Regex, 7, "count", 22),
    (Dna, 4, "count", 12),
    (Codes, 4, "maximize", 8),
    (SortNet, 3, "count", 9),
    (Fold, 6, "maximize", 16),
    (Spread, 3, "maximize", 10),
    (Dice, 5, "count", 9),
    (Asm, 4, "count", 8),
    (Rgs, 6, "count", 13),
    (Mastermind, 4, "count", 9),
    (Huffman, 6, "minimize", 15),
    (Frogs, 3, "count", 16),
]
