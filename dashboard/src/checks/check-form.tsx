import type { Check } from "@citewell/client/check_pb";
import { Textarea } from "@mantine/core";
import { useState } from "react";
import { admin } from "../api/clients";
import { snakeCase, toLines } from "../forms/fields";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { useProject } from "../shell/context";
import { ExpectationFields, expectationFrom, expectationValues } from "./expectation-fields";
import { ProposedFrom, useProposal } from "./proposal";

function valuesOf(check?: Check) {
  return {
    question: check?.question ?? "",
    earlierQuestions: check?.earlierQuestions.join("\n") ?? "",
    ...expectationValues(check),
  };
}

type Values = ReturnType<typeof valuesOf>;

function questionsFrom({ question, earlierQuestions }: Values) {
  return { question, earlierQuestions: toLines(earlierQuestions) };
}

async function create(projectId: string, values: Values, takesProposal: boolean) {
  const questions = questionsFrom(values);
  const check = { ...questions, ...expectationFrom(values) };
  // The form may be sent before the proposal for its question has arrived.
  if (takesProposal && !check.expectRefusal) {
    const proposal = await admin.proposeCheck({ projectId, ...questions });
    check.expectedPhrases = proposal.check?.expectedPhrases ?? [];
  }
  return admin.createCheck({ projectId, check });
}

function update(checkId: string, values: Values, etag: string) {
  const definition = { ...questionsFrom(values), ...expectationFrom(values) };
  // Update every field: an expected refusal cannot be merged with another member's expectations.
  const updateMask = { paths: Object.keys(definition).map(snakeCase) };
  return admin.updateCheck({ checkId, check: { ...definition, etag }, updateMask });
}

export function CheckForm({ check, onClose }: { check?: Check; onClose: () => void }) {
  const projectId = useProject().id;
  // A new check's phrases follow the proposal until the member types their own.
  const [takesProposal, setTakesProposal] = useState(!check);
  const form = useServerForm({
    values: valuesOf(check),
    etag: check?.etag,
    submit: (values, { etag }) =>
      check ? update(check.id, values, etag) : create(projectId, values, takesProposal),
    onDone: onClose,
  });
  const { question, earlierQuestions } = questionsFrom(form.values);
  const isAnswered = form.values.outcome === "answered";
  const proposal = useProposal(question, earlierQuestions, isAnswered);
  const proposed = expectationValues(proposal?.check).expectedPhrases;
  const phrases = takesProposal ? proposed : form.values.expectedPhrases;
  function setPhrases(expectedPhrases: string) {
    setTakesProposal(false);
    form.set({ expectedPhrases });
  }
  return (
    <Form form={form}>
      <Textarea {...form.field("question", "Question")} minRows={1} data-autofocus />
      <Textarea
        {...form.field("earlierQuestions", "Earlier questions")}
        minRows={1}
        description="Only for a follow-up: up to 5 that come before it, one on each line, oldest first."
      />
      <ExpectationFields
        form={form}
        check={check}
        phrases={{ value: phrases, onChange: ({ target }) => setPhrases(target.value) }}
      />
      {isAnswered && (
        <ProposedFrom
          title="The answer today"
          answer={proposal?.answer}
          onUse={proposed && proposed !== phrases ? () => setPhrases(proposed) : undefined}
        />
      )}
      <Submit form={form} onCancel={onClose}>
        {check ? "Save" : "Add check"}
      </Submit>
    </Form>
  );
}
