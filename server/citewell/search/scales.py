"""Puts every model's scores on one scale, so that one gate serves them all.

On it, 0 is the best score that an off-topic question typically gets, and 1 that of a question
which the content answers.
"""

from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import Session

from citewell.accounts.projects import ProjectSettings
from citewell.models.defaults import ENGLISH, MULTILINGUAL
from citewell.store.tables import ModelScale, SearchIndex


class Calibration(StrEnum):
    """Strongest first."""

    BUILT_IN = "built_in"
    FROM_CONTENT = "from_content"
    NONE = "none"


@dataclass(frozen=True)
class Scale:
    unrelated: float
    related: float
    calibration: Calibration = Calibration.BUILT_IN

    def __call__(self, score: float) -> float:
        return (score - self.unrelated) / (self.related - self.unrelated)


# Medians over public question sets, which `bench/gate.py` prints.
_BUILT_IN = {
    ENGLISH.embedder: Scale(0.25, 0.66),
    ENGLISH.reranker: Scale(-10.89, 5.55),
    MULTILINGUAL.embedder: Scale(0.42, 0.64),
    MULTILINGUAL.reranker: Scale(-3.67, 6.34),
}


@dataclass(frozen=True)
class Scales:
    embedder: Scale
    reranker: Scale | None  # None with the reranker off.

    @property
    def multilingual(self) -> bool:
        return self.embedder == _BUILT_IN[MULTILINGUAL.embedder]

    @property
    def calibration(self) -> Calibration:
        grounds = [scale.calibration for scale in (self.embedder, self.reranker) if scale]
        return max(grounds, key=list(Calibration).index)


def scales_of(session: Session, index: SearchIndex, settings: ProjectSettings) -> Scales:
    def scale(model: str, guess: str, *, as_published: bool = True) -> Scale:
        if as_published and model in _BUILT_IN:
            return _BUILT_IN[model]
        if measured := session.get(ModelScale, (index.key, model)):
            return Scale(measured.unrelated, measured.related, Calibration.FROM_CONTENT)
        return Scale(_BUILT_IN[guess].unrelated, _BUILT_IN[guess].related, Calibration.NONE)

    embedder = scale(index.model, ENGLISH.embedder, as_published=not index.wanted_dimensions)
    reranker = scale(settings.rerank_model, ENGLISH.reranker) if settings.rerank_enabled else None
    return Scales(embedder, reranker)
