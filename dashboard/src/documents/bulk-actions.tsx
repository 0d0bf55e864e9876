import type { Document } from "@citewell/client/document_pb";
import { Button, Menu } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { actOnEach, useAction } from "../api/actions";
import { ingest } from "../api/clients";
import { SelectionBar } from "../ui/data-table";
import { confirm } from "../ui/dialogs";
import { options } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Status } from "../ui/primitives";
import type { DocumentSelection } from "./selection";
import { useTagChoices } from "./tags";

type Act = (document: Document) => Promise<unknown>;

export const nameOf = (document: Document) => document.title || document.fileName || "Untitled";

const verify: Act = ({ id }) => ingest.verifyDocument({ documentId: id });
const remove: Act = ({ id }) => ingest.deleteDocument({ documentId: id });

function setEnabled(enabled: boolean): Act {
  return ({ id }) =>
    ingest.updateDocument({
      documentId: id,
      document: { enabled },
      updateMask: { paths: ["enabled"] },
    });
}

function setTag(tagId: string, isOn: boolean): Act {
  return ({ id, tagIds, etag }) => {
    const others = tagIds.filter((other) => other !== tagId);
    return ingest.setDocumentTags({
      documentId: id,
      tagIds: isOn ? [...others, tagId] : others,
      etag,
    });
  };
}

interface Props {
  selection: DocumentSelection;
  /** Whether there are matches beyond the loaded rows that are not selected. */
  isPartial: boolean;
}

export function BulkActions({ selection, isPartial }: Props) {
  const tags = options(useTagChoices());
  const chosen = plural(selection.items.length, "document");
  const [doneCount, setDoneCount] = useState(0);
  const { mutate, isPending } = useAction(async ([past, act]: [string, Act]) => {
    setDoneCount(0);
    const counted: Act = (document) => act(document).finally(() => setDoneCount((n) => n + 1));
    // Those that failed stay ticked, to be tried again.
    selection.set(
      await actOnEach(selection.items, counted, { nameOf, done: `${past} ${chosen}.` }),
    );
  });
  const extend = useAction(selection.selectAllMatches);
  const button = { size: "xs", variant: "default", disabled: isPending || extend.isPending };
  const askToDelete = () =>
    confirm({
      title: `Delete ${chosen}?`,
      body: "No answer will use them again. A source brings its pages back at its next sync, so disable those instead.",
      verb: "Delete",
      onConfirm: () => mutate(["Deleted", remove]),
    });
  return (
    <SelectionBar selection={selection}>
      {isPending && <Status look={[`${count(doneCount)} done`, "busy"]} />}
      {isPartial && !isPending && (
        <Button
          size="xs"
          variant="light"
          loading={extend.isPending}
          onClick={() => extend.mutate()}
        >
          Select all matches
        </Button>
      )}
      <Button {...button} onClick={() => mutate(["Verified", verify])}>
        Verify
      </Button>
      <Button {...button} onClick={() => mutate(["Enabled", setEnabled(true)])}>
        Enable
      </Button>
      <Button {...button} onClick={() => mutate(["Disabled", setEnabled(false)])}>
        Disable
      </Button>
      {tags.length > 0 && (
        <Menu shadow="md" position="top" withInitialFocusPlaceholder={false}>
          <Menu.Target>
            <Button {...button} rightSection={<ChevronDown />}>
              Tag
            </Button>
          </Menu.Target>
          <Menu.Dropdown mah={320} style={{ overflowY: "auto" }}>
            {tags.map(({ value, label }) => {
              const allHaveIt = selection.items.every(({ tagIds }) => tagIds.includes(value));
              return (
                <Menu.Item
                  key={value}
                  onClick={() =>
                    mutate([allHaveIt ? "Untagged" : "Tagged", setTag(value, !allHaveIt)])
                  }
                >
                  {allHaveIt ? "Remove" : "Add"} “{label}”
                </Menu.Item>
              );
            })}
          </Menu.Dropdown>
        </Menu>
      )}
      <Button size="xs" color="red" disabled={button.disabled} onClick={askToDelete}>
        Delete
      </Button>
    </SelectionBar>
  );
}
