"""The open corpora: their publishers, and how their files become ours."""
