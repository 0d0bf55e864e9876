/** Puts words in place of the API's names for fields and choices, which errors hold for programs. */
import type { DescFile } from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import { AdminService } from "@citewell/client/admin_service_pb";
import { AuthService } from "@citewell/client/auth_service_pb";
import { IngestService } from "@citewell/client/ingest_service_pb";

/** The dashboard's words for the fields whose names would not do, even with spaces in them. */
const WORDS: Record<string, string> = {
  url: "the address",
  base_url: "the base address",
  api_key: "the API key",
  max_pages: "the page limit",
  delay_seconds: "the pause between requests",
  sync_interval_seconds: "the time between syncs",
  chat_provider: "chat provider",
  contextual_embedding_enabled: "adding context to passages",
  handoff_enabled: "handoff",
  expect_refusal: "expecting a refusal",
  address_share_percent: "share for one IP address",
  start_date: "the first day",
  end_date: "the last day",
  verify_time: "the time of verification",
  other_gap_ids: "the selection",
  check_ids: "the selection",
  tag_ids: "the selection",
};

// Quoted text, addresses and file names are someone's own, and are matched only to be skipped.
const OWN_TEXT = String.raw`“[^”]*”|"[^"]*"|(?<!\w)'[^']*'|\x60[^\x60]*\x60|\{[^}]*\}|\S*[/@=]\S*`;
const NAMES = new RegExp(`${OWN_TEXT}|\\w+(\\.[\\w*-]+)*`, "g");

let known: { fields: Set<string>; choices: Map<string, string> } | undefined;

function readNames() {
  const [fields, choices] = [new Set<string>(), new Map<string, string>()];
  const files = new Set<DescFile>([AdminService.file, AuthService.file, IngestService.file]);
  for (const file of files) for (const other of file.dependencies) files.add(other);
  for (const file of files) {
    if (file.proto.package !== "citewell.v1") continue;
    for (const type of nestedTypes(file)) {
      if (type.kind === "message") for (const { name } of type.fields) fields.add(name);
      if (type.kind === "enum")
        for (const { name, localName } of type.values) choices.set(name, localName.toLowerCase());
    }
  }
  return { fields, choices };
}

export function withoutApiNames(message: string): string {
  const { fields, choices } = (known ??= readNames());
  return message.replace(NAMES, (name, _, place: number) => {
    const choice = choices.get(name);
    if (choice) return choice.replaceAll("_", " ");
    // In a path such as `crawl.max_pages.0`, the last field says enough.
    const path = name.split(".").filter((part) => !/^\d+$/.test(part));
    const field = path.at(-1) ?? "";
    if (!field || !path.every((part) => fields.has(part))) return name;
    const startsSentence = /(^|\. )$/.test(message.slice(0, place));
    if (name === field && !field.includes("_") && field !== "url" && place > 0) return name;
    const words = WORDS[field] ?? field.replace(/_id(s?)$/, "$1").replaceAll("_", " ");
    return startsSentence ? words.charAt(0).toUpperCase() + words.slice(1) : words;
  });
}
