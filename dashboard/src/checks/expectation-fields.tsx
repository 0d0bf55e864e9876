import type { Check } from "@citewell/client/check_pb";
import { Textarea, type TextareaProps } from "@mantine/core";
import { toLines } from "../forms/fields";
import type { ServerForm } from "../forms/use-server-form";
import { ChoiceCards } from "../ui/choice-cards";
import { DocumentPicker } from "./document-picker";

const OUTCOMES = [
  { id: "answered", name: "Be answered", description: "Your content covers it." },
  { id: "refused", name: "Be refused", description: "Any answer would be wrong." },
];

export function expectationValues(check?: Check) {
  return {
    outcome: check?.expectRefusal ? "refused" : "answered",
    expectedDocument: check?.expectedDocument ?? "",
    expectedPhrases: check?.expectedPhrases.join("\n") ?? "",
  };
}

type Values = ReturnType<typeof expectationValues>;

export function expectationFrom(values: Values) {
  const expectRefusal = values.outcome === "refused";
  return {
    expectRefusal,
    expectedDocument: expectRefusal ? "" : values.expectedDocument,
    expectedPhrases: expectRefusal ? [] : toLines(values.expectedPhrases),
  };
}

interface Props {
  form: Pick<ServerForm<Values>, "values" | "field">;
  /** The check or proposal that knows the title of its document. */
  check?: Check;
  phrases?: TextareaProps;
}

/** The fields for what must hold of an answer. */
export function ExpectationFields({ form, check, phrases }: Props) {
  return (
    <>
      <ChoiceCards {...form.field("outcome", "It must")} choices={OUTCOMES} />
      {form.values.outcome === "answered" && (
        <>
          <Textarea
            {...form.field("expectedPhrases", "Expected phrases")}
            description="Words that must be in the answer, a phrase on each line. Without any, a changed fact is missed."
            {...phrases}
          />
          <DocumentPicker
            {...form.field("expectedDocument", "Document to cite")}
            value={form.values.expectedDocument}
            check={check}
          />
        </>
      )}
    </>
  );
}
