import corefnn
from corefnn.engine import load_engine
from corefnn.trainers.tuned.validation import ScoringOnce
from corefnn.tuned.engine import TunedEngine

TEXTS = ["Ingrid repaired the gate. She painted it.", "", "Tom met Ana. He thanked her."]


def test_a_second_pass_encodes_nothing_and_follows_what_was_fitted_since(monkeypatch):
    plain = load_engine("small", "cpu")
    refitted, once = TunedEngine(plain.runtime, {"ontonotes": [1.0, *[0.0] * 7]}), ScoringOnce(plain)

    def records(engine):
        return [result.to_record() for result in corefnn.Resolver(engine).pipe(TEXTS)]

    before, after = records(plain), records(refitted)
    assert records(once) == before != after
    monkeypatch.setattr(plain.runtime, "encode", None)
    once.calibration, once.ranker = refitted.calibration, refitted.ranker
    assert records(once) == after
