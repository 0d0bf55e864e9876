import { Modal, type ModalProps } from "@mantine/core";

interface Props extends Pick<ModalProps, "title" | "size" | "children"> {
  editor: { opened: boolean; close: () => void };
}

/** A dialog for a form. `DialogGuard` asks before closing it loses what was typed. */
export function FormDialog({ editor, ...modal }: Props) {
  return <Modal opened={editor.opened} onClose={editor.close} {...modal} />;
}
