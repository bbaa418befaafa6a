"""The committed labels are offsets into the converters' output, so these expectations must not change."""

import json

import pytest

from corefnn.corpora import converters

MEETING = {
    "meeting_transcripts": [
        {"speaker": "Chair", "content": "Right , it 's on {vocalsound} ."},
        {"speaker": "Clerk", "content": "{gap}"},
    ]
}
CALL = "token|speaker|punctuation\nSales|0|\num|0|,\nrose|0|.\n<noise>|1|\nWhy|1|?\n"
LOG = "[01:00] <ada> no sound\n=== bo has joined\n[01:01] <cy> hi all\n[01:02] <bo> ada: unmute it\n"
TASK = {
    "conversation_id": "c",
    "input": [{"speaker": "user", "text": "Who built it?"}],
    "targets": [{"speaker": "agent", "text": " Oda 's firm ( Kell ) did ."}],
}
POSTS = """<posts>
<row Id="1" PostTypeId="1" Score="0" OwnerUserId="4" Title="Flat ale?" Body="&lt;p&gt;Mine is flat.&lt;/p&gt;"/>
<row Id="2" PostTypeId="2" ParentId="1" Score="1" Body="Wait."/>
<row Id="3" PostTypeId="2" ParentId="1" Score="5" OwnerUserId="6" Body="&lt;p&gt;Warm &lt;b&gt;it&lt;/b&gt;.&lt;p&gt;Then see."/>
<row Id="4" PostTypeId="5" Score="0" Body="A tag."/>
</posts>"""  # noqa: E501
PAGE = "---\ntitle: x\n---\n# Kilns\n\nSee [the\nguide](a.html) on `Vec<T>`<br>.\n\n```\ncode\n```\n\n- *one*\n- two\n"
SHOW = "**Ona:** \\[01:10\\] Hi \\[laughs\\] there.\n\nMore.\n\n**Break:** \\[02:00\\]\n\n**Pim:** See [this](x).\n"


@pytest.mark.parametrize(
    ("convert", "files", "expected"),
    [
        (converters.plain, {"a": "One  line. \r\n\r\nTwo.\r\n"}, {"": ["One line.", "Two."]}),
        (
            converters.wikipedia,
            {"a": "Kell_Weir\n\nIt leaks. [2]. It is [3] old.Otters came.\n\n## Repairs\n"},
            {"": ["It leaks. It is old.", "Otters came.", "Repairs"]},
        ),
        (converters.markdown, {"a": PAGE}, {"": ["Kilns", "See the guide on Vec<T>.", "one", "two"]}),
        (converters.tale, {"a": 'section,text\n1,"A hen\nsat.\n\nShe slept."\n'}, {"": ["A hen sat.", "She slept."]}),
        (converters.podcast, {"a": SHOW}, {"": ["Ona: Hi there.", "Ona: More.", "Pim: See this."]}),
        (converters.meeting, {"a": json.dumps(MEETING)}, {"": ["Chair: Right, it's on."]}),
        (
            converters.earnings_call,
            {"7.nlp": CALL, "earnings21/speaker-metadata.csv": "file_id,speaker_id,speaker_name\n7,0,Ines\n8,1,Raf\n"},
            {"": ["Ines: Sales rose.", "Speaker 1: Why?"]},
        ),
        (
            converters.irc,
            {"a.ascii.txt": LOG, "a.annotation.txt": "0 0 -\n1 1 -\n2 2 -\n0 3 -\n"},
            {"0": ["ada: no sound", "bo: ada: unmute it"], "2": ["cy: hi all"]},
        ),
        (
            converters.assistant_chat,
            {"a": json.dumps(TASK) + "\n"},
            {"c": ["user: Who built it?", "agent: Oda's firm (Kell) did."]},
        ),
        (
            converters.forum,
            {"a": POSTS},
            {"1": ["user4: Flat ale?", "user4: Mine is flat.", "user6: Warm it.", "user6: Then see.", "user-2: Wait."]},
        ),
    ],
)
def test_a_publishers_file_becomes_documents(convert, files, expected):
    documents = convert(files.__getitem__, next(iter(files)))
    lines = {
        key: [f"{speaker}: {text}" if speaker else text for text, speaker in document]
        for key, document in documents.items()
    }
    assert lines == expected
