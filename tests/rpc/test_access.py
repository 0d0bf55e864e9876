"""Walks every RPC in the descriptors, so a new one is covered without being listed here."""

from pathlib import Path

import grpc
import pytest
from google.api import annotations_pb2

from citewell.rpc.contract import SERVICES
from citewell.v1 import access_pb2
from tests.support.api import Member
from tests.support.victim import SECRET, Victim

METHODS = [method for service in SERVICES for method in service.methods]
Code = grpc.StatusCode

# A method joins this list only by a decision that everyone may call it.
OPEN_TO_ANYONE = {
    *("SignUp", "LogIn", "RefreshSession", "LookUpInvitation", "GetSignInOptions"),
    *("BeginSignIn", "RedirectToSignIn", "FinishSignIn", "GetPublicFile", "GetAvatar"),
    *("LookUpRecipient", "ConfirmRecipient"),
    *("GetSharedContent", "GetSharedFile", "StartSharedPreview"),
    *(method.name for method in METHODS if method.containing_service.name == "AssetService"),
}
OPEN_TO_VISITORS = {
    *("Chat", "ChatEvents", "GetOwnConversation", "DeleteOwnConversation", "DeleteOwnMessage"),
    *("SendFeedback", "SendQuestionToOwner", "GetEmbedFile", "WatchEmbeds", "CancelEmbed"),
    *("StoreEmbedKeys", "StoreEmbed", "ReviseEmbed", "ListEmbedVersions", "ConfirmEmbed"),
    *("CreateShare", "ListOwnShares", "RevokeOwnShare", "RunCode", "StartPreview"),
    *("CreateHandoff", "ChooseSuggestion", "ResumeReply", "StopReply"),
}
# These give any visitor of the project only what is theirs, or what its pages show to all.
HARMLESS_TO_VISITORS = {"GetWidgetConfig", "ListOwnConversations", "CallMcp"}
# These name no tenant's resource: they act on the caller's own, or read the instance's.
ABOUT_THE_CALLER = {
    *("ListProjects", "CreateProject", "ListProjectTemplates", "ListWebhookEventTypes"),
    *("ListModelProviders", "ListMembers", "ListInvitations", "CreateInvitation"),
    *("GetModelProvider", "ListAuditEntries", "GetCurrentMember", "ChangePassword", "LogOut"),
    "GetModels",
}
# A viewer may read, apart from what is for owners, and besides that call only these.
ALSO_FOR_VIEWERS = {
    *("Search", "WatchIngestion", "EstimateContextCalls", "PreviewThreshold", "CreatePreviewKey"),
    *("BatchGetEmbeds", "WatchEmbeds", "ExportChecks", "ExportCuratedAnswers", "SuggestThreshold"),
    *("SubscribeToSummary", "UnsubscribeFromSummary", "SearchSite"),
    *("ExportConversations", "LogOut", "ChangePassword", "BeginProviderLink", "UnlinkProvider"),
}
FOR_OWNERS = {
    *("DeleteProject", "RotateIdentitySecret", "DeleteIdentitySecret", "ListAuditEntries"),
    *("UpdateMember", "DeleteMember", "CreateInvitation", "ListInvitations", "DeleteInvitation"),
    *("CreateSkill", "UpdateSkill", "DeleteSkill", "TestSkill", "ReadOpenApi", "DiscoverMcpTools"),
    *(method.name for method in METHODS if "Webhook" in method.name),
} - {"ListWebhookEventTypes"}
FOR_THE_INSTANCE_OWNER = {"UpdateModelProvider", "TestModelProvider"}


@pytest.fixture(scope="module")
def victim(server):
    tenant = Victim(server)
    tenant.last_state = tenant.state()
    return tenant


@pytest.fixture(scope="module")
def shared_stranger(server):
    return Member(server).create_project()


@pytest.fixture(scope="module")
def team(server):
    """A tenant whose members call its RPCs, and may do it any harm."""
    tenant = Victim(server)
    roles = "VIEWER", "EDITOR", "OWNER"
    return tenant, {role: tenant.project.member.colleague(role) for role in roles}


def call(server, method, request, credential):
    """Returns the status, and every byte that came back."""
    path = f"/{method.containing_service.full_name}/{method.name}"
    metadata = [("authorization", f"Bearer {credential}")] if credential else []
    with server.channel() as channel:
        replies = channel.stream_stream(path)(iter([request.SerializeToString()]), 60, metadata)
        try:
            return Code.OK, b"".join(replies)
        except grpc.RpcError as error:
            return error.code(), error.details().encode()


