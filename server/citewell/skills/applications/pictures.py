"""Copies a conversation's pictures into an application, which then needs no embed but its own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from citewell.embeds.owned import new_embed_id
from citewell.embeds.pictures import ConversationPicture
from citewell.embeds.results import EmbedType, Result
from citewell.embeds.vault import PlainEmbed
from citewell.skills.applications.checks import check_path_form
from citewell.skills.applications.manifest import extension
from citewell.skills.protocol import SkillError

MAX_PICTURES = 10
MAX_MEGABYTES = 20


def copies(
    wanted: Sequence[Mapping[str, Any]],
    known: Mapping[str, ConversationPicture],
    kept_files: Iterable[PlainEmbed] = (),
) -> dict[str, Result]:
    """Returns the wanted pictures by path. `kept_files` count towards the limits too."""
    kept = [file.preview().get("size_bytes") for file in kept_files if file.type == EmbedType.IMAGE]
    if len(kept) + len(wanted) > MAX_PICTURES:
        raise SkillError(f"An application has at most {MAX_PICTURES} pictures.")
    room = MAX_MEGABYTES * 1024**2 - sum(size for size in kept if isinstance(size, int))
    made = {}
    for one in wanted:
        made[one["path"]] = copy = _copy(one["path"], one["picture"], known)
        if (room := room - len(copy.file)) < 0:
            raise SkillError(f"An application's pictures may have {MAX_MEGABYTES} MB together.")
    return made


def _copy(path: str, reference: str, known: Mapping[str, ConversationPicture]) -> Result:
    check_path_form(path)
    if (picture := known.get(reference)) is None:
        raise SkillError(f"{reference} is no picture of this conversation.")
    if extension(path) not in picture.extensions:
        raise SkillError(f"{path} must end in {picture.extensions[0]}, as its picture does.")
    if not (file := picture.read()):
        raise SkillError(f"The picture {reference} has been deleted.")
    # The original's title is left out: a file name or a prompt must not go along into a share.
    preview = {"title": path, "path": path, "media_type": picture.media_type}
    return Result(
        EmbedType.IMAGE,
        {**preview, **picture.dimensions, "size_bytes": len(file)},
        {"title": path},
        file,
        id=new_embed_id(),
        is_by_visitor=picture.is_upload,
    )
