from collections import Counter

import backtrack
from examples.pentominoes import PIECES, Pentominoes, orientations


def test_the_twelve_pieces_have_63_orientations():
    assert len({shape for picture in PIECES.values() for shape in orientations(picture)}) == 63


def test_the_narrow_box_has_two_packings_and_their_mirror_images():
    problem = Pentominoes.box(3, 20)
    pictures = {problem.render(x) for x in backtrack.solutions(problem)}
    assert len(pictures) == 8
    for picture in pictures:
        assert Counter(picture.split()) == dict.fromkeys(PIECES, 5)
        assert "\n".join(reversed(picture.splitlines())) in pictures
