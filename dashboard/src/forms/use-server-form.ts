import { ErrorReason } from "@citewell/client/errors_pb";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { announce } from "../api/actions";
import { apiMessageOf, messageOf, reasonOf } from "../api/errors";
import { reload } from "../api/queries";
import { changedFields, fieldAtFault, inPlainWords } from "./fields";

export interface Change {
  /** The fields that differ from when the form was opened, for an update mask. */
  paths: string[];
  /** The etag from when the form was opened. Empty once the member has chosen to overwrite. */
  etag: string;
}

interface Options<Values, Result> {
  /** What the server holds now. The form follows it only while nothing has been typed. */
  values: Values;
  etag?: string;
  submit: (values: Values, change: Change) => Promise<Result>;
  /** Asked before saving. Nothing is sent unless it resolves to true. */
  confirm?: (values: Values) => Promise<boolean>;
  onDone?: (result: Result) => void;
  /** What to announce once it has worked. */
  done?: string;
}

/** A form that the server validates. It keeps what was typed through errors and conflicts. */
export function useServerForm<Values extends Record<string, unknown>, Result>(
  options: Options<Values, Result>,
) {
  const { values: latest, etag = "" } = options;
  const version = JSON.stringify([latest, etag]);
  const [base, setBase] = useState({ values: latest, etag, version });
  const form = useForm<Values>({ initialValues: latest });
  const paths = changedFields(base.values, form.values);
  const isDirty = paths.length > 0;

  const saving = useMutation({
    mutationFn: async (sentEtag: string) => {
      const values = form.getValues();
      const result = await options.submit(values, { paths, etag: sentEtag });
      await reload();
      // An empty version makes the form adopt the server's values at the next render.
      setBase({ values, etag: (result as { etag?: string } | undefined)?.etag ?? "", version: "" });
      return result;
    },
    onMutate: () => form.clearErrors(),
    onSuccess: (result) => {
      if (options.done) announce(options.done);
      options.onDone?.(result);
    },
    onError: (error) => {
      const field = faultOf(error);
      if (field) form.setErrors({ [field]: apiMessageOf(error) });
    },
  });

  function faultOf(error: unknown) {
    if (reasonOf(error) === ErrorReason.CONFLICT) return undefined;
    return fieldAtFault(apiMessageOf(error), Object.keys(latest));
  }

  const isBehind = !isDirty && !saving.isPending && version !== base.version;
  useEffect(() => {
    if (!isBehind) return;
    form.setValues(latest);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- It must change with Mantine's store.
    setBase({ values: latest, etag, version });
  }, [isBehind, form, latest, etag, version]);

  function send(sentEtag: string) {
    if (!options.confirm) return saving.mutate(sentEtag);
    void options.confirm(form.getValues()).then((agreed) => agreed && saving.mutate(sentEtag));
  }

  function discard() {
    saving.reset();
    form.clearErrors();
    form.setValues(base.values);
  }

  return {
    values: form.values,
    set: (values: Partial<Values>) => form.setValues(values),
    /** The props of an input. */
    field(name: keyof Values & string, label: string, type: "input" | "checkbox" = "input") {
      const error = form.errors[name];
      return {
        ...form.getInputProps(name, { type }),
        label,
        error: typeof error === "string" && inPlainWords(error, name, label),
      };
    },
    isDirty,
    isSaving: saving.isPending,
    error: saving.error,
    isConflict: !!saving.error && reasonOf(saving.error) === ErrorReason.CONFLICT,
    /** The cause of a failure that belongs to no field. */
    problem: saving.error && !faultOf(saving.error) ? messageOf(saving.error) : "",
    save: () => send(base.etag),
    overwrite: () => send(""),
    loadTheirs: () => void reload().then(discard),
    discard,
  };
}

export type ServerForm<Values extends Record<string, unknown>> = ReturnType<
  typeof useServerForm<Values, unknown>
>;
export type FormState = Omit<ServerForm<Record<string, unknown>>, "values" | "set" | "field">;
