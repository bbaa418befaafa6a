import gc
import json
import os
from contextlib import nullcontext
from functools import cache
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import pytest

# As the commands set it for themselves. Tests run side by side, and their tensors are small.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    """Each full collection would otherwise walk all of torch and spaCy, and udapi asks for one after every read."""
    gc.freeze()


def _folder(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a folder of {holds}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def corpora():
    return _folder("COREFNN_DATA", "corpora, as `corefnn download` fills it")


@pytest.fixture(scope="session")
def scorer_cases():
    return _folder("COREFNN_SCORER_CASES", "the official scorers' test cases")


@pytest.fixture(scope="session")
def parser():
    from corefnn.parsed.syntax.parser import Parser

    return Parser()


@pytest.fixture(scope="session")
def stories(tmp_path_factory):
    """A small annotated corpus: twelve documents of six generated sketches each."""
    from corefnn.trainers.data.sketches import sketches

    plain = (record for record in sketches(seed=7) if "text" in record)
    path = tmp_path_factory.mktemp("stories") / "stories.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for number in range(12):
            text, clusters = "", []
            for record in islice(plain, 6):
                clusters += [[[len(text) + edge for edge in span] for span in c] for c in record["clusters"]]
                text += record["text"] + " "
            genre = ("tale", "note")[number % 2]
            print(json.dumps({"id": f"s{number}", "genre": genre, "text": text, "clusters": clusters}), file=stream)
    return path


@pytest.fixture(scope="session")
def examples(stories):
    from corefnn.trainers.data.sources import Source
    from corefnn.trainers.parsed.examples import load_examples

    return load_examples([Source(path=str(stories))], "", "en_core_web_sm")


@pytest.fixture
def run(capsys):
    """Run a command in this process, and give its status, output and errors."""
    from corefnn.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def loaded():
    """Packaged resolvers by name, each loaded once."""
    import corefnn

    return cache(lambda name="default": corefnn.load(name, device="cpu"))


@pytest.fixture
def gpu():
    """The name of a real GPU if there is one, and otherwise of a stand-in."""
    import torch

    from tests.stand_in_gpu import stand_in_gpu

    with nullcontext("cuda") if torch.cuda.is_available() else stand_in_gpu() as name:
        yield name


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a random two-layer BERT whose subwords are letters."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ascii_lowercase, *(f"##{c}" for c in ascii_lowercase)]
    transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def udapi_read():
    def read(text):
        document = pytest.importorskip("udapi").Document()
        document.from_conllu_string(text)
        return document

    return read
