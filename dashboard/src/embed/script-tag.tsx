import { ApiKeyType, type ApiKey } from "@citewell/client/api_key_pb";
import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useAction } from "../api/actions";
import { Admin } from "../api/clients";
import { useMay, useProject } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { createKey, isLivePublishable, rememberedKey, useKeys } from "./keys";
import { Snippet } from "./snippet";

/** Shows the script tag with a key that this browser knows, or a button to create one. */
export function ScriptTag() {
  const projectId = useProject().id;
  const mayCreate = useMay()(Admin.createApiKey);
  const create = useAction(() =>
    createKey(projectId, { type: ApiKeyType.PUBLISHABLE, name: "Website" }),
  );
  return (
    <Loaded query={useKeys()}>
      {(keys) => {
        const live = keys.filter(isLivePublishable);
        const known = live.filter(rememberedKey);
        if (known.length) return <NamedTag keys={known} />;
        return (
          <Group justify="space-between" gap="sm">
            <Text flex="1 1 280px">
              {live.length
                ? "A tag is shown only in the browser that made its key. Making another leaves the present ones working."
                : "The tag holds a publishable key, which can ask questions and nothing else."}
              {!mayCreate && " An editor or an owner can make one."}
            </Text>
            {mayCreate && (
              <Button loading={create.isPending} onClick={() => create.mutate()}>
                Create the tag
              </Button>
            )}
          </Group>
        );
      }}
    </Loaded>
  );
}

const describe = ({ name, keyPrefix }: ApiKey) =>
  name ? `${name} (${keyPrefix}…)` : `${keyPrefix}…`;

/** The tag keeps the oldest key until the member chooses another, since that is the one on the site. */
function NamedTag({ keys }: { keys: ApiKey[] }) {
  const projectId = useProject().id;
  const [chosenId, choose] = useLocalStorage({
    key: `citewell:tag-key:${projectId}`,
    getInitialValueInEffect: false,
  });
  const key = keys.find(({ id }) => id === chosenId) ?? keys[0]!;
  const where = `It works on ${key.allowedOrigins.join(", ") || "any site"}.`;
  return (
    <>
      {keys.length > 1 ? (
        <NativeSelect
          label="Key in the tag"
          description={where}
          data={keys.map((one) => ({ value: one.id, label: describe(one) }))}
          value={key.id}
          onChange={({ target }) => choose(target.value)}
          maw={420}
        />
      ) : (
        <Text className="verbatim">
          This tag holds the key <b className="name">{describe(key)}</b>. {where}
        </Text>
      )}
      <Snippet projectId={projectId} apiKey={rememberedKey(key)!} />
    </>
  );
}
