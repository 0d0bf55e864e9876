import type { OpenApiOperation, Skill } from "@citewell/client/skill_pb";
import { Button, Checkbox, Group, Stack, Switch, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { actOnEach, useAction } from "../api/actions";
import { withoutApiNames } from "../api/api-names";
import { admin } from "../api/clients";
import { useProject, useProjectPath } from "../shell/context";
import { Hint } from "../ui/primitives";
import { SearchBox } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Card } from "../ui/page";
import { useSkills } from "./catalogue";

const MOST_SHOWN = 100;
const FEW = 10;

/** Lets the member choose among an API's operations, and adds those as skills. */
export function Operations({ operations }: { operations: OpenApiOperation[] }) {
  const projectId = useProject().id;
  const [navigate, list] = [useNavigate(), useProjectPath()("skills")];
  const [ticked, setTicked] = useState<OpenApiOperation[]>([]);
  const [secret, setSecret] = useState("");
  const [enabled, setEnabled] = useState(false);
  const add = useAction(async () => {
    const create = ({ skill }: OpenApiOperation) =>
      admin.createSkill({
        projectId,
        skill: skill && { ...skill, enabled, secret: secret || undefined },
      });
    const failed = await actOnEach(ticked, create, {
      nameOf: ({ label }) => label,
      done: `Added ${plural(ticked.length, "skill")}.`,
    });
    setTicked(failed);
    if (!failed.length) await navigate(list);
  });
  return (
    <Card title="Operations" description="Tick those that the assistant may call.">
      <Choices operations={operations} ticked={ticked} onChange={setTicked} />
      <TextInput
        label="Secret"
        type="password"
        autoComplete="new-password"
        placeholder="Optional"
        description="The whole value of the header that authorises these calls, such as Bearer and a key."
        value={secret}
        onChange={({ target }) => setSecret(target.value)}
      />
      <Switch
        label="Turn them on at once"
        description="Any visitor can then have them called, with any arguments. If an operation is about one customer, first set where it gets the visitor’s identity."
        checked={enabled}
        onChange={({ target }) => setEnabled(target.checked)}
      />
      <Group>
        <Button disabled={!ticked.length} loading={add.isPending} onClick={() => add.mutate()}>
          Add {ticked.length ? plural(ticked.length, "skill") : "skills"}
        </Button>
      </Group>
    </Card>
  );
}

interface ChoicesProps {
  operations: OpenApiOperation[];
  ticked: OpenApiOperation[];
  onChange: (ticked: OpenApiOperation[]) => void;
}

function Choices({ operations, ticked, onChange }: ChoicesProps) {
  const [search, setSearch] = useState("");
  const existing = useSkills().data ?? [];
  const matching = operations.filter(({ label, skill }) =>
    `${label} ${skill?.title} ${skill?.name}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <>
      {operations.length > FEW && (
        <Group>
          <SearchBox label="Search the operations" value={search} onChange={setSearch} />
        </Group>
      )}
      <Stack gap="xs">
        {matching.slice(0, MOST_SHOWN).map((operation) => {
          const { label, skill } = operation;
          const isTicked = ticked.includes(operation);
          const problem = withoutApiNames(operation.problem) || clashOf(skill, existing);
          return (
            <div key={label} className="form-row">
              <Checkbox
                label={label}
                description={skill && aboutOf(skill)}
                classNames={{ label: "name verbatim", description: "verbatim" }}
                disabled={!!problem && !isTicked}
                checked={isTicked}
                onChange={() =>
                  onChange(
                    isTicked ? ticked.filter((it) => it !== operation) : [...ticked, operation],
                  )
                }
              />
              {problem && (
                <Text size="xs" c="var(--caution)" className="verbatim" pl={32} mt={2}>
                  {problem}
                </Text>
              )}
            </div>
          );
        })}
        {!matching.length && <Hint>None matches.</Hint>}
        {matching.length > MOST_SHOWN && (
          <Hint>Search to find the other {count(matching.length - MOST_SHOWN)}.</Hint>
        )}
      </Stack>
    </>
  );
}

/** Describes an operation with its address: each may name its own server, which gets the secret. */
function aboutOf({ title, name, settings }: Skill): string {
  const http = settings.case === "http" ? settings.value : undefined;
  const identity = !!http?.identityPlace && "Gets the visitor’s identity";
  return [title || name, http?.url, identity].filter(Boolean).join(" · ");
}

function clashOf(skill: Skill | undefined, existing: Skill[]): string {
  const isTaken = existing.some(({ name }) => name === skill?.name);
  return isTaken ? "The project already has a skill of this name." : "";
}
