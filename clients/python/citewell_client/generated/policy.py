"""Generated from proto/ by `make generate`. Do not edit."""

MANAGEMENT_METHODS = frozenset([
    "/citewell.v1.AdminService/CreateProject",
    "/citewell.v1.AdminService/GetProject",
    "/citewell.v1.AdminService/ListProjects",
    "/citewell.v1.AdminService/UpdateProject",
    "/citewell.v1.AdminService/DeleteProject",
    "/citewell.v1.AdminService/ListProjectTemplates",
    "/citewell.v1.AdminService/CreateApiKey",
    "/citewell.v1.AdminService/GetApiKey",
    "/citewell.v1.AdminService/ListApiKeys",
    "/citewell.v1.AdminService/UpdateApiKey",
    "/citewell.v1.AdminService/RevokeApiKey",
    "/citewell.v1.AdminService/CreatePreviewKey",
    "/citewell.v1.AdminService/GetModelProvider",
    "/citewell.v1.AdminService/ListModelProviders",
    "/citewell.v1.AdminService/UpdateModelProvider",
    "/citewell.v1.AdminService/TestModelProvider",
    "/citewell.v1.AdminService/ListConversations",
    "/citewell.v1.AdminService/GetConversation",
    "/citewell.v1.AdminService/DeleteConversation",
    "/citewell.v1.AdminService/EraseVisitor",
    "/citewell.v1.AdminService/ExportConversations",
    "/citewell.v1.AdminService/ListShares",
    "/citewell.v1.AdminService/RevokeShare",
    "/citewell.v1.AdminService/GetTrace",
    "/citewell.v1.AdminService/GetAnalytics",
    "/citewell.v1.AdminService/GetProjectStatus",
    "/citewell.v1.AdminService/GetSummarySubscription",
    "/citewell.v1.AdminService/SubscribeToSummary",
    "/citewell.v1.AdminService/UnsubscribeFromSummary",
    "/citewell.v1.AdminService/GetUsage",
    "/citewell.v1.AdminService/PreviewThreshold",
    "/citewell.v1.AdminService/ListReviewItems",
    "/citewell.v1.AdminService/GetReviewItem",
    "/citewell.v1.AdminService/DismissReviewItem",
    "/citewell.v1.AdminService/ReopenReviewItem",
    "/citewell.v1.AdminService/ListKnowledgeGaps",
    "/citewell.v1.AdminService/GetKnowledgeGap",
    "/citewell.v1.AdminService/MergeKnowledgeGaps",
    "/citewell.v1.AdminService/UndoGapMerge",
    "/citewell.v1.AdminService/ListGapMergeSuggestions",
    "/citewell.v1.AdminService/DeclineGapMerge",
    "/citewell.v1.AdminService/DismissKnowledgeGap",
    "/citewell.v1.AdminService/ReopenKnowledgeGap",
    "/citewell.v1.AdminService/DraftGapAnswer",
    "/citewell.v1.AdminService/ApproveGapAnswer",
    "/citewell.v1.AdminService/CreateCuratedAnswer",
    "/citewell.v1.AdminService/GetCuratedAnswer",
    "/citewell.v1.AdminService/ListCuratedAnswers",
    "/citewell.v1.AdminService/UpdateCuratedAnswer",
    "/citewell.v1.AdminService/DeleteCuratedAnswer",
    "/citewell.v1.AdminService/PreviewCuratedAnswer",
    "/citewell.v1.AdminService/ImportCuratedAnswers",
    "/citewell.v1.AdminService/ExportCuratedAnswers",
    "/citewell.v1.AdminService/CreateCheck",
    "/citewell.v1.AdminService/ProposeCheck",
    "/citewell.v1.AdminService/ProposeCheckFromMessage",
    "/citewell.v1.AdminService/CreateCheckFromMessage",
    "/citewell.v1.AdminService/GetCheck",
    "/citewell.v1.AdminService/ListChecks",
    "/citewell.v1.AdminService/UpdateCheck",
    "/citewell.v1.AdminService/DeleteCheck",
    "/citewell.v1.AdminService/GetCheckSummary",
    "/citewell.v1.AdminService/RunChecks",
    "/citewell.v1.AdminService/ImportChecks",
    "/citewell.v1.AdminService/ExportChecks",
    "/citewell.v1.AdminService/SuggestThreshold",
    "/citewell.v1.AdminService/ListHandoffs",
    "/citewell.v1.AdminService/GetHandoff",
    "/citewell.v1.AdminService/CloseHandoff",
    "/citewell.v1.AdminService/ReopenHandoff",
    "/citewell.v1.AdminService/RetryHandoffMail",
    "/citewell.v1.AdminService/DeleteHandoff",
    "/citewell.v1.AdminService/ListHandoffRecipients",
    "/citewell.v1.AdminService/SendRecipientConfirmation",
    "/citewell.v1.AdminService/GetProjectWidgetConfig",
    "/citewell.v1.AdminService/SetWidgetConfig",
    "/citewell.v1.AdminService/SetWidgetAvatar",
    "/citewell.v1.AdminService/DeleteWidgetAvatar",
    "/citewell.v1.AdminService/RotateIdentitySecret",
    "/citewell.v1.AdminService/GetIdentitySecret",
    "/citewell.v1.AdminService/DeleteIdentitySecret",
    "/citewell.v1.AdminService/ListWebhookEventTypes",
    "/citewell.v1.AdminService/CreateWebhook",
    "/citewell.v1.AdminService/GetWebhook",
    "/citewell.v1.AdminService/ListWebhooks",
    "/citewell.v1.AdminService/UpdateWebhook",
    "/citewell.v1.AdminService/DeleteWebhook",
    "/citewell.v1.AdminService/RotateWebhookSecret",
    "/citewell.v1.AdminService/TestWebhook",
    "/citewell.v1.AdminService/ListWebhookDeliveries",
    "/citewell.v1.AdminService/RedeliverWebhookEvent",
    "/citewell.v1.AdminService/ListMembers",
    "/citewell.v1.AdminService/UpdateMember",
    "/citewell.v1.AdminService/DeleteMember",
    "/citewell.v1.AdminService/CreateInvitation",
    "/citewell.v1.AdminService/ListInvitations",
    "/citewell.v1.AdminService/DeleteInvitation",
    "/citewell.v1.AdminService/ListAuditEntries",
    "/citewell.v1.AdminService/ListSkillKinds",
    "/citewell.v1.AdminService/CreateSkill",
    "/citewell.v1.AdminService/GetSkill",
    "/citewell.v1.AdminService/ListSkills",
    "/citewell.v1.AdminService/UpdateSkill",
    "/citewell.v1.AdminService/DeleteSkill",
    "/citewell.v1.AdminService/TestSkill",
    "/citewell.v1.AdminService/ReadOpenApi",
    "/citewell.v1.AdminService/DiscoverMcpTools",
    "/citewell.v1.AdminService/ListPreviewUsage",
    "/citewell.v1.AuthService/LogOut",
    "/citewell.v1.AuthService/GetCurrentMember",
    "/citewell.v1.AuthService/ChangePassword",
    "/citewell.v1.AuthService/BeginProviderLink",
    "/citewell.v1.AuthService/UnlinkProvider",
    "/citewell.v1.IngestService/CreateDocument",
    "/citewell.v1.IngestService/UploadDocument",
    "/citewell.v1.IngestService/GetDocument",
    "/citewell.v1.IngestService/ListDocuments",
    "/citewell.v1.IngestService/UpdateDocument",
    "/citewell.v1.IngestService/UpdateChunk",
    "/citewell.v1.IngestService/VerifyDocument",
    "/citewell.v1.IngestService/GetDocumentText",
    "/citewell.v1.IngestService/ReplaceDocumentText",
    "/citewell.v1.IngestService/ReplaceDocumentFile",
    "/citewell.v1.IngestService/GetDocumentFile",
    "/citewell.v1.IngestService/EstimateContextCalls",
    "/citewell.v1.IngestService/DeleteDocument",
    "/citewell.v1.IngestService/CreateSource",
    "/citewell.v1.IngestService/GetSource",
    "/citewell.v1.IngestService/ListSources",
    "/citewell.v1.IngestService/UpdateSource",
    "/citewell.v1.IngestService/DeleteSource",
    "/citewell.v1.IngestService/ReindexSource",
    "/citewell.v1.IngestService/ReindexProject",
    "/citewell.v1.IngestService/CancelSync",
    "/citewell.v1.IngestService/ConfirmRemoval",
    "/citewell.v1.IngestService/ListSyncRuns",
    "/citewell.v1.IngestService/ListSyncEntries",
    "/citewell.v1.IngestService/CreateTag",
    "/citewell.v1.IngestService/GetTag",
    "/citewell.v1.IngestService/ListTags",
    "/citewell.v1.IngestService/UpdateTag",
    "/citewell.v1.IngestService/DeleteTag",
    "/citewell.v1.IngestService/SetDocumentTags",
    "/citewell.v1.IngestService/WatchIngestion",
    "/citewell.v1.IngestService/Search",
    "/citewell.v1.ProtocolService/CompleteChat",
    "/citewell.v1.ProtocolService/GetModels",
    "/citewell.v1.ProtocolService/GetModel"
])

