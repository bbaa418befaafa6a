import json
import pickle
import re
from pathlib import Path

import pytest

from corefnn import CorefnnError, Resolver
from corefnn.conversation import memory
from tests.stand_in import StandIn

ROOT = Path(__file__).parents[2]


class Watched(StandIn):
    def __init__(self):
        self.texts = []

    def resolve(self, requests):
        self.texts += [request.document.text for request in requests]
        return super().resolve(requests)


def test_a_turn_counts_from_its_own_start(resolver):
    conversation = resolver.conversation()
    first = conversation.add("user", "🙂 ask Bruno, or rather Ingrid.")
    turn = conversation.add("assistant", "  yes, she left with Omar.")
    assert turn.rewrite() == "  yes, Ingrid left with Omar."
    (edit,) = turn.edits()
    assert (turn.text[edit.start : edit.end], turn.entities[edit.entity].name) == ("she", "Ingrid")
    mentions = [mention for entity in turn.entities for mention in entity.mentions]
    assert [(turn.text[m.start : m.end], turn.text[slice(*m.head)], m.token_start) for m in mentions] == [
        ("she", "she", 2),
        ("Omar", "Omar", 5),
    ]
    assert [entity.id for entity in turn.entities] == [first.entities[1].id, "2"]
    assert first.rewrite() == first.text


def test_options_choose_among_the_turns_own_entities(resolver):
    conversation = resolver.conversation()
    conversation.add("user", "ask Bruno, or rather Ingrid.")
    turn = conversation.add("user", "she left. ask Omar. he knows.")
    assert turn.rewrite(only=0) == "Ingrid left. ask Omar. he knows."
    assert turn.rewrite(names={"Ingrid": "Dr. Berg"}) == "Dr. Berg left. ask Omar. Omar knows."
    assert turn.rewrite(min_confidence=1) == turn.text


def test_a_person_is_called_by_the_fullest_name(loaded):
    conversation = loaded("small").conversation()
    conversation.add("user", "Tell me about Amara Okafor.")
    conversation.add("assistant", "Okafor is a chemist. Okafor won a prize in 2019.")
    assert conversation.add("user", "Where did she study?").rewrite() == "Where did Amara Okafor study?"


def test_a_careful_rewrite_doubts_a_change_to_someone_only_the_answer_named(resolver, monkeypatch):
    monkeypatch.setattr("corefnn.conversation.turn.NEW_PERSON_CONFIDENCE", 1)

    def last(*texts):
        return resolver.conversation().extend(zip(("user", "assistant", "user"), texts, strict=True))[-1]

    turn = last("ask Omar. whom did he train?", "it was Bruno.", "did he win?")
    assert (turn.rewrite(), turn.rewrite(careful=False)) == ("did he win?", "did Bruno win?")
    assert last("ask Ingrid. whom did she train?", "it was Bruno.", "did he win?").rewrite() == "did Bruno win?"
    assert last("ask Omar. did he train Bruno?", "yes.", "did he win?").rewrite() == "did Bruno win?"


def test_a_name_lasts_through_any_number_of_pronouns_at_a_constant_cost():
    engine = Watched()
    conversation = Resolver(engine, check_language=False).conversation()
    (ingrid,) = conversation.add("user", "ask Ingrid.").entities
    turns = [conversation.add("user", "did she go?") for _ in range(120)]
    assert turns[-1].rewrite(careful=False) == "did Ingrid go?"
    assert [(entity.id, entity.name) for entity in turns[-1].entities] == [(ingrid.id, "Ingrid")]
    assert len(engine.texts[-1]) == len(engine.texts[49])


def test_an_old_name_is_reread_only_when_it_comes_up_again():
    engine = Watched()
    conversation = Resolver(engine, check_language=False).conversation()
    conversation.add("user", "ask Ingrid about it. then wait.")
    for _ in range(memory.RECENT_TURNS + 1):
        conversation.add("user", "fine.")
    assert "Ingrid" not in engine.texts[-1]
    conversation.add("user", "where is ingrid?")
    assert engine.texts[-1].startswith("ask Ingrid about it.\nfine.")


@pytest.mark.parametrize("long", ["so on. " * 2000, "and " * 3000, "x" * 9000 + " ", ""], ids=len)
def test_the_start_and_end_of_a_long_turn_are_reread(long):
    engine = Watched()
    conversation = Resolver(engine, check_language=False).conversation()
    conversation.add("assistant", f"see Omar. {long}. then Ingrid came.")
    assert conversation.add("user", "did she?").rewrite(careful=False) == "did Ingrid?"
    assert "Omar" in engine.texts[-1] and len(engine.texts[-1]) < memory.TURN_CHARACTERS + 20


def test_the_names_kept_are_bounded(resolver, monkeypatch):
    monkeypatch.setattr(memory, "MOST_NAMES", 3)
    conversation = resolver.conversation()
    for name in ("Ada", "Bea", "Cyd", "Dee", "Eve"):
        conversation.add("user", f"ask {name}.")
    assert [known["name"] for known in conversation.to_record()["known"]] == ["Cyd", "Dee", "Eve"]


def test_tools_code_and_empty_turns_are_not_read(resolver):
    conversation = resolver.conversation(format="markdown")
    conversation.add("user", "ask **Ingrid**.\n\n```\nOmar\n```")
    assert conversation.add("tool", "Bruno said he left").rewrite() == "Bruno said he left"
    assert conversation.add("assistant", "").entities == ()
    assert conversation.add("user", "did she run `she`?").rewrite() == "did Ingrid run `she`?"


def test_a_restored_conversation_goes_on_as_the_first_does(resolver, tmp_path):
    conversation = resolver.conversation()
    conversation.extend([("user", "ask Zoë."), *[("assistant", "she is out.")] * 20])
    conversation.save(tmp_path / "chat.json")
    record = json.loads(json.dumps(conversation.to_record(), sort_keys=True))
    copies = [*map(resolver.conversation, (tmp_path / "chat.json", record)), pickle.loads(pickle.dumps(conversation))]
    expected = conversation.add("user", "is she back?")
    for copy in copies:
        turn = copy.add("user", "is she back?")
        assert (turn.edits(careful=False), turn.entities) == (expected.edits(careful=False), expected.entities)
        assert copy.to_record() == conversation.to_record()


def test_the_first_saved_format_opens(resolver):
    conversation = resolver.conversation(ROOT / "tests/fixtures/conversation-v1.json")
    assert conversation.add("user", "did she go?").rewrite() == "did Ingrid go?"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"conversation_version": 2}, "upgrade corefnn"),
        ({"conversation_version": None}, "not a saved conversation"),
        ({"recent": [{"turn": 0}]}, "damaged: recent.0.start"),
        ({"known": 3}, "damaged: 'known'"),
        ({"format": "srt"}, "choose from text, markdown"),
    ],
)
def test_a_bad_record_is_refused(resolver, change, cause):
    with pytest.raises(CorefnnError, match=cause):
        resolver.conversation(resolver.conversation().to_record() | change)


def test_a_bad_turn_changes_nothing(resolver):
    conversation = resolver.conversation()
    for text in (None, "half \ud800"):
        with pytest.raises(CorefnnError):
            conversation.add("user", text)
    assert conversation.to_record() == resolver.conversation().to_record()


def test_the_manual(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/conversations.md").read_text("utf-8"), re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)
