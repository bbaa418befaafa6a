import json
import subprocess
import sys
import warnings

import pytest

import corefnn
from corefnn import CorefnnWarning
from corefnn.text.languages import foreign_language
from tests.stand_in import StandIn, write_checkpoint

SPANISH = "Pedro dice que todavía no he devuelto los libros a la biblioteca del barrio."


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", SPANISH),
        ("de", "Der Zug kam gestern zu spät, und deshalb hat er den Termin verpasst."),
        ("fr", "Elle a oublié son parapluie dans le train qui partait pour Lyon."),
        ("fr", "«Je ne sais pas où j’ai laissé les clés de la voiture», dit Paul."),
        ("es", '"No sé dónde he dejado las llaves del coche esta mañana."'),
        ("da", "Han vil have en hund, men hun vil have en kat, og de bor her i en lille by."),
        ("ro", "Maria are o casă mare la munte. Ea are doi copii și un câine foarte frumos."),
        ("pl", "Gdyby on to wiedział, to by nie przyszedł do domu tak późno w nocy."),
        ("nl", "Hij heeft zijn been gebroken en is in het ziekenhuis, waar we hem bezoeken."),
        ("ru", "Вчера она купила новую машину и сразу поехала на дачу."),
        ("ja", "彼女は昨日新しい本を買って、電車の中でそれを読みました。"),
    ],
)
def test_other_languages(language, text):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hola amigo",
        "Anna is a violin virtuoso. Her piano sonata opens in adagio, allegro ma non troppo.",
        "Luis is a flamenco aficionado. He had tapas, paella con chorizo, sangria in a bodega.",
        "François Hollande met José María Aznar, Gerhard Schröder, Lech Wałęsa, Romano Prodi.",
        'He shrugged, muttering "c\'est la vie, mon ami", and left the room.',
        'Marco shouted "ti amo più della mia vita, non lasciarmi mai" at Julia.',
        "A sign reads (prohibido el paso a toda persona ajena a la obra) in red letters.",
        "for (auto it = vec.begin(); it != vec.end(); ++it) { std::cout << fmt(*it); } // print rows",
        "sudo apt install libssl-dev libffi-dev zlib1g-dev python3-venv && pip install numpy scipy",
        "12 34 56 78 90 12 34 56 78 90 12 34",
    ],
)
def test_english_and_code(text):
    assert foreign_language(text) is None


def test_one_warning_and_no_rewriting():
    with pytest.warns(CorefnnWarning, match="document '2' looks like the language 'es'.*'multilingual'") as caught:
        results = list(corefnn.Resolver(StandIn()).pipe(["Omar said he left.", SPANISH, SPANISH]))
    assert len(caught) == 1
    assert [result.rewrite(careful=False) for result in results] == ["Omar said Omar left.", SPANISH, SPANISH]
    assert [chunk.text for chunk in results[1].chunks(200)] == [SPANISH]


def test_the_check_can_be_turned_off():
    with warnings.catch_warnings(action="error"):
        assert corefnn.Resolver(StandIn(), check_language=False)(SPANISH).rewrite(careful=False) != SPANISH


def test_workers_warn_once(tmp_path):
    (tmp_path / "in.jsonl").write_text((json.dumps({"text": SPANISH}) + "\n") * 3)
    options = [
        "--model",
        write_checkpoint(tmp_path / "m"),
        "--plugin",
        "tests.stand_in",
        "--workers",
        "2",
        "-o",
        tmp_path / "out.jsonl",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "corefnn", "resolve", tmp_path / "in.jsonl", *options],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr.startswith("corefnn: warning:") and done.stderr.count("\n") == 1
