"""The recorded tree."""

FORMATS = ("svg", "png", "pdf", "html", "dot", "graphml", "json")
STYLES = ("auto", "boxes", "dots")


class Tree:
    """The nodes of a search in preorder."""

    def __init__(self, events: list[object]) -> None:
        self._events = events

    def __len__(self) -> int:
        return len(self._events)