def expected_statuses(name):
    """For no credential, the victim's own publishable key, and another tenant's credentials."""
    if name in OPEN_TO_ANYONE:
        return [set(Code) - {Code.INTERNAL, Code.UNIMPLEMENTED}] * 3
    if name in OPEN_TO_VISITORS:  # The conversation is another visitor's.
        return [{Code.UNAUTHENTICATED}, {Code.NOT_FOUND}, {Code.NOT_FOUND}]
    if name in HARMLESS_TO_VISITORS:
        return [{Code.UNAUTHENTICATED}, {Code.OK}, {Code.NOT_FOUND}]
    if name == "BeginConversation":  # Without a key of the visitor's own.
        return [{Code.UNAUTHENTICATED}, {Code.INVALID_ARGUMENT}, {Code.NOT_FOUND}]
    if name == "SearchSite":  # The victim has not turned it on.
        return [{Code.UNAUTHENTICATED}, {Code.FAILED_PRECONDITION}, {Code.NOT_FOUND}]
    if name == "BatchGetEmbeds":  # What is not found is left out.
        return [{Code.UNAUTHENTICATED}, {Code.OK}, {Code.OK}]
    stranger = {Code.NOT_FOUND, Code.PERMISSION_DENIED}
    if name in ABOUT_THE_CALLER:
        stranger |= {Code.OK, Code.INVALID_ARGUMENT}
    return [{Code.UNAUTHENTICATED}, {Code.PERMISSION_DENIED}, stranger]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_no_rpc_leaks_or_changes_a_tenants_data(server, victim, shared_stranger, method):
    options = method.GetOptions()
    assert options.Extensions[access_pb2.caller] != access_pb2.CALLER_UNSPECIFIED
    assert options.HasExtension(annotations_pb2.http)

    stranger = Member(server).create_project() if method.name == "LogOut" else shared_stranger
    anonymous, visitor, other_tenant = expected_statuses(method.name)
    request = victim.request_for(method)
    attempts = [
        (None, request, anonymous),
        (victim.publishable_key, request, visitor),
        (stranger.credential, request, other_tenant),
        (stranger.member.credential, request, other_tenant),
    ]
    fields = method.input_type.fields_by_name.keys()
    if "project_id" in fields and len(fields & victim.ids.keys()) > 1:
        # The stranger's own project, with the victim's resource inside it.
        mixed = victim.request_for(method, project_id=stranger.id)
        attempts.append((stranger.credential, mixed, other_tenant))

    for credential, request, allowed in attempts:
        status, reply = call(server, method, request, credential)
        assert status in allowed, (credential, reply)
        assert SECRET.encode() not in reply
        assert victim.project.id.encode() not in reply or credential == victim.publishable_key
        assert victim.ids["embed_id"].encode() not in reply
    before, victim.last_state = victim.last_state, victim.state()
    assert victim.last_state == before


def admitted_roles(name):
    if name in FOR_THE_INSTANCE_OWNER:
        return set()
    if name in FOR_OWNERS:
        return {"OWNER"}
    is_for_viewers = name.startswith(("Get", "List")) or name in ALSO_FOR_VIEWERS
    return {"OWNER", "EDITOR", "VIEWER"} if is_for_viewers else {"OWNER", "EDITOR"}


@pytest.mark.parametrize(
    "method",
    [method for method in METHODS if method.name not in OPEN_TO_ANYONE],
    ids=lambda method: method.name,
)
def test_every_rpc_admits_just_the_roles_that_it_should(server, team, method):
    tenant, members = team
    if method.name == "LogOut":
        members = {role: tenant.project.member.colleague(role) for role in members}
    # The role is checked before any resource is looked for, so those that would be lost are spared.
    spared = dict.fromkeys(tenant.ids, "none") if method.name.startswith("Delete") else {}
    request = tenant.request_for(method, **spared)
    if method.name == "WatchIngestion":
        request.until_idle = True

    statuses = {
        role: call(server, method, request, one.credential)[0] for role, one in members.items()
    }

    admitted = {role for role, status in statuses.items() if status != Code.PERMISSION_DENIED}
    assert admitted == admitted_roles(method.name)
    assert not {Code.INTERNAL, Code.UNIMPLEMENTED, Code.UNAUTHENTICATED} & set(statuses.values())


def test_every_service_in_the_protos_is_walked():
    declared = {
        line.split()[1]
        for file in (Path(__file__).parents[2] / "proto").rglob("*.proto")
        for line in file.read_text().splitlines()
        if line.startswith("service ")
    }
    assert declared == {service.name for service in SERVICES}
