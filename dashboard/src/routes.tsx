import type { ComponentType } from "react";
import { createBrowserRouter, type RouteObject } from "react-router";
import { Crashed, NotFound } from "./shell/error-pages";
import { Home } from "./shell/home";
import { ProjectScope } from "./shell/project-scope";
import { Root, Splash } from "./shell/root";
import { Shell } from "./shell/shell";

/** Each screen is a bundle of its own, fetched when it is first visited. */
function screen(path: string, load: () => Promise<{ default: ComponentType }>): RouteObject {
  return { path, lazy: async () => ({ Component: (await load()).default }) };
}

const projectScreens = [
  screen("", () => import("./analytics/analytics-page")),
  screen("start", () => import("./first-run/start-page")),
  screen("conversations", () => import("./conversations/conversations-page")),
  screen("conversations/:conversationId", () => import("./conversations/transcript-page")),
  screen("conversations/:conversationId/:messageId", () => import("./trace/trace-page")),
  screen("review", () => import("./review/review-page")),
  screen("review/:itemId", () => import("./review/item-page")),
  screen("gaps", () => import("./gaps/gaps-page")),
  screen("gaps/:gapId", () => import("./gaps/gap-page")),
  screen("inbox", () => import("./inbox/inbox-page")),
  screen("inbox/:handoffId", () => import("./inbox/handoff-page")),
  screen("answers", () => import("./answers/answers-page")),
  screen("answers/:answerId", () => import("./answers/answer-page")),
  screen("checks", () => import("./checks/checks-page")),
  screen("checks/:checkId", () => import("./checks/check-page")),
  screen("shares", () => import("./shares/shares-page")),
  screen("sources", () => import("./sources/sources-page")),
  screen("sources/new", () => import("./sources/new-source-page")),
  screen("sources/:sourceId", () => import("./sources/source-page")),
  screen("sources/:sourceId/edit", () => import("./sources/edit-source-page")),
  screen("documents", () => import("./documents/documents-page")),
  screen("documents/:documentId", () => import("./documents/document-page")),
  screen("tags", () => import("./documents/tags-page")),
  screen("playground", () => import("./playground/playground-page")),
  screen("skills", () => import("./skills/skills-page")),
  screen("skills/import", () => import("./skills/import-page")),
  screen("skills/new/:kindId", () => import("./skills/new-skill-page")),
  screen("skills/:skillId", () => import("./skills/skill-page")),
  screen("widget", () => import("./widget/studio-page")),
  screen("embed", () => import("./embed/embed-page")),
  screen("webhooks", () => import("./webhooks/webhooks-page")),
  screen("webhooks/:webhookId", () => import("./webhooks/webhook-page")),
  screen("settings/:section?", () => import("./settings/settings-page")),
];

const memberScreens = [
  { index: true, Component: Home },
  { path: "projects/:projectId", Component: ProjectScope, children: projectScreens },
  screen("new", () => import("./first-run/new-project-page")),
  screen("members", () => import("./members/members-page")),
  screen("providers", () => import("./providers/providers-page")),
  screen("audit-log", () => import("./audit/audit-page")),
  screen("account", () => import("./account/account-page")),
  { path: "*", Component: NotFound },
];

export const router = createBrowserRouter(
  [
    {
      Component: Root,
      ErrorBoundary: Crashed,
      HydrateFallback: Splash,
      children: [
        screen("login", () => import("./sign-in/login-page")),
        screen("setup", () => import("./sign-in/setup-page")),
        screen("invitation", () => import("./sign-in/invitation-page")),
        screen("confirm-recipient", () => import("./inbox/confirm-recipient-page")),
        { Component: Shell, children: memberScreens },
      ],
    },
  ],
  { basename: "/dashboard" },
);
