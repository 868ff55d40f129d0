import pytest

from ..explorer import run_script


def test_a_line_is_cut_to_the_frame_however_far_it_goes(open_page):
    pieces = run_script(
        open_page(),
        """const { clipLine } = await load("chart/clip.js");
        const box = { left: 0, right: 100, top: 0, bottom: 100 };
        return clipLine([[50, 50], [1e140, 1e140], [-1e149, 1e149], [50, 20], null, [-50, 10], [150, 10]], box);""",
    )
    ends = [[value for point in piece for value in point] for piece in pieces]
    assert ends == [pytest.approx(piece) for piece in ([50, 50, 100, 100], [0, 70, 50, 20], [0, 10, 100, 10])]
