"""Creates an application from the chat model's files, and applies the model's later edits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from citewell.embeds.editing import drafts, ledger
from citewell.embeds.editing.drafts import Edit, EmbedDraft
from citewell.embeds.owned import new_embed_id
from citewell.embeds.results import EmbedType, Result
from citewell.embeds.vault import PlainEmbed
from citewell.errors import InvalidArgumentError, TooLargeError
from citewell.skills.applications import pictures
from citewell.skills.applications.checks import check_files, check_path
from citewell.skills.applications.manifest import Manifest, file_result
from citewell.skills.protocol import Invocation, Output, SkillError

USUAL_ENTRYPOINT = "index.html"


def create(invocation: Invocation) -> Output:
    arguments = invocation.arguments
    wanted = arguments.get("pictures", [])
    _check_distinct([one["path"] for one in (*arguments["files"], *wanted)])
    files = _new_files(arguments["files"]) | pictures.copies(wanted, invocation.pictures)
    manifest = Manifest(
        arguments["name"],
        arguments.get("summary", ""),
        arguments.get("entrypoint", USUAL_ENTRYPOINT),
        {path: file.id for path, file in files.items()},
    )
    check_files({path: _text(file) for path, file in files.items()}, manifest.entrypoint)
    result = replace(manifest.result(*files.values()), id=new_embed_id())
    return Output({"reference": ledger.reference(result.id), **_report(manifest)}, [result])


def edit(invocation: Invocation) -> Output:
    arguments = invocation.arguments
    changes, additions, wanted, removals = (
        arguments.get(key, []) for key in ("diffs", "add", "pictures", "remove")
    )
    if not (changes or additions or wanted or removals):
        raise SkillError("Give at least one of diffs, add, pictures and remove.")
    _check_distinct([one["path"] for one in (*changes, *additions, *wanted)])
    application, manifest, files = _find(invocation.drafts, arguments["application"])

    for path in dict.fromkeys(removals):
        _check_exists(files, path)
        del files[path]
    edits = {change["path"]: _patched(files, change["path"], change["diff"]) for change in changes}
    kept = (file.opened for file in files.values())
    added = _new_files(additions) | pictures.copies(wanted, invocation.pictures, kept)
    if taken := added.keys() & files.keys():
        raise SkillError(f"{min(taken)} exists. To replace it, also remove it.")

    texts = {path: _text(edits.get(path, file).opened) for path, file in files.items()}
    texts |= {path: _text(file) for path, file in added.items()}
    check_files(texts, manifest.entrypoint)
    embed_ids = {path: file.embed_id for path, file in files.items()}
    manifest = replace(manifest, embed_ids=embed_ids | {path: f.id for path, f in added.items()})
    whole = Edit(application, PlainEmbed.of(manifest.result()), new_children=list(added.values()))
    return Output(_report(manifest), edits=[*edits.values(), whole], shows=[application.embed_id])


def _find(
    known: Mapping[str, EmbedDraft], reference: str
) -> tuple[EmbedDraft, Manifest, dict[str, EmbedDraft]]:
    """Returns an application, its manifest, and the files that the manifest lists, by path."""
    draft = known.get(reference)
    if draft is None or draft.opened.type != EmbedType.APPLICATION:
        raise SkillError(f"{reference} is no application of this conversation.")
    children = {file.embed_id: file for file in draft.files}
    try:
        manifest = Manifest.read(draft.opened)
        return draft, manifest, {path: children[one] for path, one in manifest.embed_ids.items()}
    except (ValueError, KeyError):
        raise SkillError(f"The files of {reference} cannot be read. Write it anew.") from None


def _new_files(given: Sequence[Mapping[str, Any]]) -> dict[str, Result]:
    for file in given:
        check_path(file["path"])
    return {one["path"]: file_result(one["path"], one["content"], new_embed_id()) for one in given}


def _text(file: Result | PlainEmbed) -> str:
    return "" if file.type == EmbedType.IMAGE else str(file.content)


def _patched(files: Mapping[str, EmbedDraft], path: str, diff: str) -> Edit:
    _check_exists(files, path)
    if files[path].opened.type == EmbedType.IMAGE:
        raise SkillError(f"{path} is a picture. To replace it, remove it and add another.")
    try:
        return Edit(files[path], drafts.patched(files[path].opened, diff))
    except (InvalidArgumentError, TooLargeError) as error:
        raise SkillError(f"The diff of {path} was refused, so nothing changed. {error}") from None


def _check_exists(files: Mapping[str, EmbedDraft], path: str) -> None:
    if path not in files:
        raise SkillError(f"The application has no file {path}.")


def _check_distinct(paths: Sequence[str]) -> None:
    if repeated := [path for path, count in Counter(paths).items() if count > 1]:
        raise SkillError(f"{repeated[0]} is given twice.")


def _report(manifest: Manifest) -> dict[str, Any]:
    return {
        "name": manifest.name,
        "files": list(manifest.embed_ids),
        "status": "The visitor sees it as a card, and runs it with a click. It has not run yet.",
    }
