"""Turns our SVG into PNG or PDF with Typst, whose wheel has its own fonts and needs no library of the system's."""

import math
from typing import Literal

from backtrack.errors import OptionError
from backtrack.tree.drawing.scene import INCH, Scene
from backtrack.tree.drawing.svg import svg

DPI = 144
LONGEST_SIDE, MOST_PIXELS = 30_000, 50_000_000
"""The limits on a PNG. Many viewers show nothing past 32,767 pixels."""

_DOCUMENT = b"""
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")
"""


def typeset(scene: Scene, format: Literal["png", "pdf"]) -> bytes:
    """Return the picture on one page of its own size."""
    try:
        import typst
    except ImportError as error:
        raise OptionError(
            f"saving a tree as .{format} needs the package typst, which has no wheel for Windows on Arm:"
            " save it as .svg or .html"
        ) from error
    width, height = scene.width / INCH, scene.height / INCH
    dpi = min(DPI, LONGEST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / width / height))
    try:
        return typst.compile(_DOCUMENT, format=format, ppi=dpi, pdf_tags=False, sys_inputs={"svg": svg(scene)})
    except typst.TypstError as error:
        raise OptionError(f"cannot draw this tree as .{format} ({error}): save it as .svg, or in 'dots'") from error
