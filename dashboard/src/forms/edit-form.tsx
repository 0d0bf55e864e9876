import type { ReactNode } from "react";
import { ReadOnly } from "../ui/notices";
import { Form } from "./form";
import { SaveBar } from "./save-bar";
import type { FormState } from "./use-server-form";

/** Settings that stay on the page: to be saved or, for a role that may not, to be read. */
export function EditForm({
  form,
  mayEdit,
  needs,
  children,
}: {
  form: FormState;
  mayEdit: boolean;
  /** Who may, if not every editor. */
  needs?: string;
  children: ReactNode;
}) {
  return (
    <Form form={form} readOnly={!mayEdit}>
      {!mayEdit && <ReadOnly needs={needs} />}
      {children}
      {mayEdit && <SaveBar form={form} />}
    </Form>
  );
}
