"""A chat model's text on its way to the visitor, through all the turns of one reply."""

from collections.abc import Sequence

from citewell.answer.declining import SentinelFilter, declines, states_nothing
from citewell.answer.markers import Renumbering, without_markers
from citewell.answer.values import Passage


class Prose:
    """Each method gives the text that may be shown now, which may be none."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._markers = Renumbering(len(passages))
        self._sentinel = SentinelFilter()
        self._used_before_turn = 0
        self._turn = ""
        self._held = ""  # What may yet be a refusal, since a refusal shows no markers.
        self.text = ""
        self.last_turn = ""
        self.declined = False  # Whether the last turn had the sentinel.

    @property
    def used(self) -> list[Passage]:
        return [self._passages[place] for place in self._markers.used]

    def feed(self, piece: str) -> str:
        self._held += self._markers.feed(self._sentinel.feed(piece))
        return self._release() if self._held and not states_nothing(self._turn + self._held) else ""

    def end_turn(self) -> str:
        self._held += self._markers.feed(self._sentinel.finish()) + self._markers.finish()
        if states_nothing(whole := self._turn + self._held):
            del self._markers.used[self._used_before_turn :]
            self._held = without_markers(self._held) if declines(whole) else ""
        shown = self._release()
        self.last_turn, self.declined = self._turn, self._sentinel.declined
        self._turn, self._sentinel = "", SentinelFilter()
        self._used_before_turn = len(self._markers.used)
        return shown

    def add_paragraph(self, text: str) -> str:
        """Between turns, for words that the model did not stream."""
        self._held = text
        shown, self._turn = self._release(), ""
        return shown

    def _release(self) -> str:
        gap = "\n\n" if self._held and self.text and not self._turn else ""
        shown = gap + self._held
        self.text, self._turn, self._held = self.text + shown, self._turn + self._held, ""
        return shown
