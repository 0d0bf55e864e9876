import { Button, Checkbox, Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { apiMessageOf } from "../../api/errors";
import { inPlainWords } from "../../forms/fields";
import { FieldGroup, Rows } from "../../forms/rows-field";
import { options } from "../../ui/filters";
import { toText } from "../json";
import { asList, TYPES, type Parameter } from "../schema";
import { schemaFrom, type HttpValues, type Parameters } from "./http-values";
import type { FieldsProps } from "./kind";

const LABEL = "Parameters";
const BLANK: Parameter = { name: "", type: "string", description: "", required: true };

function inOtherForm(parameters: Parameters): Parameters {
  const schema = schemaFrom(parameters);
  const other = typeof parameters === "string" ? asList(schema) : toText(schema);
  if (!other) throw new Error("This schema says more than a list can, so it stays JSON.");
  return other;
}

/** The names in the address's braces that nothing fills yet. */
function unfilled({ url, identityName }: HttpValues, listed: Parameter[]): string[] {
  const filled = [identityName, ...listed.map(({ name }) => name.trim())];
  const names = new Set(url.match(/(?<={)[^{}]+(?=})/g));
  return [...names].filter((name) => !filled.includes(name));
}

export function ParametersField({ form }: Pick<FieldsProps<HttpValues>, "form">) {
  const { parameters } = form.values;
  const { error } = form.field("parameters", LABEL);
  const [obstacle, setObstacle] = useState("");
  const set = (parameters: Parameters) => {
    setObstacle("");
    form.set({ parameters });
  };
  const convert = () => {
    try {
      set(inOtherForm(parameters));
    } catch (cause) {
      setObstacle(inPlainWords(apiMessageOf(cause), "parameters", LABEL));
    }
  };
  const converter = (
    <Button variant="default" size="xs" onClick={convert}>
      {typeof parameters === "string" ? "Edit as a list" : "Edit as JSON Schema"}
    </Button>
  );
  return (
    <FieldGroup
      label={LABEL}
      description="What the model fills in. One that is not in the path goes in the query of a GET or DELETE, and otherwise in a JSON body."
      error={obstacle || error}
    >
      {typeof parameters === "string" ? (
        <>
          <Textarea
            aria-label="JSON Schema"
            className="code-input"
            spellCheck={false}
            value={parameters}
            onChange={({ target }) => set(target.value)}
          />
          <Group>{converter}</Group>
        </>
      ) : (
        <Rows
          noun="parameter"
          rows={parameters}
          onChange={set}
          blank={BLANK}
          actions={
            <>
              {unfilled(form.values, parameters).map((name) => (
                <Button
                  key={name}
                  variant="default"
                  size="xs"
                  onClick={() => set([...parameters, { ...BLANK, name }])}
                >
                  Add “{name}” from the address
                </Button>
              ))}
              {converter}
            </>
          }
        >
          {(row, change, name) => <ParameterRow row={row} change={change} name={name} />}
        </Rows>
      )}
    </FieldGroup>
  );
}

interface RowProps {
  row: Parameter;
  change: (changes: Partial<Parameter>) => void;
  name: string;
}

function ParameterRow({ row, change, name }: RowProps) {
  return (
    <>
      <TextInput
        aria-label={`Name of ${name}`}
        placeholder="Name"
        flex="2 1 120px"
        value={row.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <NativeSelect
        aria-label={`Type of ${name}`}
        flex="1 1 130px"
        data={options(TYPES)}
        value={row.type}
        onChange={({ target }) => change({ type: target.value })}
      />
      <Checkbox
        label="Required"
        aria-label={`Required: ${name}`}
        checked={row.required}
        onChange={({ target }) => change({ required: target.checked })}
      />
      <Textarea
        aria-label={`Description of ${name}`}
        placeholder="What it is, for the model"
        flex="1 1 100%"
        minRows={1}
        value={row.description}
        onChange={({ target }) => change({ description: target.value })}
      />
    </>
  );
}
