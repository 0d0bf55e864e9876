import { MemberRole } from "@citewell/client/access_pb";

export const ROLES = [
  {
    role: MemberRole.VIEWER,
    name: "Viewer",
    description: "Reads everything, and tries the assistant.",
  },
  {
    role: MemberRole.EDITOR,
    name: "Editor",
    description: "Also changes content, widgets, settings and public keys.",
  },
  {
    role: MemberRole.OWNER,
    name: "Owner",
    description: "Also manages members, secrets and webhooks, and deletes projects.",
  },
];

export function roleName(role: MemberRole): string {
  return ROLES.find((it) => it.role === role)?.name ?? "Member";
}
