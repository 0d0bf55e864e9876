import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.citewell.Citewell;
import dev.citewell.v1.*;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;

public class Scenario {
  static final String URL = System.getenv("CITEWELL_URL");
  static final String QUESTION = "Can I return an order?";
  static final Citewell MEMBER = Citewell.connect(URL, System.getenv("CITEWELL_API_KEY"));
  static String project;

  static void say(Object... words) {
    for (Object word : words) System.out.print(word + " ");
    System.out.println();
  }

  static String failure(Callable<?> call) throws Exception {
    try {
      call.call();
      return "none";
    } catch (StatusRuntimeException error) {
      String reason = Citewell.reasonOf(error).name().replace("ERROR_REASON_", "");
      return error.getStatus().getCode() + " " + reason + " " + !Citewell.retryAfter(error).isZero();
    }
  }

  static String mint(ApiKeyType type, int rate) {
    var key = ApiKey.newBuilder().setType(type).setRateLimitPerMinute(rate);
    var request = CreateApiKeyRequest.newBuilder().setProjectId(project).setApiKey(key);
    return MEMBER.admin().createApiKey(request.build()).getKey();
  }

  static Citewell relayed(String key, int seconds) throws Exception {
    var tls = TlsChannelCredentials.newBuilder().trustManager(new File(System.getenv("RELAY_CA")));
    return Citewell.connect(System.getenv("RELAY_URL"), key, Duration.ofSeconds(seconds), tls.build());
  }

  static Citewell.Answer ask(Citewell client, String message) {
    return Citewell.collect(client.chat().chat(ChatRequest.newBuilder().setMessage(message).build()));
  }

  static Tag tag(Citewell client, String name) {
    var request = CreateTagRequest.newBuilder().setProjectId(project).setTag(Tag.newBuilder().setName(name));
    return client.ingest().createTag(request.build());
  }

  static IngestionEvent firstAndCancel(Citewell client) throws Exception {
    var watch = WatchIngestionRequest.newBuilder().setProjectId(project).build();
    try (var context = Context.current().withCancellation()) {
      return context.call(() -> client.ingest().watchIngestion(watch).next());
    }
  }

  static void actOn(Citewell visitor, String id) throws Exception {
    var embeds = visitor.embeds();
    var confirmed = embeds.confirmEmbed(ConfirmEmbedRequest.newBuilder().setEmbedId(id).build());
    say("confirmed", confirmed.getStatus() == EmbedStatus.EMBED_STATUS_FINISHED);
    say("run", failure(() -> embeds.runCode(RunCodeRequest.newBuilder().setEmbedId(id).build()).next()));
    say("preview", failure(() -> embeds.startPreview(StartPreviewRequest.newBuilder().setEmbedId(id).build())));
  }

  static Struct.Builder object(String name, Value.Builder value) {
    return Struct.newBuilder().putFields(name, value.build());
  }

  static void trySkill() {
    var count = object("type", Value.newBuilder().setStringValue("integer"));
    var properties = object("count", Value.newBuilder().setStructValue(count));
    var schema = object("properties", Value.newBuilder().setStructValue(properties))
        .putFields("type", Value.newBuilder().setStringValue("object").build());
    var http = HttpSkill.newBuilder().setMethod("POST").setUrl(URL).setParameters(schema);
    var creation = CreateSkillRequest.newBuilder().setProjectId(project).setSkill(Skill.newBuilder().setKind("http").setHttp(http));
    var test = TestSkillRequest.newBuilder().setSkillId(MEMBER.admin().createSkill(creation.build()).getId());
    test.setArguments(object("count", Value.newBuilder().setNumberValue(0)));
    say("skill", MEMBER.admin().testSkill(test.build()).getRequest());
  }

