"""One measurement for speed.py: the named system on the JSON list of texts on standard input."""

import json
import sys
import time
from collections import Counter

from common import peak_megabytes

stages = Counter()
_running = []


def timed(owner, name, stage):
    """Charge a function's time to a stage, less that of the timed functions which it calls."""
    function = getattr(owner, name)

    def wrapper(*arguments, **options):
        _running.append(stage)
        start = time.process_time()
        result = function(*arguments, **options)
        spent = time.process_time() - start
        stages[_running.pop()] += spent
        if _running:
            stages[_running[-1]] -= spent
        return result

    setattr(owner, name, wrapper)


def load_corefnn(name):
    from corefnn import checkpoint, pipeline, resolver

    timed(resolver.Resolver, "_resolve", "assemble")
    timed(pipeline, "decode", "link")
    if checkpoint.engine_of(checkpoint.read_config(checkpoint.locate(name))) == "tuned":
        from corefnn.tuned import engine, onnx_runtime, scoring

        timed(onnx_runtime.OnnxRuntime, "encode", "encode")
        timed(scoring, "find_candidates", "detect")
        timed(scoring, "select_mentions", "detect")
        for function, stage in {
            "with_tokens": "parse",
            "passage_of": "parse",
            "score": "link",
        }.items():
            timed(engine, function, stage)
    else:
        from corefnn.parsed import engine, system

        timed(engine.ParsedEngine, "_parse", "parse")
        for method, stage in {
            "encode": "encode",
            "prepare": "detect",
            "featurize": "features",
            "decide": "link",
        }.items():
            timed(system.System, method, stage)
    return resolver.load(name, device="cpu").pipe


def load_spacy():
    import spacy

    from corefnn.parsed.syntax.spacy_pipeline import locate

    return spacy.load(locate()).pipe


def load_fastcoref():
    """Its architecture over distilroberta-base with an untrained head: the speed of its weights, not their output."""
    import tempfile

    import spacy
    from fastcoref import FCoref
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    encoder = "distilbert/distilroberta-base"
    config = AutoConfig.from_pretrained(encoder)
    config.coref_head = {
        "max_span_length": 30,
        "top_lambda": 0.25,
        "ffnn_size": 1024,
        "dropout_prob": 0.3,
        "max_segment_len": 512,
    }
    model = FCorefModel(config)
    model.base_model.load_state_dict(AutoModel.from_pretrained(encoder).state_dict())
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
        resolver = FCoref(folder, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    return resolver.predict


def main():
    name, texts, start = sys.argv[1], json.load(sys.stdin), time.perf_counter()
    pipe = load_spacy() if name == "spacy" else load_fastcoref() if name == "fastcoref" else load_corefnn(name)
    list(pipe(["Loading ends with the first result. It is not timed."]))
    loading = time.perf_counter() - start
    stages.clear()
    start, cpu = time.perf_counter(), time.process_time()
    first, *_ = [time.perf_counter() - start for _ in pipe(texts)]
    figures = {"cpu_seconds": time.process_time() - cpu, "first_result": loading + first, "stages": stages}
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main()
