import type { Skill, SkillTool } from "@citewell/client/skill_pb";
import { Button, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { admin } from "../../api/clients";
import { messageOf } from "../../api/errors";
import { Hint } from "../../ui/primitives";
import { Problem } from "../../ui/notices";
import { Card } from "../../ui/page";
import { ArgumentFields, argumentsOf, type Typed } from "./argument-fields";
import { Outcome } from "./outcome";

export function TestPanel({
  skill,
  hasUnsavedChanges,
}: {
  skill: Skill;
  hasUnsavedChanges: boolean;
}) {
  const [name, setName] = useState("");
  const tool = skill.tools.find((it) => it.name === name) ?? skill.tools[0];
  return (
    <Card title="Test" description="A real call, as the model would make it. Nothing is stored.">
      {skill.tools.length > 1 && (
        <NativeSelect
          label="Tool"
          data={skill.tools.map((it) => it.name)}
          value={tool?.name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      {tool && <TestRun key={tool.name} skill={skill} tool={tool} isStale={hasUnsavedChanges} />}
    </Card>
  );
}

function TestRun({ skill, tool, isStale }: { skill: Skill; tool: SkillTool; isStale: boolean }) {
  const schema = tool.parameters ?? {};
  const [typed, setTyped] = useState<Typed>(new Map());
  const [subject, setSubject] = useState("");
  const test = useMutation({
    mutationFn: (given: { typed: Typed; subject: string; confirmed: boolean; etag: string }) =>
      admin.testSkill({
        skillId: skill.id,
        tool: tool.name,
        arguments: argumentsOf(schema, given.typed),
        subject: given.subject,
        confirmed: given.confirmed,
      }),
  });
  const given = { typed, subject, etag: skill.etag };
  // The second click must send the request that the first one showed.
  const asked = test.variables;
  const isCurrent =
    asked?.typed === typed && asked.subject === subject && asked.etag === skill.etag;
  return (
    <Stack>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!test.isPending) test.mutate({ ...given, confirmed: false });
        }}
      >
        <Stack>
          <ArgumentFields schema={schema} typed={typed} onChange={setTyped} />
          <TextInput
            label="As the visitor"
            placeholder="One who is not signed in"
            description={`The sub of their identity.${tool.needsIdentity ? " This tool needs one." : ""}`}
            value={subject}
            onChange={({ target }) => setSubject(target.value)}
          />
          <Group gap="xs">
            <Button type="submit" loading={test.isPending}>
              {tool.writes ? "Show the request" : "Run test"}
            </Button>
            {isStale && <Hint>It uses the saved settings, without your changes.</Hint>}
          </Group>
        </Stack>
      </form>
      {test.error && (
        <Problem title="The test could not be made">
          {messageOf(test.error).replace(/^Arguments\b/, "The arguments")}
        </Problem>
      )}
      {test.data && (
        <Outcome
          outcome={test.data}
          onSend={isCurrent ? () => test.mutate({ ...given, confirmed: true }) : undefined}
        />
      )}
    </Stack>
  );
}
