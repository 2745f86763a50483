"""The operations that the library and the kernels need of the compiler. `primitives.py` has the rule for each."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from backtrack.compiler.codegen.builder import Unsupported

F = TypeVar("F", bound=Callable[..., Any])


def unchecked(function: F) -> F:
    """Mark a function in which no index is negative or out of bounds and nothing overflows, to leave out the checks."""
    function.unchecked = True  # type: ignore[attr-defined]
    return function


def _primitive(meaning: str) -> Callable[..., Any]:
    def operation(*arguments: object) -> None:
        raise RuntimeError(f"only compiled code can do this: {meaning}")

    return operation


def refuse(what: str) -> NoReturn:
    """Say that a construct cannot be compiled."""
    raise Unsupported(what)


def narrow(value: Any, work: Callable[[Any], Any]) -> Any:
    """Call `work`, which is compiled once for each type that the value may have."""
    return work(value)


def any_order() -> None:
    """Declare that the order of the calling function's loops does not matter, so that a set may feed them."""


def in_no_order(items: list[Any]) -> None:
    """Declare that the order of a list means nothing, so that the checksum ignores it."""


def derived(items: list[Any]) -> None:
    """Declare that a list follows from others, so that the checksum leaves it out."""


assume_range = _primitive("(value, low, high): the value, which is promised to lie within these")
limit_of = _primitive("(value): the greatest that an integer can be, as a constant")
is_known = _primitive("(value): whether it is a constant integer, or a tuple of known length")
is_number = _primitive("(value): whether it is a number, of Python's or of numpy's")
as_numpy = _primitive("(value): a boolean or an integer as numpy's own")
extreme = _primitive("(greatest, a, b): the greater or the lesser of two integers")
ones = _primitive("(mask): the number of set bits")
width = _primitive("(mask): one more than the position of the highest set bit")
lowest = _primitive("(mask): the position of the lowest set bit, of which there is one")

blank = _primitive("(like, size): a new sequence of a class, or of the class of another, to be initialized")
initialize = _primitive("(fresh, index, value): give an element of a blank sequence its value")
resize = _primitive("(sequence, size): change the length of a list, leaving new elements to be set")
depends_on_order = _primitive("(): take back any_order")
require_any_order = _primitive("(members): refuse, unless the consumer of this generator has declared so")
met_a_set = _primitive("(): whether a set has fed a loop of this function, since any_order")

code_at = _primitive("(string, index): the code point at an index that is within bounds")
substring = _primitive("(string, start, length): a part of a string, within bounds")
text_from = _primitive("(codes): the string of a list of code points")

view = _primitive("(values, length): the start of a list, to lend to a callback")
each_result = _primitive("(callback, x, consumer, *arguments): call the consumer at each of the callback's returns")
set_flag = _primitive("(fact): note a fact about the plugin for the next pass")
has_flag = _primitive("(fact): whether a fact has been noted")
expect = _primitive("(name, value): note the limits of an integer or a tuple under a name")
as_expected = _primitive("(name, value): the value, which is promised to lie within the limits noted")
scalars = _primitive("(): a tuple of all the attributes of the state that are assigned to")
restore = _primitive("(saved): put back what scalars gave")
top = _primitive("(region): the first free address of the heap or the trail")
undo = _primitive("(mark): put back the elements that were overwritten since the top of the trail was the mark")
may_change_state = _primitive("(): whether the kernel has named this callback as one that changes state")
spent = _primitive("(): the turns that the callbacks' loops have taken since the last call")
is_unsigned = _primitive("(value): whether it is one of numpy's unsigned integers")
release_scratch = _primitive("(): free the lists that did not outlive their callbacks")
attempt = _primitive(
    "(work, *arguments): call work, or give False as soon as a callback reads a view or changes a list"
)
sieve_at_once = _primitive("(holds, x, first, size): the mask of the candidates that hold, by vectors, or else -1")
never = _primitive("(): False, but code that depends on it still counts towards the types")
require_readable = _primitive("(value, source): refuse a value that Python could not be given back as it is")

is_lazy = _primitive("(items): whether Python would draw them one by one, as it does from a generator")
tracking_reads = _primitive("(work, *arguments): call work, in which watch_reads may be used")
watch_reads = _primitive("(): watch what may be read from here to the end of the tracking, in later turns of loops too")
checksum = _primitive("(): a checksum of all the state that is watched")
refute = _primitive("(): in the method `claim`, a place that is claimed never to be reached")
is_proven = _primitive("(): whether LLVM has shown that the claim holds, with all of the state watched")
