"""Who says what in transcripts, subtitles and e-mail. The text stays as it is, so offsets index it as given."""

from corefnn.formats.dialogue.labels import Label, speaker_labels
from corefnn.formats.dialogue.subtitles import as_srt, as_vtt
from corefnn.formats.dialogue.threads import as_thread, is_thread
from corefnn.formats.dialogue.transcripts import as_transcript, detect_turns, hinting_at_transcripts

__all__ = [
    "Label",
    "as_srt",
    "as_thread",
    "as_transcript",
    "as_vtt",
    "detect_turns",
    "hinting_at_transcripts",
    "is_thread",
    "speaker_labels",
]
