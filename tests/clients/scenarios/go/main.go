package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	citewell "github.com/citewell/citewell/clients/go"
	v1 "github.com/citewell/citewell/clients/go/citewellv1"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

const question = "Can I return an order?"

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure(_ any, err error) string {
	if err == nil {
		return "none"
	}
	reason := strings.TrimPrefix(citewell.Reason(err).String(), "ERROR_REASON_")
	return fmt.Sprint(code.Code(status.Code(err)), " ", reason, " ", citewell.RetryAfter(err) > 0)
}

func connect(key string) *citewell.Client {
	return must(citewell.New(citewell.Options{URL: os.Getenv("CITEWELL_URL"), Key: key}))
}

func relayed(key string, timeout time.Duration) *citewell.Client {
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AppendCertsFromPEM(must(os.ReadFile(os.Getenv("RELAY_CA"))))
	return must(citewell.New(citewell.Options{URL: os.Getenv("RELAY_URL"), Key: key, TLS: trust, Timeout: timeout}))
}

func ask(client *citewell.Client, message string) (*citewell.Answer, error) {
	return citewell.Collect(client.Chat.Chat(ctx, &v1.ChatRequest{Message: message}))
}

func firstAndCancel(client *citewell.Client, project string) *v1.IngestionEvent {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return must(must(client.Ingest.WatchIngestion(ctx, &v1.WatchIngestionRequest{ProjectId: project})).Recv())
}

func actOn(ctx context.Context, embeds v1.EmbedServiceClient, id string) {
	confirmed := must(embeds.ConfirmEmbed(ctx, &v1.ConfirmEmbedRequest{EmbedId: id}))
	fmt.Println("confirmed", confirmed.Status == v1.EmbedStatus_EMBED_STATUS_FINISHED)
	for event, err := range citewell.Events(embeds.RunCode(ctx, &v1.RunCodeRequest{EmbedId: id})) {
		fmt.Println("run", failure(event, err))
	}
	fmt.Println("preview", failure(embeds.StartPreview(ctx, &v1.StartPreviewRequest{EmbedId: id})))
}

func trySkill(admin v1.AdminServiceClient, project string) {
	type object = map[string]any
	schema := must(structpb.NewStruct(object{"type": "object", "properties": object{"count": object{"type": "integer"}}}))
	http := &v1.HttpSkill{Method: "POST", Url: os.Getenv("CITEWELL_URL"), Parameters: schema}
	skill := &v1.Skill{Kind: "http", Settings: &v1.Skill_Http{Http: http}}
	skill = must(admin.CreateSkill(ctx, &v1.CreateSkillRequest{ProjectId: project, Skill: skill}))
	test := &v1.TestSkillRequest{SkillId: skill.Id, Arguments: must(structpb.NewStruct(object{"count": 0}))}
	fmt.Println("skill", must(admin.TestSkill(ctx, test)).Request)
}

