"""ChatService's methods on what belongs to a visitor."""

from google.protobuf.empty_pb2 import Empty

from citewell.answer import conversations
from citewell.answer.visitors import Visitor
from citewell.rpc import fields, messages
from citewell.rpc.calls import Call, Context, Servicer, current_caller, header, reads, writes
from citewell.store.tables import Rating
from citewell.v1 import conversation_pb2 as pb


class VisitorMethods(Servicer):
    @reads
    def ListOwnConversations(
        self, request: pb.ListOwnConversationsRequest, call: Call
    ) -> pb.ListConversationsResponse:
        project = call.project(request.project_id)
        page = self._visitor(call.context).list_page(call.session, project, request)
        return pb.ListConversationsResponse(
            items=map(messages.conversation, page.items), next_page_token=page.next_page_token
        )

    @reads
    def GetOwnConversation(self, request: pb.GetConversationRequest, call: Call) -> pb.Conversation:
        own = self._visitor(call.context).find(call.session, request.conversation_id)
        reply = messages.conversation(own, conversations.messages_of(call.session, own))
        for message in reply.messages:
            message.ClearField("usage")
        return reply

    @writes
    def DeleteOwnConversation(self, request: pb.DeleteConversationRequest, call: Call) -> Empty:
        own = self._visitor(call.context).find(call.session, request.conversation_id)
        conversations.remove(call.session, own)
        return Empty()

    @writes
    def SendFeedback(self, request: pb.SendFeedbackRequest, call: Call) -> pb.Feedback:
        fields.given(request.feedback, call.context, ())  # A misspelt field must not clear it.
        rating = fields.choice("rating", pb.Rating, Rating, request.feedback.rating)
        visitor, comment = self._visitor(call.context), request.feedback.comment
        return messages.feedback(visitor.rate(call.session, request.message_id, rating, comment))

    def _visitor(self, context: Context, token_otherwise: str = "") -> Visitor:
        return Visitor(
            current_caller.get(),
            header(context, "x-visitor-token") or token_otherwise,
            header(context, "x-visitor-identity"),
            self.services.identities,
        )
