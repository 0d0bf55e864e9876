import { NativeSelect, Text } from "@mantine/core";
import { options } from "../ui/filters";
import { Form, Submit } from "./form";
import { useServerForm } from "./use-server-form";

const OVERLAPS = options({
  0: "Not at all",
  3600: "For an hour",
  86_400: "For a day",
  604_800: "For a week",
});

interface Props {
  rotate: (overlapSeconds: number) => Promise<{ secret: string }>;
  onRotated: (secret: string) => void;
  onClose: () => void;
}

/** Replaces a secret, and asks how long the old one should go on working. */
export function RotationForm({ rotate, onRotated, onClose }: Props) {
  const form = useServerForm({
    values: { overlapSeconds: "86400" },
    submit: ({ overlapSeconds }) => rotate(Number(overlapSeconds)),
    onDone: ({ secret }) => {
      onClose();
      onRotated(secret);
    },
  });
  return (
    <Form form={form}>
      <Text>Your server needs the new secret before the old one stops working.</Text>
      <NativeSelect {...form.field("overlapSeconds", "Keep the old secret")} data={OVERLAPS} />
      <Submit form={form} onCancel={onClose}>
        Rotate
      </Submit>
    </Form>
  );
}
