import numpy as np
import pytest

from corefnn import metrics
from corefnn.trainers.reproduce.claims import Claim, claims_table, judge
from corefnn.trainers.reproduce.markdown import fill_sections

KEY = [0, 0, 2, 2]
GOOD, POOR = (metrics.count_partitions(KEY, response).array for response in (KEY, [0, 1, 2, 3]))
RUNS = {"good": [GOOD] * 10, "poor": [POOR] * 10, "early": [GOOD] * 6 + [POOR] * 4, "late": [POOR] * 5 + [GOOD] * 5}
COUNTS = {name: np.array([documents]) for name, documents in RUNS.items()}


@pytest.mark.parametrize(
    ("row", "rivals", "margin", "verdict"),
    [
        ("good", ["poor"], 0, "holds"),
        ("poor", ["good"], 0, "doesn't hold"),
        ("early", ["late"], 0, "open"),
        ("early", ["poor", "good"], 0, "doesn't hold"),
        ("good", ["poor"], 40, "doesn't hold"),
        ("poor", ["good"], -40, "holds"),
    ],
)
def test_a_verdict_follows_the_interval(row, rivals, margin, verdict):
    assert judge(Claim("", row, rivals, margin), COUNTS, "bcub", 0)["verdict"] == verdict


def test_a_line_has_the_papers_figure_ours_and_the_verdict():
    claim = Claim("It is better", "good", ["poor"])
    one_document = {name: counts[:, :1] for name, counts in COUNTS.items()}
    judged = {
        title: {claim.text: judge(claim, own, "bcub", 0)} for title, own in (("ten", COUNTS), ("one", one_document))
    }
    line = claims_table([claim], {"paper": {"good": 50, "poor": 52.5}}, judged).splitlines()[2]
    assert line == "| It is better | −2.5 | +33.3 (+33.3 to +33.3) **holds** | +33.3 **too few documents** |"


def test_only_the_marked_sections_of_a_page_change():
    page = "a\n<!-- reproduce: claims -->\nold\n<!-- end -->\nb\n<!-- reproduce: other -->\nkept\n<!-- end -->\n"
    filled = fill_sections(page, {"claims": r"new \1"})
    assert filled == page.replace("old", "\nnew \\1\n")
    assert fill_sections(filled, {"claims": r"new \1"}) == filled
