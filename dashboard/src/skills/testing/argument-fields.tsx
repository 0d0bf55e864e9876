import type { JsonObject } from "@bufbuild/protobuf";
import { Anchor, NativeSelect, Textarea } from "@mantine/core";
import { options } from "../../ui/filters";
import { parseObject, toText } from "../json";
import { argumentsFrom, parametersIn, TYPES, type Parameter } from "../schema";

/** Each argument's text by its name, or else all of them as JSON. */
export type Typed = Map<string, string> | string;

const BOOLEANS = options({ "": "Not given", true: "Yes", false: "No" });

export function argumentsOf(schema: JsonObject, typed: Typed): JsonObject {
  return typeof typed === "string"
    ? parseObject("arguments", typed)
    : argumentsFrom(parametersIn(schema), typed);
}

interface Props {
  schema: JsonObject;
  typed: Typed;
  onChange: (typed: Typed) => void;
}

export function ArgumentFields({ schema, typed, onChange }: Props) {
  if (typeof typed === "string")
    return (
      <Textarea
        label="Arguments"
        className="code-input"
        spellCheck={false}
        autoFocus
        value={typed}
        onChange={({ target }) => onChange(target.value)}
      />
    );
  return (
    <>
      {parametersIn(schema).map((parameter) => (
        <Argument
          key={parameter.name}
          parameter={parameter}
          value={typed.get(parameter.name) ?? ""}
          onChange={(text) => onChange(new Map(typed).set(parameter.name, text))}
        />
      ))}
      <Anchor
        component="button"
        type="button"
        fz="xs"
        mih={24}
        mt={-8}
        w="fit-content"
        onClick={() => onChange(toText(argumentsOf(schema, typed)))}
      >
        Write the arguments as JSON
      </Anchor>
    </>
  );
}

interface ArgumentProps {
  parameter: Parameter;
  value: string;
  onChange: (value: string) => void;
}

function Argument({ parameter, value, onChange }: ArgumentProps) {
  const { name, type, description, required } = parameter;
  const input = {
    label: name,
    description,
    value,
    classNames: { label: "verbatim", description: "verbatim" },
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (type === "boolean") return <NativeSelect {...input} data={BOOLEANS} />;
  const expected = Object.hasOwn(TYPES, type) ? TYPES[type as keyof typeof TYPES] : "JSON";
  return (
    <Textarea {...input} minRows={1} placeholder={required ? expected : `${expected}, optional`} />
  );
}
