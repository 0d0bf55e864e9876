"""AdminService."""

from google.protobuf.empty_pb2 import Empty

from citewell.accounts import keys, projects, providers
from citewell.answer import conversations, gaps
from citewell.errors import InvalidArgumentError, NotFoundError, NotSupportedError
from citewell.provider import Provider
from citewell.rpc import fields, messages
from citewell.rpc.calls import Call, reads, writes
from citewell.rpc.widget_methods import WidgetMethods
from citewell.store import tables
from citewell.store.paging import paginate_names
from citewell.v1 import api_key_pb2 as key_pb
from citewell.v1 import conversation_pb2 as conversation_pb
from citewell.v1 import model_provider_pb2 as provider_pb
from citewell.v1 import project_pb2 as project_pb
from citewell.v1.admin_service_pb2_grpc import AdminServiceServicer
from citewell.v1.trace_pb2 import Trace

_KEY_TYPES = {
    key_pb.API_KEY_TYPE_PUBLISHABLE: tables.KeyType.PUBLISHABLE,
    key_pb.API_KEY_TYPE_SECRET: tables.KeyType.SECRET,
    key_pb.API_KEY_TYPE_SANDBOX: tables.KeyType.SANDBOX,
}


class AdminService(WidgetMethods, AdminServiceServicer):
    @writes
    def CreateProject(
        self, request: project_pb.CreateProjectRequest, call: Call
    ) -> project_pb.Project:
        _refuse_private_mode(request.project)
        given = fields.given(request.project, call.context, projects.EDITABLE_FIELDS)
        organization_id = call.member.member.organization_id
        return self._project(
            call, self.services.projects.create(call.session, organization_id, given)
        )

    @reads
    def GetProject(self, request: project_pb.GetProjectRequest, call: Call) -> project_pb.Project:
        return self._project(call, call.project(request.project_id))

    @reads
    def ListProjects(
        self, request: project_pb.ListProjectsRequest, call: Call
    ) -> project_pb.ListProjectsResponse:
        page = projects.list_page(call.session, call.caller, request)
        return project_pb.ListProjectsResponse(
            items=[self._project(call, project) for project in page.items],
            next_page_token=page.next_page_token,
        )

    @writes
    def UpdateProject(
        self, request: project_pb.UpdateProjectRequest, call: Call
    ) -> project_pb.Project:
        project = call.project(request.project_id)
        _refuse_private_mode(request.project)
        changes = fields.changes(
            request.project, request.update_mask, call.context, projects.EDITABLE_FIELDS
        )
        self.services.projects.update(call.session, project, changes)
        return self._project(call, project)

    @writes
    def DeleteProject(self, request: project_pb.DeleteProjectRequest, call: Call) -> Empty:
        self.services.documents.delete_project(call.session, call.project(request.project_id))
        return Empty()

    @writes
    def CreateApiKey(self, request: key_pb.CreateApiKeyRequest, call: Call) -> key_pb.ApiKey:
        project = call.project(request.project_id)
        if request.api_key.type not in _KEY_TYPES:
            names = ", ".join(map(key_pb.ApiKeyType.Name, _KEY_TYPES))
            raise InvalidArgumentError(f"type must be one of: {names}.")
        given = fields.given(request.api_key, call.context, keys.EDITABLE_FIELDS)
        key_type = _KEY_TYPES[request.api_key.type]
        return messages.api_key(
            *keys.create(call.session, self.services.settings, project, key_type, **given)
        )

    @reads
    def ListApiKeys(
        self, request: key_pb.ListApiKeysRequest, call: Call
    ) -> key_pb.ListApiKeysResponse:
        page = keys.list_page(call.session, call.project(request.project_id), request)
        return key_pb.ListApiKeysResponse(
            items=map(messages.api_key, page.items), next_page_token=page.next_page_token
        )

    @writes
    def UpdateApiKey(self, request: key_pb.UpdateApiKeyRequest, call: Call) -> key_pb.ApiKey:
        key = keys.find(call.session, call.project(request.project_id), request.key_id)
        if _KEY_TYPES.get(request.api_key.type, key.type) is not key.type:
            raise InvalidArgumentError("type cannot be changed. Create another key.")
        changes = fields.changes(
            request.api_key, request.update_mask, call.context, keys.EDITABLE_FIELDS
        )
        keys.update(self.services.settings, key, changes)
        return messages.api_key(key)

    @writes
    def RevokeApiKey(self, request: key_pb.RevokeApiKeyRequest, call: Call) -> key_pb.ApiKey:
        key = keys.find(call.session, call.project(request.project_id), request.key_id)
        keys.revoke(key)
        return messages.api_key(key)

    @reads
    def ListModelProviders(
        self, request: provider_pb.ListModelProvidersRequest, call: Call
    ) -> provider_pb.ListModelProvidersResponse:
        page = paginate_names(list(Provider), request)
        stored = [providers.config(call.session, Provider(name)) for name in page.items]
        return provider_pb.ListModelProvidersResponse(
            items=[self._provider(call, config) for config in stored],
            next_page_token=page.next_page_token,
        )

    @writes
    def UpdateModelProvider(
        self, request: provider_pb.UpdateModelProviderRequest, call: Call
    ) -> provider_pb.ModelProvider:
        if request.provider_id not in list(Provider):
            raise NotFoundError(f"There is no such provider. There are: {', '.join(Provider)}.")
        stored = providers.config(call.session, Provider(request.provider_id))
        changes = fields.changes(
            request.provider, request.update_mask, call.context, providers.EDITABLE_FIELDS
        )
        self.services.providers.update(call.session, stored, changes)
        return self._provider(call, stored)

    @reads
    def ListConversations(
        self, request: conversation_pb.ListConversationsRequest, call: Call
    ) -> conversation_pb.ListConversationsResponse:
        page = conversations.list_page(call.session, call.project(request.project_id), request)
        return conversation_pb.ListConversationsResponse(
            items=map(messages.conversation, page.items), next_page_token=page.next_page_token
        )

    @reads
    def GetConversation(
        self, request: conversation_pb.GetConversationRequest, call: Call
    ) -> conversation_pb.Conversation:
        conversation = conversations.find(call.session, call.caller, request.conversation_id)
        return messages.conversation(
            conversation, conversations.messages_of(call.session, conversation)
        )

    @reads
    def GetTrace(self, request: conversation_pb.GetTraceRequest, call: Call) -> Trace:
        return messages.trace(
            conversations.find_reply(call.session, call.caller, request.message_id).trace
        )

    @reads
    def ListKnowledgeGaps(
        self, request: conversation_pb.ListKnowledgeGapsRequest, call: Call
    ) -> conversation_pb.ListKnowledgeGapsResponse:
        page = gaps.list_page(call.session, call.project(request.project_id), request)
        return conversation_pb.ListKnowledgeGapsResponse(
            items=map(messages.knowledge_gap, page.items), next_page_token=page.next_page_token
        )

    def _project(self, call: Call, project: tables.Project) -> project_pb.Project:
        return messages.project(call.session, project, self.services.projects.settings_of(project))

    def _provider(self, call: Call, stored: tables.ProviderConfig) -> provider_pb.ModelProvider:
        return provider_pb.ModelProvider(
            id=stored.provider,
            configured=self.services.providers.is_configured(stored),
            base_url=stored.base_url if call.member.member.instance_owner else "",
            has_api_key=self.services.providers.has_api_key(stored),
            models=stored.models,
        )


def _refuse_private_mode(project: project_pb.Project) -> None:
    standard = project_pb.PRIVACY_MODE_UNSPECIFIED, project_pb.PRIVACY_MODE_STANDARD
    if project.privacy_mode not in standard:
        raise NotSupportedError(
            "This version cannot keep conversations private from the operator, so privacy_mode "
            "must be PRIVACY_MODE_STANDARD."
        )
