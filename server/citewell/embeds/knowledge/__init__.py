"""Knowledge search: the skill that turns an answer's citations into embeds."""

from citewell.embeds.knowledge.search import Knowledge
from citewell.embeds.knowledge.values import CitedAnswer

__all__ = ["CitedAnswer", "Knowledge"]
