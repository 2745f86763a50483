import collections
import functools
import types

import pytest

from backtrack.introspect.copying import clone

Rule = collections.namedtuple("Rule", "name test")


class Subject:
    pass


def with_default(function):
    return lambda call=function: call()


def with_closure(function):
    return lambda: function()


@pytest.mark.parametrize(
    ("keep", "take"),
    [
        (lambda it: it, lambda held: held),
        (lambda it: [[it]], lambda held: held[0][0]),
        (lambda it: (1, (it, [])), lambda held: held[1][0]),
        (lambda it: [Rule("fits", it)], lambda held: held[0].test),
        (lambda it: {"fits": it}, lambda held: held["fits"]),
        (lambda it: {it: 1}, lambda held: next(iter(held))),
        (lambda it: {frozenset([it])}, lambda held: next(iter(held.pop()))),
        (lambda it: collections.deque([it]), lambda held: held[0]),
        (lambda it: functools.partial(with_closure, it), lambda held: held()),
        (lambda it: functools.partial(with_closure, function=it), lambda held: held()),
        (lambda it: [it].pop, lambda held: held()),
        (lambda it: types.MethodType(lambda box: box[0](), [it]), lambda held: held),
        (collections.defaultdict, lambda held: held.default_factory),
        (lambda it: with_closure(collections.defaultdict(it).copy), lambda held: held().default_factory),
        (with_default, lambda held: held),
        (with_closure, lambda held: held),
    ],
)
def test_a_closure_over_the_subject_sees_the_copy_wherever_it_is_kept(keep, take):
    subject = Subject()
    subject.held = keep(lambda: subject)
    twin = clone(subject)
    assert take(twin.held)() is twin
    assert take(subject.held)() is subject


def test_a_bound_method_changes_the_copy_and_a_callers_list_stays_shared():
    subject, results = Subject(), []
    subject.stack = []
    subject.push, subject.report = subject.stack.append, lambda value: results.append(value)
    twin = clone(subject)
    twin.push(1)
    twin.report(2)
    assert (subject.stack, twin.stack, results) == ([], [1], [2])


def test_what_is_its_own_copy_is_not_looked_into(monkeypatch):
    class Table(list):
        def __deepcopy__(self, memo):
            return self

    class Holder:
        pass

    subject = Holder()
    subject.table = Table([[1], [2]])
    monkeypatch.delattr("backtrack.introspect.copying.walk")
    assert clone(subject).table is subject.table
