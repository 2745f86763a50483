"""Generated models against brute force. A formula is a tuple, which both sides read in their own way."""

import collections
import functools
import itertools
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import backtrack
from problems.model import Model, expressions, tables

ARITHMETIC = operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod
COMPARISONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge
SMALL = st.integers(-4, 6)
WIDE = SMALL | SMALL | st.sampled_from([-63, 55, 60, 61, 62, 63, 64, 125, 1000])
HUGE = WIDE | st.sampled_from([2**31, 2**62, 2**63 - 1, -(2**63), 2**64 + 1, -(10**30)])


def some(items, least=1, most=3):
    return st.lists(items, min_size=least, max_size=most)


@functools.cache
def numbers(constants, depth):
    variable = st.tuples(st.just("variable"), st.integers(0, 3))
    leaf = st.one_of(variable, variable, variable, st.tuples(st.just("constant"), constants))
    if not depth:
        return leaf
    inner = numbers(constants, depth - 1)
    return st.one_of(
        leaf,
        st.tuples(st.sampled_from(ARITHMETIC), inner, inner),
        st.tuples(st.sampled_from(ARITHMETIC), inner, inner),
        st.tuples(st.sampled_from([abs, operator.neg]), inner),
        st.tuples(st.sampled_from(["max", "min", "sum"]), some(inner)),
        st.tuples(st.just("sum"), some(st.tuples(st.just(operator.eq), variable, leaf), 2, 5)),
        st.tuples(st.just("element"), some(inner), inner),
        conditions(constants, depth - 1),
    )


@functools.cache
def conditions(constants, depth):
    comparison = st.tuples(st.sampled_from(COMPARISONS), numbers(constants, depth), numbers(constants, depth))
    if not depth:
        return comparison
    inner = conditions(constants, depth - 1)
    joined = st.tuples(st.sampled_from(["and", "or", "implies"]), inner, inner)
    return st.one_of(comparison, joined, st.tuples(st.just("not"), inner))


def models(constants):
    values = st.one_of(
        some(constants, most=5),
        st.builds(lambda low, size: range(low, low + size), constants, st.integers(1, 5)),
        st.builds(lambda low, step: range(low, low + 3 * step, step), constants, constants.filter(bool)),
    )
    operand = numbers(constants, 1)
    constraint = st.one_of(
        st.tuples(st.just("require"), conditions(constants, 2)),
        st.tuples(st.just("require"), conditions(constants, 1)),
        st.tuples(st.just("all_different"), some(operand, 0, 4)),
        st.tuples(st.just("allowed"), some(operand, 2, 2), some(st.tuples(SMALL, constants), 0, 40)),
        st.tuples(st.just("predicate"), some(numbers(constants, 0), most=2)),
        st.tuples(st.just("no_overlap"), some(st.tuples(operand, st.integers(0, 3) | operand))),
    )
    domains = some(values, most=4) | st.tuples(st.just(range(-3, 130)), values).map(list)
    return st.tuples(domains, some(constraint), operand)


def uneven(*values):
    return sum(values) % 3 != 12 % values[0]


def value(formula, assignment):
    """Evaluate in plain Python."""
    of = functools.partial(value, assignment=assignment)
    match formula:
        case "constant", number:
            return number
        case "variable", number:
            return assignment[number % len(assignment)]
        case "max" | "min" | "sum" as name, items:
            return {"max": max, "min": min, "sum": sum}[name](map(of, items))
        case "element", items, index:
            return of(dict(enumerate(items))[of(index)])
        case "not", inner:
            return not of(inner)
        case "and" | "or" | "implies" as name, left, right:
            return {"and": operator.and_, "or": operator.or_, "implies": operator.le}[name](of(left), of(right))
        case comparison, left, right if comparison in COMPARISONS:
            return where_defined(lambda: comparison(of(left), of(right)))
        case function, *operands:
            return function(*map(of, operands))


def where_defined(test):
    try:
        return test()
    except (ZeroDivisionError, KeyError):
        return False


def meets(constraint, assignment):
    of = functools.partial(value, assignment=assignment)
    match constraint:
        case "require", condition:
            return of(condition)
        case "all_different", items:
            return len(set(map(of, items))) == len(items)
        case "allowed", items, rows:
            return tuple(map(of, items)) in rows
        case "predicate", items:
            return uneven(*map(of, items))
        case "no_overlap", tasks:
            times = [(of(start), length if type(length) is int else abs(of(length))) for start, length in tasks]
            return all(s + d <= t or t + e <= s for (s, d), (t, e) in itertools.combinations(times, 2))


def expression(formula, model, variables):
    """Build in a model. A constant gets a variable that cancels, so that Python does not work it out beforehand."""
    of = functools.partial(expression, model=model, variables=variables)
    match formula:
        case "constant", number:
            return variables[0] - variables[0] + number
        case "variable", number:
            return variables[number % len(variables)]
        case "max" | "min" | "sum" as name, items:
            return {"max": model.max, "min": model.min, "sum": sum}[name](map(of, items))
        case "element", items, index:
            position = of(index)  # a constant one that is out of range is refused
            return model.element(map(of, items), position if position.terms else model.max([position]))
        case "not", inner:
            return ~of(inner)
        case "implies", left, right:
            return of(left).implies(of(right))
        case "and" | "or" as name, left, right:
            return of(left) & of(right) if name == "and" else of(left) | of(right)
        case function, *operands:
            return function(*map(of, operands))


def build(domains, constraints, score):
    model = Model()
    variables = [model.variable(f"v{number}", values) for number, values in enumerate(domains)]
    of = functools.partial(expression, model=model, variables=variables)
    for constraint in constraints:
        match constraint:
            case "require", condition:
                model.require(of(condition))
            case "all_different", items:
                model.all_different(map(of, items))
            case "allowed", items, rows:
                model.allowed(map(of, items), rows)
            case "predicate", items:
                model.predicate(uneven, *map(of, items))
            case "no_overlap", tasks:
                lengths = [length if type(length) is int else abs(of(length)) for _, length in tasks]
                model.no_overlap([of(start) for start, _ in tasks], lengths)
    model.score(of(score))
    return model


def compare(case, engine):
    domains, constraints, score = case
    scores = {
        row: value(score, row)
        for row in itertools.product(*map(set, domains))
        if where_defined(lambda row=row: (value(score, row), all(meets(it, row) for it in constraints))[1])
    }
    model = build(*case)
    found = [tuple(model.decode(x).values()) for x in backtrack.solutions(model, engine=engine)]
    assert collections.Counter(found) == collections.Counter(list(scores))
    for verb, extreme in (backtrack.minimize, min), (backtrack.maximize, max):
        best = verb(model, engine="python")
        assert (best and best.value) == extreme(scores.values(), default=None)
        assert not best or scores[tuple(model.decode(best.solution).values())] == best.value


@settings(max_examples=150)
@given(models(SMALL) | models(WIDE) | models(HUGE))
def test_a_model_has_the_solutions_and_the_optima_of_brute_force(case):
    compare(case, "python")


@settings(max_examples=150)
@given(models(SMALL) | models(HUGE))
def test_so_it_has_where_arithmetic_and_predicates_are_too_large_for_tables(case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expressions, "FEW", 0)
        patch.setattr(tables, "TABULATED", 0)
        compare(case, "python")


@settings(max_examples=100)
@given(models(SMALL), st.sampled_from([0, expressions.FEW]))
def test_so_it_has_in_compiled_code(case, few):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expressions, "FEW", few)
        compare(case, "native")
