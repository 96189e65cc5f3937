import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import text_width
from api.pages.charts.lines import Series, Stop, lines
from api.pages.charts.names import shorten
from api.pages.results.keep_rates import cut_square
from core.estimate import Estimate
from core.formatting import number
from scoring.tables.profile import PROFILES, classify, regions


@pytest.mark.parametrize("accuracy", [0.5, 0.8, 0.97])
def test_the_shaded_regions_are_the_profiles(accuracy):
    wrong, right = np.random.default_rng(0).uniform(size=(2, 20_000))
    expected = classify(accuracy * right + (1 - accuracy) * wrong, right - wrong)
    for profile, limits in regions(accuracy).items():
        corners = cut_square(limits)
        edges = zip(corners, corners[1:] + corners[:1], strict=True)
        inside = np.all(
            [(x2 - x1) * (right - y1) >= (y2 - y1) * (wrong - x1) for (x1, y1), (x2, y2) in edges], 0
        )
        assert np.array_equal(inside, expected == PROFILES.index(profile))


@pytest.mark.parametrize("values", [[], [0.3], [0, 0], [-0.31, 0.97], [0.991, 0.999], [-40, 1200]])
def test_an_axis_holds_its_values_between_distinct_ticks(values):
    axis = Axis.over("", values, "signed")
    assert axis.low < axis.high
    assert all(axis.low - 1e-9 <= each <= axis.high + 1e-9 for each in values)
    assert len({name for _, name in axis.ticks}) == len(axis.ticks) <= 8


def test_an_undefined_estimate_is_a_gap_and_not_a_zero():
    known = Estimate(value=0.5, low=0.4, high=0.6)
    stops = [Stop(x, Estimate.undefined("none") if x == 2 else known, "") for x in range(5)]
    drawn = lines("", Axis.over("", (0, 4)), Axis.shares(""), [Series("", stops)], band=True).inline()
    assert (drawn.count("<circle"), drawn.count("<polygon")) == (4, 2)


@pytest.mark.parametrize("stem", ["a" * 200, "模" * 40])
def test_a_clipped_name_fits_and_keeps_its_end(stem):
    (short,) = shorten([f"{stem}-70b"], 120)
    assert text_width(short) <= 120
    assert short.endswith("-70b")


@pytest.mark.parametrize("width", [50, 122, 190])
def test_names_that_differ_in_the_middle_keep_what_differs(width):
    names = [f"deepseek-ai/DeepSeek-R1-Distill-Qwen-{size}-Instruct-Turbo" for size in ("7B", "14B", "1.5B")]
    for name, short in zip(names, shorten(names, width), strict=True):
        assert name.split("-")[-3] in short
        assert text_width(short) <= width


@given(st.lists(st.text("ab-模", max_size=8), max_size=12), st.sampled_from([50, 122]))
def test_shortened_names_are_as_distinct_as_the_names(middles, width):
    names = [f"{'x' * 30}{each}{'y' * 30}" for each in middles]
    short = shorten(names, width)
    assert len(set(short)) == len(set(names))
    assert all(text_width(each) <= width for each in short)


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (0.9999, "percent", "99.9%"),
        (1, "percent", "100%"),
        (0.002, "percent", "0.2%"),
        (-0.001, "signed", "0.00"),
    ],
)
def test_rounding_claims_nothing_that_is_not_so(value, style, text):
    assert number(value, style) == text
