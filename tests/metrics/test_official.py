import json

import pytest

from corefnn.cli import main


def disagreements(capsys, folder, response, key, expected, *options):
    assert main(["score", str(folder / key), str(folder / response), "--json", *options]) == 0, response
    scores = json.loads(capsys.readouterr().out)
    return [
        (response, *options, metric, name, scores[metric][name], value)
        for metric, values in expected.items()
        for name, value in values.items()
        if abs(scores[metric][name] - value) > 0.01 + 1e-9
    ]


def cases(folder):
    found = json.loads((folder / "expected.json").read_text())
    assert found
    return found.items()


def test_conll_scorer(scorer_cases, capsys):
    folder, wrong = scorer_cases / "conll", []
    for response, case in cases(folder):
        wrong += disagreements(capsys, folder, response, case.pop("key"), case, "--from", "conll")
    assert wrong == []


@pytest.mark.parametrize(("singletons", "field"), [("keep", "with_singletons"), ("drop", "without_singletons")])
def test_corefud_scorer(scorer_cases, capsys, singletons, field):
    folder, wrong = scorer_cases / "corefud", []
    for response, case in cases(folder):
        options = ["--from", "conllu", "--match", case["match"], "--singletons", singletons]
        wrong += disagreements(capsys, folder, response, case["key"], case[field], *options)
    assert wrong == []