  public static void main(String[] arguments) throws Exception {
    var creation = CreateProjectRequest.newBuilder().setProject(Project.newBuilder().setName("Tea")).setRequestId("r1");
    project = MEMBER.admin().createProject(creation.build()).getId();
    say("project", project);
    say("repeat", MEMBER.admin().createProject(creation.build()).getId());

    String secret = mint(ApiKeyType.API_KEY_TYPE_SECRET, 0);
    String publishable = mint(ApiKeyType.API_KEY_TYPE_PUBLISHABLE, 0);
    Citewell manager = Citewell.connect(URL, secret);
    Citewell visitor = Citewell.connect(URL, publishable);
    Path file = Path.of(System.getenv("FILE"));
    var document = manager.upload(UploadDocumentRequest.newBuilder().setProjectId(project).build(), file);
    say("uploaded", document.getFileName(), document.getContentDigest());
    var watch = WatchIngestionRequest.newBuilder().setProjectId(project).setUntilIdle(true).build();
    manager.ingest().watchIngestion(watch).forEachRemaining(event -> {
      if (event.hasDone()) say("ready", event.getDone().getReady());
    });
    var download = GetDocumentFileRequest.newBuilder().setDocumentId(document.getId()).build();
    say("downloaded", manager.ingest().getDocumentFile(download).getData().size());

    var answer = ask(visitor, QUESTION);
    say("answer", answer.answered(), answer.text().contains("30 days"), answer.citations().get(0).getTitle());
    say("quoted", answer.outcome() == Outcome.OUTCOME_QUOTED);
    String begun = answer.conversation().getConversationId();
    var next = ChatRequest.newBuilder().setMessage(QUESTION).setConversationId(begun).setIncludeEmbeds(true).build();
    var same = visitor.forVisitor(answer.conversation().getVisitorToken(), "");
    var again = Citewell.collect(same.chat().chat(next));
    same.embeds().watchEmbeds(WatchEmbedsRequest.newBuilder().setConversationId(begun).build()).forEachRemaining(event -> {});
    var wanted = BatchGetEmbedsRequest.newBuilder().addEmbedIds(again.embeds().get(0).getEmbedId()).build();
    say("embeds", again.embeds().size(), same.embeds().batchGetEmbeds(wanted).getItems(0).getOpened().getType());
    say("continued", again.conversation().getConversationId().equals(begun));
    actOn(same, again.embeds().get(0).getEmbedId());
    trySkill();
    say("watched", firstAndCancel(manager).getProgress().getReady());

    for (String name : "abcde".split("")) tag(manager, name);
    var tags = ListTagsRequest.newBuilder().setProjectId(project).setPageSize(2).build();
    var all = Citewell.items(manager.ingest()::listTags, tags, ListTagsResponse::getItemsList);
    say("paged", String.join(" ", all.map(Tag::getName).sorted().toList()));

    var missing = GetTagRequest.newBuilder().setTagId("tag_0").build();
    say("missing", failure(() -> manager.ingest().getTag(missing)));
    var elsewhere = UploadDocumentRequest.newBuilder().setProjectId("proj_0").build();
    say("refused_upload", failure(() -> manager.upload(elsewhere, file)));
    Citewell limited = Citewell.connect(URL, mint(ApiKeyType.API_KEY_TYPE_PUBLISHABLE, 1));
    ask(limited, QUESTION);
    say("limited", failure(() -> ask(limited, QUESTION)));

    say("unreachable", failure(() -> tag(Citewell.connect("http://127.0.0.1:0", ""), "f")));

    Citewell newer = relayed(secret, 60);
    say("newer_answer", ask(newer, QUESTION).text().contains("30 days"));
    say("newer_reason", failure(() -> newer.ingest().getTag(missing)));
    say("read", failure(() -> newer.ingest().listTags(tags)));
    say("write", failure(() -> tag(newer, "f")));
    say("in_band", failure(() -> ask(newer, "fail")));
    say("unfinished", failure(() -> ask(newer, "stop")));
    firstAndCancel(newer);
    say("stream", newer.assets().getHealth(GetHealthRequest.getDefaultInstance()).getStatus());
    say("slow", failure(() -> relayed(secret, 1).admin().getUsage(GetUsageRequest.getDefaultInstance())));
    say("guarded", failure(() -> relayed(publishable, 60).admin().listProjects(ListProjectsRequest.getDefaultInstance())));
  }
}
