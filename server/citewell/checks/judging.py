"""Compares an answer with what its check expects."""

from sqlmodel import Session

from citewell.answer.values import Ending, Question
from citewell.checks.evidence import CheckAnswer
from citewell.checks.phrases import missing_from, sentences_of
from citewell.ingest import names
from citewell.store.tables import Check, Document, Outcome, RefusalReason


def problems_of(
    session: Session, check: Check, question: Question, answer: CheckAnswer, ending: Ending
) -> list[str]:
    threshold = question.settings.confidence_threshold
    gate = f"Its confidence was {answer.confidence:.2f}, and the threshold is {threshold:.2f}."
    if check.expect_refusal:
        if answer.outcome is Outcome.SMALL_TALK:
            return ["It was taken for a greeting or thanks, and should be refused."]
        if answer.outcome is Outcome.HANDOFF:
            return ["It was taken for a wish to reach a person, and should be refused."]
        return [] if ending.refusal else [f"It was answered, and should be refused. {gate}"]
    if ending.refusal:
        causes = {
            RefusalReason.NO_CONTENT: "The project has no content.",
            RefusalReason.LOW_CONFIDENCE: gate,
            RefusalReason.NOT_IN_PASSAGES: "The chat model found no answer in the passages.",
            RefusalReason.CURATED: "A curated answer says that the site has none.",
        }
        fate = "only offered passages" if ending.suggestions else "refused"
        problems = [f"It was {fate}. {causes[ending.refusal]}"]
    else:
        missing = _missing_phrases(check, answer)
        problems = [f"The answer does not contain “{phrase}”." for phrase in missing]
    if check.expected_document and (problem := _citation_problem(session, check, ending)):
        problems.append(problem)
    return problems


def _missing_phrases(check: Check, answer: CheckAnswer) -> list[str]:
    missing = missing_from(answer.text, check.expected_phrases)
    if answer.outcome is Outcome.QUOTED:
        return missing
    # A chat model seldom repeats a whole sentence, so it is enough that it cites one.
    cited = {sentence for one in answer.passages for sentence in sentences_of(one.content)}
    return [phrase for phrase in missing if phrase not in cited]


def _citation_problem(session: Session, check: Check, ending: Ending) -> str | None:
    name = check.expected_document
    cited = [session.get_one(Document, citation.document_id) for citation in ending.citations]
    if any(name in names.names_of(document) for document in cited):
        return None
    expected = names.resolve(session, check.project_id, [name]).get(name)
    if expected is None:
        return f"No document has the file name, address, title or id “{name}”."
    if not expected.enabled:
        return f"“{expected.title}” is disabled."
    if expected.behind_sign_in:
        return f"“{expected.title}” has moved behind a sign-in."
    if ending.refusal:
        return None
    others = ", ".join(dict.fromkeys(f"“{document.title}”" for document in cited))
    return f"The answer cites {others or 'nothing'}, and not “{expected.title}”."
