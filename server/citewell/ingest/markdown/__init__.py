"""Reads Markdown as blocks, sentences and plain text, in time linear in its length."""

from citewell.ingest.markdown.blocks import Block, split_blocks
from citewell.ingest.markdown.plain import plain_text
from citewell.ingest.markdown.sentences import split_sentences

__all__ = ["Block", "plain_text", "split_blocks", "split_sentences"]
