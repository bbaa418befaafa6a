"""The corpora whose records are derived from their publishers' annotation."""

import json

import pytest

from corefnn.corpora import canard, litbank, winogrande
from corefnn.formats import from_record


def reader(files):
    return lambda path: next(text for ending, text in files.items() if path.endswith(ending))


def clusters(record):
    text = from_record(record, "record").text
    return [[text[start:end] for start, end in cluster] for cluster in record["clusters"]]


def filled(*items):
    lines = [
        json.dumps({"qID": id, "sentence": sentence, "option1": first, "option2": second, "answer": "2"})
        for id, sentence, first, second in items
    ]
    return list(winogrande.linked("dev", reader({"dev.jsonl": "\n".join(lines)})))


@pytest.mark.parametrize(
    ("sentence", "options", "expected"),
    [
        ("Amy paid Erin because _ won.", "Amy Erin", [["Erin", "she"], ["Amy"]]),
        ("Ian rang Joel, and Joel sang. _ was glad.", "Ian Joel", [["Joel", "Joel", "He"], ["Ian"]]),
        ("The lid hit a jar, so the _ cracked.", "lid jar", [["a jar", "it"], ["The lid"]]),
        ("Figs beat plums as the _ were sour.", "figs plums", [["plums", "they"], ["Figs"]]),
        ("Amy paid Ian because _ won.", "Amy Ian", None),
        ("Amy paid Erin because I asked _ to.", "Amy Erin", None),
        ("Amy paid Erin because _ 's horse won.", "Amy Erin", None),
        ("The lid hit the jars, so the _ cracked.", "lid jars", None),
        ("The nurse met the chef, and the _ was late.", "nurse chef", None),
        ("The lid fell because the _ was wet, unlike the jar.", "lid jar", None),
    ],
)
def test_a_blank_is_filled_only_with_a_pronoun_that_fits_both_candidates(sentence, options, expected):
    records = filled(("a-1", sentence, *options.split()))
    assert list(map(clusters, records)) == ([expected] if expected else [])
    assert not any("_" in record["text"] or "the it" in record["text"] for record in records)


def test_the_twin_of_a_dropped_item_is_dropped():
    fits, does_not = ("Amy paid Erin since _ won.", "Amy", "Erin"), ("Amy paid Erin for _ .", "Amy", "Erin")
    assert [record["id"] for record in filled(("a-1", *fits), ("a-2", *does_not), ("b-1", *fits))] == ["b-1"]


def test_a_questions_pronoun_joins_what_its_rewrite_says():
    pairs = [
        ("Where was she born?", "Where was Oda Kell born?"),
        ("Who were her backers?", "Who were Oda Kell's backers?"),
        ("Did they profit?", "Did the Lunds profit?"),
        ("Did she repay them?", "Did Kell repay them?"),
        ("Were they glad?", "Were the Lunds glad?"),
    ]
    files = {
        f"{part}.tsv": "".join(f"c_q#{number}\t{pair[side]}\n" for number, pair in enumerate(pairs)) + "d_q#0\tWhy?\n"
        for side, part in enumerate(("question", "rewrite"))
    }
    (record,) = canard.linked("train", reader(files))
    assert [turn["text"] for turn in record["turns"][:3]] == [pairs[0][1], pairs[1][0], pairs[2][1]]
    assert clusters(record) == [["Oda Kell", "her", "she"], ["the Lunds", "they"]]


def test_an_answer_may_hold_the_antecedent():
    items = [
        {"History": ["Title", "Section"], "Question": "Who won?", "Rewrite": "Who won?"},
        {"History": ["Title", "Section", "Who won?", "Oda did."], "Question": "Did she?", "Rewrite": "Did Oda?"},
    ]
    (record,) = canard.linked("dev", reader({"dev.json": json.dumps([i | {"QuAC_dialog_id": "c"} for i in items])}))
    assert [turn["speaker"] for turn in record["turns"]] == ["user", "assistant", "user"]
    assert clusters(record) == [["Oda", "she"]]


def test_litbanks_quotations_are_given_to_their_speakers():
    files = {
        "dev.ids": "1_tale.tsv\n",
        ".txt": "Rain fell on Oda .\n“ I see , ” she said .\n",
        "coref/tsv/1_tale.ann": (
            "MENTION\tT2\t1\t5\t1\t5\tshe\tPER\tPRON\nMENTION\tT1\t0\t3\t0\t3\tOda\tPER\tPROP\n"
            "MENTION\tT3\t0\t0\t0\t0\tRain\tLOC\tNOM\nCOREF\tT1\tOda-0\nCOREF\tT2\tOda-0\n"
        ),
        "quotations/tsv/1_tale.ann": "QUOTE\tQ1\t1\t0\t1\t4\t“ I see , ”\nATTRIB\tQ1\tOda-0\n",
    }
    (record,) = litbank.with_quotes("dev", reader(files))
    assert record["clusters"] == [[[0, 0]], [[3, 3], [10, 10]]]
    assert record["quotes"] == [{"span": [5, 9], "speaker": "Oda-0", "cluster": 1}]
