"""The six walk-throughs, each from an empty folder, with the program in STEEL_SWEEP_BIN."""

import pytest
from pages import WALKTHROUGHS, expect_output, follow


@pytest.mark.parametrize("page", WALKTHROUGHS, ids=lambda page: page.stem)
def test_the_walkthrough_prints_what_it_shows(page, tmp_path):
    assert follow(page, tmp_path) >= 2


@pytest.mark.parametrize(
    "shown", ["sag 1.10 pass", "sag 1.00 FAIL", "sag ... FAIL", "end\nsag ..."]
)
def test_other_output_is_noticed(shown):
    expect_output("sag 1.01 ...\n...\nend", "sag   1.00  pass\nend")
    with pytest.raises(AssertionError):
        expect_output(shown, "sag   1.00  pass\nend")
