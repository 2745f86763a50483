"""The reference run, written again as a plain recursion that shares no code with the library."""

import copy
from collections.abc import Sized

import backtrack


class Enough(Exception):
    pass


class Reference:
    """Searches a new problem. With no `downdate`, its `update` may only assign. `error` is what ended the search."""

    def __init__(self, problem, limit=None, better=None):
        self.problem, self.limit, self.better = copy.deepcopy(problem), limit, better
        self.nodes, self.solutions, self.count, self.tests, self.best, self.error = [], [], 0, 0, None, None
        self.problem.initialize()
        try:
            self.visit([])
        except Enough:
            self.count = limit
        except Exception as error:
            self.error = error

    def visit(self, x):
        problem = self.problem
        self.nodes.append(tuple(x))
        if problem.is_solution(x):
            self.count += problem.weight(x)
            self.solutions.append(tuple(x))
            if self.better and (value := problem.objective(x), True)[1]:
                self.best = (value, tuple(x)) if not self.best or self.better(value, self.best[0]) else self.best
            if self.limit and self.count >= self.limit:
                raise Enough
        domain = problem.domain(x) if len(x) < problem.depth else ()
        for value in list(domain) if isinstance(domain, Sized) else domain:
            self.tests += 1
            if problem.holds(x, value):
                before = vars(problem).copy() if type(problem).downdate is backtrack.Problem.downdate else {}
                problem.update(x, value)
                x.append(value)
                self.visit(x)
                problem.downdate(x, x.pop())
                vars(problem).update(before)

    @property
    def levels(self):
        lengths = list(map(len, self.nodes))
        return tuple(map(lengths.count, range(max(lengths) + 1)))
