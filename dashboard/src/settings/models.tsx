import type { ModelProvider } from "@citewell/client/model_provider_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, NativeSelect, NumberInput, Switch, Text, TextInput } from "@mantine/core";
import { Link } from "react-router";
import { Admin, Ingest } from "../api/clients";
import { useList } from "../api/queries";
import { SideBySide } from "../forms/side-by-side";
import { NO_CHAT_MODEL, providerName } from "../providers/names";
import { useProject } from "../shell/context";
import { Status } from "../ui/primitives";
import { plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Caution, Problem } from "../ui/notices";
import { Card } from "../ui/page";
import { numberFields, SettingsForm, useSettingsForm } from "./settings-form";

const NUMBERS = numberFields("firstTokenSeconds", "embeddingDimensions");

function choicesOf(providers: ModelProvider[]) {
  return providers.map(({ id, configured }) => ({
    value: id,
    label: providerName(id) + (configured ? "" : " (not set up)"),
    disabled: !configured,
  }));
}

function useModelsForm() {
  const project = useProject();
  const {
    chatProvider = NO_CHAT_MODEL,
    chatModel = "",
    checksUseChatModel = false,
    embeddingProvider = "",
    embeddingModel = "",
    contextualEmbeddingEnabled = false,
  } = project;
  return useSettingsForm(
    {
      chatProvider,
      chatModel,
      checksUseChatModel,
      embeddingProvider,
      embeddingModel,
      contextualEmbeddingEnabled,
      ...NUMBERS.valuesOf(project),
    },
    (values) => ({ ...values, ...NUMBERS.settingsFrom(values) }),
  );
}

interface Props {
  form: ReturnType<typeof useModelsForm>;
  providers: ModelProvider[];
}

export function Models() {
  const form = useModelsForm();
  return (
    <Loaded query={useList(Admin.listModelProviders, {})}>
      {(providers) => (
        <SettingsForm form={form}>
          <ChatModel form={form} providers={providers} />
          <EmbeddingModel
            form={form}
            providers={providers.filter((it) => it.defaultEmbeddingModel)}
          />
        </SettingsForm>
      )}
    </Loaded>
  );
}

function ChatModel({ form, providers }: Props) {
  const chosen = providers.find(({ id }) => id === form.values.chatProvider);
  return (
    <Card
      title="Chat model"
      description="It writes answers in its own words. Without one, the best passage is quoted."
    >
      <SideBySide>
        <NativeSelect
          {...form.field("chatProvider", "Chat provider")}
          data={[
            { value: NO_CHAT_MODEL, label: "None: quote the content" },
            ...choicesOf(providers),
          ]}
          onChange={({ target }) => form.set({ chatProvider: target.value, chatModel: "" })}
        />
        <TextInput
          {...form.field("chatModel", "Chat model")}
          disabled={!chosen}
          placeholder={chosen?.defaultChatModel}
          spellCheck={false}
        />
      </SideBySide>
      <NumberInput
        {...form.field("firstTokenSeconds", "Seconds to wait for its first word")}
        disabled={!chosen}
        allowDecimal={false}
        description="After that the visitor gets the quotation. Allow up to 240 for a model that is slow to load or thinks in silence."
      />
      <Switch
        {...form.field("checksUseChatModel", "Answer checks with the chat model", "checkbox")}
        disabled={!chosen}
        description="This spends tokens, which count against your limits: every check calls it after each change of content or settings. Off, checks test the quoted answer and make no such call."
      />
      <Text c="dimmed">
        Addresses and keys are set under{" "}
        <Anchor component={Link} to="/providers">
          Model providers
        </Anchor>
        .
      </Text>
    </Card>
  );
}

function EmbeddingModel({ form, providers }: Props) {
  const { reindexing, reindexingError, contextualEmbeddingEnabled } = useProject();
  const chosen = providers.find(({ id }) => id === form.values.embeddingProvider);
  return (
    <Card
      title="Embedding model"
      description="It finds passages by meaning. A change here builds a new index, while the old one answers."
    >
      {reindexingError ? (
        <Problem title="The new index cannot be built">{reindexingError}</Problem>
      ) : (
        reindexing && <Status look={["Building a new index", "busy"]} />
      )}
      <SideBySide>
        <NativeSelect
          {...form.field("embeddingProvider", "Embedding provider")}
          data={choicesOf(providers)}
          onChange={({ target }) =>
            form.set({ embeddingProvider: target.value, embeddingModel: "" })
          }
        />
        <TextInput
          {...form.field("embeddingModel", "Embedding model")}
          placeholder={chosen?.defaultEmbeddingModel}
          spellCheck={false}
        />
        <NumberInput
          {...form.field("embeddingDimensions", "Dimensions")}
          allowDecimal={false}
          description="Shortens vectors, if the model allows it. 0 keeps all."
        />
      </SideBySide>
      <Switch
        {...form.field(
          "contextualEmbeddingEnabled",
          "Place each passage in its document",
          "checkbox",
        )}
        description="The chat model writes a sentence for each, which helps search and is never shown."
      />
      {form.values.contextualEmbeddingEnabled && !contextualEmbeddingEnabled && <ContextCost />}
    </Card>
  );
}

function ContextCost() {
  const query = useQuery(Ingest.estimateContextCalls, { projectId: useProject().id });
  return (
    <Loaded query={query}>
      {({ expectedCalls }) => (
        <Caution>
          Saving this makes about {plural(expectedCalls, "call")} to the chat model.
        </Caution>
      )}
    </Loaded>
  );
}
