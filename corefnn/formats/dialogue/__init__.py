"""Who says what in transcripts, subtitles and e-mail. The text stays as it is, so offsets index it as given."""

from corefnn.formats.dialogue.subtitles import as_srt, as_vtt
from corefnn.formats.dialogue.threads import as_thread, is_thread
from corefnn.formats.dialogue.transcripts import as_transcript, hinting_at_transcripts

__all__ = ["as_srt", "as_thread", "as_transcript", "as_vtt", "hinting_at_transcripts", "is_thread"]
