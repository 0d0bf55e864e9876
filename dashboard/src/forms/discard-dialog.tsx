import { Button, getDefaultZIndex, Group, Modal, Text } from "@mantine/core";

const ABOVE_OTHER_DIALOGS = getDefaultZIndex("modal") + 2;

interface Props {
  opened: boolean;
  title: string;
  body: string;
  verb: string;
  onKeep: () => void;
  onDiscard: () => void;
}

/** Asks whether unsaved changes may be lost. */
export function DiscardDialog({ body, verb, onKeep, onDiscard, ...modal }: Props) {
  return (
    <Modal {...modal} onClose={onKeep} size="sm" zIndex={ABOVE_OTHER_DIALOGS}>
      <Text size="sm">{body}</Text>
      <Group gap="xs" justify="flex-end" mt="md">
        <Button variant="default" onClick={onKeep} data-autofocus>
          Keep editing
        </Button>
        <Button color="red" onClick={onDiscard}>
          {verb}
        </Button>
      </Group>
    </Modal>
  );
}
