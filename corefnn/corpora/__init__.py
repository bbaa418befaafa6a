"""The open corpora: their publishers, and how their files become ours."""

from corefnn.corpora.catalogue import CORPORA, corpus_with, data_folder
from corefnn.corpora.fetching import PUBLISHERS, download

__all__ = ["CORPORA", "PUBLISHERS", "corpus_with", "data_folder", "download"]