SERVICE_CONFIG = """{
 "methodConfig": [
  {
   "name": [
    {
     "service": "citewell.v1.AdminService",
     "method": "GetProject"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListProjects"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListProjectTemplates"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetApiKey"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListApiKeys"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetModelProvider"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListModelProviders"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListConversations"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetConversation"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ExportConversations"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListShares"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetTrace"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetAnalytics"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetProjectStatus"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetSummarySubscription"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetUsage"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "PreviewThreshold"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListReviewItems"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetReviewItem"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListKnowledgeGaps"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetKnowledgeGap"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListGapMergeSuggestions"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetCuratedAnswer"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListCuratedAnswers"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ExportCuratedAnswers"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ProposeCheckFromMessage"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetCheck"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListChecks"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetCheckSummary"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ExportChecks"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "SuggestThreshold"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListHandoffs"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetHandoff"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListHandoffRecipients"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetProjectWidgetConfig"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetIdentitySecret"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListWebhookEventTypes"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetWebhook"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListWebhooks"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListWebhookDeliveries"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListMembers"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListInvitations"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListAuditEntries"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListSkillKinds"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "GetSkill"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListSkills"
    },
    {
     "service": "citewell.v1.AdminService",
     "method": "ListPreviewUsage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetHealth"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetLiveness"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetOpenApi"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetSwaggerPage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetRedocPage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetWidgetScript"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetHomePage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetDashboard"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetStaticFile"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetChatPage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetSharePage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetPreviewPage"
    },
    {
     "service": "citewell.v1.AssetService",
     "method": "GetIsolationPage"
    },
    {
     "service": "citewell.v1.AuthService",
     "method": "GetCurrentMember"
    },
    {
     "service": "citewell.v1.AuthService",
     "method": "LookUpInvitation"
    },
    {
     "service": "citewell.v1.AuthService",
     "method": "LookUpRecipient"
    },
    {
     "service": "citewell.v1.AuthService",
     "method": "GetSignInOptions"
    },
    {
     "service": "citewell.v1.ChatService",
     "method": "GetPublicFile"
    },
    {
     "service": "citewell.v1.ChatService",
     "method": "GetWidgetConfig"
    },
    {
     "service": "citewell.v1.ChatService",
     "method": "GetAvatar"
    },
    {
     "service": "citewell.v1.ChatService",
     "method": "ListOwnConversations"
    },
    {
     "service": "citewell.v1.ChatService",
     "method": "GetOwnConversation"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "BatchGetEmbeds"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "GetEmbedFile"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "WatchEmbeds"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "ListEmbedVersions"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "ListOwnShares"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "GetSharedContent"
    },
    {
     "service": "citewell.v1.EmbedService",
     "method": "GetSharedFile"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "GetDocument"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "ListDocuments"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "GetDocumentText"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "GetDocumentFile"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "EstimateContextCalls"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "GetSource"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "ListSources"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "ListSyncRuns"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "ListSyncEntries"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "GetTag"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "ListTags"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "WatchIngestion"
    },
    {
     "service": "citewell.v1.IngestService",
     "method": "Search"
    },
    {
     "service": "citewell.v1.ProtocolService",
     "method": "GetModels"
    },
    {
     "service": "citewell.v1.ProtocolService",
     "method": "GetModel"
    }
   ],
   "retryPolicy": {
    "maxAttempts": 4,
    "initialBackoff": "0.5s",
    "maxBackoff": "4s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": [
     "UNAVAILABLE"
    ]
   }
  }
 ]
}"""
