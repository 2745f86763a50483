"""One propagator for each kind of constraint. Each removes values that can be in no solution."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from backtrack import bits
from problems.model.domains import FULL, INDEX, NUMBER, WINDOW, Domains, bit, contains
from problems.model.network import (
    AT_MOST,
    COUNT,
    DIFFERENT,
    ELEMENT,
    EQUAL,
    FALSE,
    MAXIMUM,
    PREDICATE,
    PRODUCT,
    QUOTIENT,
    TABLE,
    TRUE,
    Constraint,
    Rows,
    Term,
)

ANY, BOUND, FIXED = range(3)
"""What can happen to a variable: it loses any value, it loses its least or greatest, or it comes down to one."""

_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Propagator(NamedTuple):
    kind: int
    start: int
    stop: int
    """Where its terms lie."""
    result: int
    """As in the constraint. For `DIFFERENT` it is the term that it watches, and for `TABLE` its first column."""
    constant: int
    """As in the constraint. For `TABLE` it is where its columns stop, and for `PREDICATE` the function's number."""


class Propagators:
    """The constraints as flat tables, which never change."""

    def __init__(self, constraints: Sequence[Constraint], domains: Domains) -> None:
        self.domains = domains
        self.functions: list[Callable[[list[int]], object]] = []
        self.watches: list[tuple[int, int, int]] = []
        """A variable, the least that must happen to it, and the propagator that is then to run."""
        self.terms: list[Term] = []
        self.entries: list[Propagator] = []
        self.columns = array("I", [0])
        """Where the cells of each column of each block of each table begin."""
        self.cells: list[tuple[int, int]] = []
        """A value, and the mask of the block's rows that have it in that column."""
        for constraint in constraints:
            self._add(*constraint)
        self.count = len(self.entries)
        self.terms += [(INDEX, NUMBER), (0, -NUMBER)]
        self.entries += [Propagator(0, INDEX, INDEX, INDEX, NUMBER), Propagator(0, 0, 0, 0, -NUMBER)]
        self.cells += [(NUMBER, NUMBER), (-NUMBER, 0)]

    def _add(self, kind: int, terms: Sequence[Term], result: int, constant: int, rows: Rows, function: Any) -> None:
        start, stop = len(self.terms), len(self.terms) + len(terms)
        self.terms += terms
        if kind == DIFFERENT:
            for place, (variable, _) in enumerate(terms, start):
                self.watches.append((variable, FIXED, len(self.entries)))
                self.entries.append(Propagator(kind, start, stop, place, 0))
            return
        self.watches += [(variable, _event(kind, len(terms), result), len(self.entries)) for variable, _ in terms]
        if result > TRUE:
            self.watches.append((result, BOUND, len(self.entries)))
        if kind == TABLE:
            result = len(self.columns) - 1
            for column in _columns(rows):
                self.cells += column.items()
                self.columns.append(len(self.cells))
            constant = len(self.columns) - 1
        if kind == PREDICATE:
            constant = len(self.functions)
            self.functions.append(function)
        self.entries.append(Propagator(kind, start, stop, result, constant))

    def run(self, number: int) -> bool:
        """Run a propagator, and tell whether it is sure to have nothing to add to its own changes."""
        kind, start, stop, result, constant = self.entries[number]
        terms = range(start, stop)
        if kind == DIFFERENT:
            self.different(terms, result)
        elif kind in (AT_MOST, EQUAL):
            return self.linear(terms, kind == EQUAL, constant, result)
        elif kind == TABLE:
            self.table(terms, result, constant)
        elif kind == MAXIMUM:
            self.maximum(terms, result)
        elif kind == ELEMENT:
            self.element(terms, result)
        elif kind == COUNT:
            self.zeros(terms, result)
        elif kind == PREDICATE:
            self.predicate(terms, constant)
        else:
            self.arithmetic(terms, kind == PRODUCT, result)
        return kind == TABLE

    def domain(self, term: int) -> tuple[int, int, int]:
        """Return the domain of a variable plus its offset."""
        variable, offset = self.terms[term]
        low, high, mask = self.domains.current[variable]
        return low + offset, high + offset, mask

    def restrict(self, term: int, low: int, high: int, keep: int = FULL) -> None:
        variable, offset = self.terms[term]
        self.domains.restrict(variable, low - offset, high - offset, keep)

    def remove(self, term: int, value: int) -> None:
        variable, offset = self.terms[term]
        self.domains.remove(variable, value - offset)

    def different(self, terms: range, own: int) -> None:
        """No other term has the value of this one."""
        value, high, _ = self.domain(own)
        start = terms.start
        while start < terms.stop and value == high:
            suspects = 0  # gathered with no branch, since those that have the value cannot be predicted
            for place in range(min(terms.stop - start, WINDOW)):
                variable, offset = self.terms[start + place]
                low, _, mask = self.domains.current[variable]
                suspects |= (mask >> (value - offset - low & 63) & (start + place != own)) << place
            for place in bits(suspects):
                self.remove(start + place, value)
            start += WINDOW

    def linear(self, terms: range, equal: bool, constant: int, truth: int) -> bool:
        """`truth` tells whether the constant plus the terms is 0 or, unless `equal`, below 0. Return as `run` does."""
        domains = self.domains
        least = most = constant
        widest = free = last = before_last = 0
        for term in terms:
            variable, coefficient = self.terms[term]
            low, high, _ = domains.current[variable]
            if coefficient != 1:  # a product with its check is the dearest step here
                low, high = min(coefficient * low, coefficient * high), max(coefficient * low, coefficient * high)
            least, most, widest = least + low, most + high, max(widest, high - low)
            if low != high:
                free, last, before_last = free + 1, term, last
        required, allowed, _ = domains.current[truth]
        if least > 0 or (equal and most < 0):
            domains.restrict(truth, 0, 0)
        elif most <= 0 and (least == 0 or not equal):
            domains.restrict(truth, 1, 1)
        elif equal and free == 1:
            self.solve(last, -least, truth)
        elif equal and required and free == 2 and self.is_unit(last) and self.is_unit(before_last):
            self.mirror(before_last, last, -least)
        elif required or not (equal or allowed):
            rise, fall = (-least, most if equal else widest) if required else (widest, most - 1)
            if widest > min(rise, fall):
                self.tighten(terms, rise, fall)
                return not equal
        return True

    def solve(self, term: int, rise: int, truth: int) -> None:
        """`truth` tells whether a term is `rise` above its least."""
        variable, coefficient = self.terms[term]
        domain = low, high, _ = self.domains.current[variable]
        required, allowed, _ = self.domains.current[truth]
        steps = rise // abs(coefficient)
        value = low + steps if coefficient > 0 else high - steps
        if steps * abs(coefficient) != rise or not contains(domain, value):
            self.domains.restrict(truth, 0, 0)
        elif required:
            self.domains.restrict(variable, value, value)
        elif not allowed:
            self.domains.remove(variable, value)

    def is_unit(self, term: int) -> bool:
        """Tell whether a term is a variable or its negative, with all its values in its mask."""
        variable, coefficient = self.terms[term]
        low, high, _ = self.domains.current[variable]
        return abs(coefficient) == 1 and high - low < WINDOW

    def mirror(self, one: int, other: int, rise: int) -> None:
        """Two unit terms are together `rise` above their least, so each has the other's holes."""
        (x, x_sign), (y, y_sign) = self.terms[one], self.terms[other]
        x_low, x_high, x_mask = self.domains.current[x]
        y_low, y_high, y_mask = self.domains.current[y]
        if x_sign != y_sign:
            shift = rise - (y_high - y_low) if x_sign > 0 else (x_high - x_low) - rise
            x_keep, y_keep = _shifted(y_mask, shift), _shifted(x_mask, -shift)
        else:
            total = rise if x_sign > 0 else x_high - x_low + y_high - y_low - rise
            x_keep, y_keep = _reflected(y_mask, total), _reflected(x_mask, total)
        self.domains.keep(x, x_keep)
        self.domains.keep(y, y_keep)

    def tighten(self, terms: range, rise: int, fall: int) -> None:
        """No term of a sum is more than `rise` above its least, or more than `fall` below its greatest."""
        for term in terms:
            variable, coefficient = self.terms[term]
            low, high, _ = self.domains.current[variable]
            step = abs(coefficient)
            if step * (high - low) > min(rise, fall):
                up, down = (rise, fall) if coefficient > 0 else (fall, rise)
                if step == 1 and high - low < WINDOW:  # the usual case, which needs only the mask
                    self.domains.keep(variable, _below(up + 1) & ~_below(high - low - down))
                else:
                    self.domains.restrict(variable, high - down // step, low + up // step)

    def table(self, terms: range, column: int, stop: int) -> None:
        """The terms have the values of some row. The rows come in blocks, with a bit for each row."""
        supported = [(high + 1, low - 1, 0) for low, high, _ in map(self.domain, terms)]
        while column < stop:
            alive, place = FULL, 0
            while alive and place < len(terms):
                domain, fitting = self.domain(terms.start + place), 0
                for cell in range(self.columns[column + place], self.columns[column + place + 1]):
                    value, rows = self.cells[cell]
                    fitting |= rows if contains(domain, value) else 0
                alive, place = alive & fitting, place + 1
            for place in range(len(terms) if alive else 0):
                domain, (low, high, mask) = self.domain(terms.start + place), supported[place]
                for cell in range(self.columns[column + place], self.columns[column + place + 1]):
                    value, rows = self.cells[cell]
                    if rows & alive:
                        low, high, mask = min(low, value), max(high, value), mask | bit(domain, value)
                supported[place] = low, high, mask
            column += len(terms)
        for place, (low, high, mask) in enumerate(supported):
            self.restrict(terms.start + place, low, high, mask)

    def maximum(self, terms: range, result: int) -> None:
        """The result is the greatest of the terms."""
        floor, ceiling, _ = self.domains.current[result]
        least, most, reaching = floor, floor - 1, 0
        for low, high, _ in map(self.domain, terms):
            least, most, reaching = max(least, low), max(most, high), reaching + (high >= floor)
        self.domains.restrict(result, least, most)
        for term in terms:
            low, high, _ = self.domain(term)
            alone = reaching == 1 and high >= floor
            if alone or high > ceiling:
                self.restrict(term, floor if alone else low, ceiling)

    def element(self, terms: range, result: int) -> None:
        """The first term picks the result from the others."""
        index, wanted = self.domain(terms.start), self.domains.current[result]
        least, most = wanted[1] + 1, wanted[0] - 1
        for position in range(index[0], index[1] + 1):
            if contains(index, position):
                item = self.domain(terms.start + 1 + position)
                low, high = max(item[0], wanted[0]), min(item[1], wanted[1])
                if low < high or (contains(item, low) and contains(wanted, low)):
                    least, most = min(least, low), max(most, high)
                else:
                    self.remove(terms.start, position)
        self.domains.restrict(result, least, most)
        if index[0] == index[1]:
            self.restrict(terms.start + 1 + index[0], least, most)

    def zeros(self, terms: range, result: int) -> None:
        """The result is the number of terms that are 0."""
        least = most = 0
        for term in terms:
            variable, offset = self.terms[term]
            domain = low, high, _ = self.domains.current[variable]
            if low <= -offset <= high:
                least, most = least + (low == high), most + contains(domain, -offset)
        self.domains.restrict(result, least, most)
        fewest, allowed, _ = self.domains.current[result]
        if least < most and (allowed == least or fewest == most):
            for term in terms:
                domain = low, high, _ = self.domain(term)
                if low < high and contains(domain, 0):
                    if fewest == most:
                        self.restrict(term, 0, 0)
                    else:
                        self.remove(term, 0)

    def arithmetic(self, terms: range, product: bool, result: int) -> None:
        """The result is the product or the quotient of two terms. Either is at its extremes where they are."""
        (a, b, _), (c, d, _) = self.domain(terms.start), self.domain(terms.start + 1)
        if product or not c <= 0 <= d:
            corners = (a * c, a * d, b * c, b * d) if product else (a // c, a // d, b // c, b // d)
            self.domains.restrict(result, min(corners), max(corners))
        a, b, _ = self.domains.current[result]
        for place in range(2 if product else 0):
            c, d, _ = self.domain(terms.start + 1 - place)
            if not c <= 0 <= d:
                least, most = -max(-a // c, -a // d, -b // c, -b // d), max(a // c, a // d, b // c, b // d)
                self.restrict(terms.start + place, least, most)

    def predicate(self, terms: range, number: int) -> None:
        """A Python function accepts the values. It is asked once all but one of the variables are fixed."""
        function = self.functions[number]  # where there is none, the compiler need read no further
        domains, variables = self.domains, [self.terms[term][0] for term in terms]
        last, *others = dict.fromkeys(it for it in variables if not domains.is_fixed(it)) or variables[:1]
        low, high, mask = domains.current[last]
        if not others and high - low < WINDOW:
            for place in bits(mask):
                if not function([low + place if it == last else domains.low(it) for it in variables]):
                    domains.remove(last, low + place)


def _below(place: int) -> int:
    """Return the mask of the window's bits below a place."""
    return FULL >> min(max(WINDOW - place, 0), WINDOW)


def _shifted(mask: int, places: int) -> int:
    """Move each bit i to i + places, and drop those that leave the window."""
    left = min(max(places, 0), WINDOW)
    return (mask >> max(-places, 0) & FULL >> left) << left


def _reflected(mask: int, total: int) -> int:
    """Move each bit i to total - i, and drop those that leave the window."""
    moved = 0
    for start in range(0, mask.bit_length(), 8):
        moved |= _shifted(_REVERSED[mask >> start & 255], total - start - 7)
    return moved


def _event(kind: int, terms: int, result: int) -> int:
    """Return the least that must happen to one of a constraint's terms for its propagator to find something new."""
    if kind == EQUAL and result == FALSE:
        return FIXED
    if kind in (TABLE, ELEMENT, COUNT) or (kind == EQUAL and terms <= 2):
        return ANY
    return BOUND if kind in (AT_MOST, EQUAL, MAXIMUM, PRODUCT, QUOTIENT) else FIXED


def _columns(rows: Rows) -> Iterator[dict[int, int]]:
    """Yield each column of each block of rows, as the mask of the rows that have each value there."""
    for start in range(0, len(rows), WINDOW):
        for column in zip(*rows[start : start + WINDOW]):
            masks = dict.fromkeys(column, 0)
            for row, value in enumerate(column):
                masks[value] |= 1 << row
            yield masks