func main() {
	member := connect(os.Getenv("CITEWELL_API_KEY"))
	creation := &v1.CreateProjectRequest{Project: &v1.Project{Name: "Tea"}, RequestId: "r1"}
	project := must(member.Admin.CreateProject(ctx, creation)).Id
	fmt.Println("project", project)
	fmt.Println("repeat", must(member.Admin.CreateProject(ctx, creation)).Id)

	mint := func(kind v1.ApiKeyType, rate int32) string {
		key := &v1.ApiKey{Type: kind, RateLimitPerMinute: rate}
		return must(member.Admin.CreateApiKey(ctx, &v1.CreateApiKeyRequest{ProjectId: project, ApiKey: key})).Key
	}
	secret, public := mint(v1.ApiKeyType_API_KEY_TYPE_SECRET, 0), mint(v1.ApiKeyType_API_KEY_TYPE_PUBLISHABLE, 0)
	manager, visitor := connect(secret), connect(public)
	document := must(manager.Upload(ctx, &v1.UploadDocumentRequest{ProjectId: project}, os.Getenv("FILE")))
	fmt.Println("uploaded", document.FileName, document.ContentDigest)
	watch := &v1.WatchIngestionRequest{ProjectId: project, UntilIdle: true}
	for event, err := range citewell.Events(manager.Ingest.WatchIngestion(ctx, watch)) {
		if done := must(event, err).GetDone(); done != nil {
			fmt.Println("ready", done.Ready)
		}
	}
	download := &v1.GetDocumentFileRequest{DocumentId: document.Id}
	fmt.Println("downloaded", len(must(manager.Ingest.GetDocumentFile(ctx, download)).Data))

	answer := must(ask(visitor, question))
	fmt.Println("answer", answer.Answered, strings.Contains(answer.Text, "30 days"), answer.Citations[0].Title)
	fmt.Println("quoted", answer.Outcome == v1.Outcome_OUTCOME_QUOTED)
	next := &v1.ChatRequest{Message: question, ConversationId: answer.Conversation.ConversationId, IncludeEmbeds: true}
	same := citewell.ForVisitor(ctx, answer.Conversation.VisitorToken, "")
	again := must(citewell.Collect(visitor.Chat.Chat(same, next)))
	for event, err := range citewell.Events(visitor.Embeds.WatchEmbeds(same, &v1.WatchEmbedsRequest{ConversationId: next.ConversationId})) {
		must(event, err)
	}
	embeds := must(visitor.Embeds.BatchGetEmbeds(same, &v1.BatchGetEmbedsRequest{EmbedIds: []string{again.Embeds[0].EmbedId}}))
	fmt.Println("embeds", len(again.Embeds), embeds.Items[0].Opened.Type)
	fmt.Println("continued", again.Conversation.ConversationId == next.ConversationId)
	actOn(same, visitor.Embeds, again.Embeds[0].EmbedId)
	trySkill(member.Admin, project)
	fmt.Println("watched", firstAndCancel(manager, project).GetProgress().GetReady())

	for _, name := range strings.Split("abcde", "") {
		must(manager.Ingest.CreateTag(ctx, &v1.CreateTagRequest{ProjectId: project, Tag: &v1.Tag{Name: name}}))
	}
	tags, names := &v1.ListTagsRequest{ProjectId: project, PageSize: 2}, []string{}
	for tag, err := range citewell.Items(ctx, manager.Ingest.ListTags, tags) {
		names = append(names, must(tag, err).Name)
	}
	slices.Sort(names)
	fmt.Println("paged", strings.Join(names, " "))

	missing := &v1.GetTagRequest{TagId: "tag_0"}
	fmt.Println("missing", failure(manager.Ingest.GetTag(ctx, missing)))
	fmt.Println("refused_upload", failure(manager.Upload(ctx, &v1.UploadDocumentRequest{ProjectId: "proj_0"}, os.Getenv("FILE"))))
	limited := connect(mint(v1.ApiKeyType_API_KEY_TYPE_PUBLISHABLE, 1))
	must(ask(limited, question))
	fmt.Println("limited", failure(ask(limited, question)))

	absent := must(citewell.New(citewell.Options{URL: "http://127.0.0.1:0"}))
	fmt.Println("unreachable", failure(absent.Ingest.CreateTag(ctx, &v1.CreateTagRequest{})))

	newer := relayed(secret, 0)
	fmt.Println("newer_answer", strings.Contains(must(ask(newer, question)).Text, "30 days"))
	fmt.Println("newer_reason", failure(newer.Ingest.GetTag(ctx, missing)))
	fmt.Println("read", failure(newer.Ingest.ListTags(ctx, tags)))
	fmt.Println("write", failure(newer.Ingest.CreateTag(ctx, &v1.CreateTagRequest{})))
	fmt.Println("in_band", failure(ask(newer, "fail")))
	fmt.Println("unfinished", failure(ask(newer, "stop")))
	firstAndCancel(newer, project)
	fmt.Println("stream", must(newer.Assets.GetHealth(ctx, &v1.GetHealthRequest{})).Status)
	fmt.Println("slow", failure(relayed(secret, time.Second).Admin.GetUsage(ctx, &v1.GetUsageRequest{})))
	fmt.Println("guarded", failure(relayed(public, 0).Admin.ListProjects(ctx, &v1.ListProjectsRequest{})))
}
