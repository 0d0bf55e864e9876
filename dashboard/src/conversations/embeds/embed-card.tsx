import { EmbedAuthor, type Embed } from "@citewell/client/embed_pb";
import { Badge, Group, Paper, Stack, Text } from "@mantine/core";
import {
  AppWindow,
  AudioLines,
  CalendarDays,
  Code,
  File,
  FileText,
  Globe,
  Image,
  MapPin,
  Table,
  Video,
  type LucideIcon,
} from "lucide-react";
import { Hint } from "../../ui/bits";
import { size } from "../../ui/format";
import { EmbedContent } from "./embed-content";
import { EmbedFile } from "./embed-file";
import { fromJson, textOf } from "./fields";

const KINDS = new Map<string, [name: string, icon: LucideIcon]>([
  ["website", ["Web page", Globe]],
  ["document", ["Document", FileText]],
  ["pdf", ["PDF", FileText]],
  ["code", ["Code", Code]],
  ["sheet", ["Table", Table]],
  ["place", ["Place", MapPin]],
  ["event", ["Event", CalendarDays]],
  ["video", ["Video", Video]],
  ["image", ["Picture", Image]],
  ["audio", ["Sound", AudioLines]],
  ["application", ["Application", AppWindow]],
]);

export function EmbedCard({ embed }: { embed: Embed }) {
  const { embedId, opened, author, version, fileSizeBytes } = embed;
  if (!opened)
    return <Hint>A result from a private conversation, which only the visitor can open.</Hint>;
  const preview = fromJson(opened.textPreview);
  const [kind, Icon] = KINDS.get(opened.type) ?? ["File", File];
  const title = textOf(preview.title) || textOf(preview.file_name) || kind;
  const about = [kind, typeof preview.size_bytes === "number" && size(preview.size_bytes)];
  return (
    <Paper role="group" aria-label={`${kind}: ${title}`} withBorder p="sm" radius="md" miw={0}>
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap" align="flex-start">
          <Icon style={{ flex: "none", marginTop: 3 }} />
          <Stack gap={0} flex={1} miw={0}>
            <Text fw={500} className="verbatim" lineClamp={2}>
              {title}
            </Text>
            <Hint>{about.filter(Boolean).join(" · ")}</Hint>
          </Stack>
          {author === EmbedAuthor.VISITOR && (
            <Badge flex="none">
              {version > 1 ? `Edited, version ${version}` : "Visitor’s file"}
            </Badge>
          )}
        </Group>
        {fileSizeBytes > 0 && <EmbedFile embedId={embedId} preview={preview} />}
        <EmbedContent type={opened.type} content={opened.content} />
      </Stack>
    </Paper>
  );
}
