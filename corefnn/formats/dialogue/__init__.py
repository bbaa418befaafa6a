"""Who says what in transcripts and subtitles. The text stays as it is, so offsets index it as given."""

from corefnn.formats.dialogue.labels import Label, speaker_labels
from corefnn.formats.dialogue.subtitles import as_srt, as_vtt
from corefnn.formats.dialogue.transcripts import as_transcript, detect_turns, hinting_at_transcripts

__all__ = ["Label", "as_srt", "as_transcript", "as_vtt", "detect_turns", "hinting_at_transcripts", "speaker_labels"]
