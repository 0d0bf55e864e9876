import type { ModelProvider } from "@citewell/client/model_provider_pb";
import { Alert, Button, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { admin } from "../api/clients";
import { messageOf } from "../api/errors";
import { options } from "../ui/filters";
import { duration } from "../ui/format";
import { Problem } from "../ui/notices";
import { LOCAL } from "./names";

const KINDS = options({ chat: "Chat", embedding: "Embedding" });

export function TestForm({ provider }: { provider: ModelProvider }) {
  // A local chat model is a large download, which a first click should not start.
  const [embedding, setEmbedding] = useState(provider.id === LOCAL);
  const [model, setModel] = useState("");
  const test = useMutation({
    mutationFn: () => admin.testModelProvider({ providerId: provider.id, model, embedding }),
  });
  const failure = test.error ? messageOf(test.error) : test.data?.error;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        test.mutate();
      }}
    >
      <Stack>
        <Text c="dimmed">This makes one small call, with the stored address and key.</Text>
        {provider.defaultEmbeddingModel && (
          <NativeSelect
            label="Kind"
            data={KINDS}
            value={embedding ? "embedding" : "chat"}
            onChange={({ target }) => setEmbedding(target.value === "embedding")}
          />
        )}
        <TextInput
          label="Model"
          placeholder={embedding ? provider.defaultEmbeddingModel : provider.defaultChatModel}
          value={model}
          onChange={({ target }) => setModel(target.value)}
        />
        {failure && <Problem title="The call failed">{failure}</Problem>}
        {test.data && !failure && (
          <Alert role="status" color="green" title="It works">
            {test.data.model} answered in {duration(test.data.milliseconds)}.
          </Alert>
        )}
        <Group justify="flex-end">
          <Button type="submit" loading={test.isPending} data-autofocus>
            Run test
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
