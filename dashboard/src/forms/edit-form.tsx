import type { ReactNode } from "react";
import { ReadOnly } from "../ui/notices";
import { Form } from "./form";
import { SaveBar } from "./save-bar";
import type { FormState } from "./use-server-form";

/** Settings that stay on the page: to be saved or, for a role that may not, to be read. */
export function EditForm({
  form,
  mayEdit,
  children,
}: {
  form: FormState;
  mayEdit: boolean;
  children: ReactNode;
}) {
  return (
    <Form form={form} readOnly={!mayEdit}>
      {!mayEdit && <ReadOnly />}
      {children}
      {mayEdit && <SaveBar form={form} />}
    </Form>
  );
}
