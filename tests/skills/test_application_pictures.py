"""An application's copies of the conversation's pictures."""

import uuid

import pytest

from citewell.v1.embed_pb2 import EMBED_AUTHOR_ASSISTANT, EMBED_AUTHOR_VISITOR
from tests.support import applications
from tests.support.applications import listed, pictures_in, will_use_pictures
from tests.support.image_endpoint import FakeImages
from tests.support.keyholder import MODES, PRIVATE, Keyholder
from tests.support.pictures import png
from tests.support.vendors import Call

PAGE = listed({"index.html": '<img src="logo.png">'})
LOGO = png(48, 32)


def chat_in(project, **settings):
    applications.turn_on(project)
    project.update(visitor_uploads_enabled=True, **settings)
    return Keyholder.on_the_site(project).chat().begin()


def upload(chat, name, data=LOGO, kind="image", media_type="image/png"):
    embed_id = str(uuid.uuid4())
    preview = {"file_name": name, "media_type": media_type, "width": 48, "height": '"><b>'}
    version = chat.encrypted(embed_id, 1, kind, "title: File", preview, data)
    return chat.call("StoreEmbed", embed_id=embed_id, encrypted=version).embed_id


def use(chat, vendor, tool, titles, embed_ids=(), **arguments):
    """Returns the preview of the call."""
    will_use_pictures(vendor, tool, titles, **arguments)
    answer = chat.ask(applications.WISH, embed_ids=embed_ids)
    return chat.latest(answer["embed"].embed_id).preview


def assets_of(chat, application_id):
    children = {child.id: child for child in chat.children(application_id)}
    references = chat.latest(application_id).fields["asset_refs"]
    return {one["path"]: children[one["embed_id"]] for one in references}


@pytest.mark.parametrize("mode", MODES)
def test_uploaded_and_generated_pictures_become_its_own_children(project, vendor, mode):
    chat = chat_in(project, privacy_mode=mode)
    with FakeImages() as images:
        images.add_to(project)
        vendor.script([Call("image_generation", {"prompt": "A teapot"})], ["On its way."])
        _, drawn = chat.results(chat.ask("Draw a teapot."))
    attached = [
        upload(chat, "mine.png"),
        upload(chat, "a.svg", b"<svg/>", "image", "image/svg+xml"),
    ]

    call = use(chat, vendor, "app_create", {"logo.png": "mine.png"}, attached, files=PAGE)

    assert pictures_in(vendor.requests[-2]).keys() == {"mine.png", "A teapot"}
    assert 'title="mine.png" extension=".png" width="48"/>' in str(vendor.requests[-2].json)
    (application_id,) = call["cards"]
    logo = assets_of(chat, application_id)["logo.png"]
    assert (chat.file_of(logo), logo.embed.author) == (LOGO, EMBED_AUTHOR_VISITOR)
    assert logo.id not in attached
    assert "mine.png" not in str(logo.preview) + logo.content

    # In private mode, the keys of the pictures now come from the working copies.
    call = use(chat, vendor, "app_edit", {"art/pot.webp": "A teapot"}, remove=["logo.png"])

    assert '<file path="logo.png" type="picture"/>' in str(vendor.requests[-2].json)
    ((path, pot),) = assets_of(chat, application_id).items()
    assert (path, pot.embed.author) == ("art/pot.webp", EMBED_AUTHOR_ASSISTANT)
    assert chat.file_of(pot) == chat.file_of(drawn["image"])


def test_a_picture_that_cannot_be_used_changes_nothing(project, vendor):
    chat = chat_in(project, privacy_mode=PRIVATE)
    strangers = upload(Keyholder.on_the_site(project).chat().begin(), "theirs.png")
    mine = {"logo.png": "mine.png"}
    call = use(chat, vendor, "app_create", mine, [upload(chat, "mine.png")], files=PAGE)
    (application_id,) = call["cards"]

    for titles, more, reason in [
        ({"b.png": f"embed-{strangers[:8]}"}, {}, "no picture of this conversation"),
        ({"b.js": "mine.png"}, {}, "must end in .png"),
        ({"../b.png": "mine.png"}, {}, "must be relative"),
        (mine, {}, "logo.png exists"),
        ({f"{number}.png": "mine.png" for number in range(10)}, {}, "at most 10 pictures"),
        ({}, {"diffs": [{"path": "logo.png", "diff": "@@\n+a\n"}]}, "is a picture"),
    ]:
        assert reason in use(chat, vendor, "app_edit", titles, **more)["error"]
    assert chat.latest(application_id).embed.version == 1


def test_copies_count_against_its_size_and_the_storage_limit(project, vendor):
    chat = chat_in(project, visitor_storage_limit_mb=7)
    attached = [upload(chat, "large.png", LOGO + bytes(2_500_000))]

    def copies(count):
        return {f"{number}.png": "large.png" for number in range(count)}

    def create(count, embed_ids=()):
        return use(chat, vendor, "app_create", copies(count), embed_ids, files=PAGE)

    assert "20 MB together" in create(9, attached)["error"]
    assert "no room" in create(2)["error"]
    (application_id,) = create(0)["cards"]
    assert "error" not in use(chat, vendor, "app_edit", copies(1))
    assert "no room" in use(chat, vendor, "app_edit", {"more.png": "large.png"})["error"]
    assert [*assets_of(chat, application_id)] == ["0.png"]
