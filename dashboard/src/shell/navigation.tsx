import { Stack } from "@mantine/core";
import {
  BadgeCheck,
  ChartLine,
  CircleUser,
  CodeXml,
  Cpu,
  FileText,
  Flag,
  Globe,
  Inbox,
  ListChecks,
  MessageCircleQuestion,
  MessagesSquare,
  Palette,
  Puzzle,
  Rocket,
  ScrollText,
  Search,
  Settings,
  Share2,
  Users,
  Webhook,
} from "lucide-react";
import { useMatch } from "react-router";
import { FlaggedCount } from "../answers/flagged-count";
import { Admin } from "../api/clients";
import { FailingCount } from "../checks/failing-count";
import { useIsStarting } from "../first-run/progress";
import { OpenMessageCount } from "../inbox/open-count";
import { OpenReviewCount } from "../review/open-count";
import { ProjectContext, useMay, useProject } from "./context";
import { NavGroup, NavItem } from "./nav-parts";
import { ProjectSwitcher } from "./project-switcher";
import { useProjects } from "./projects";

export function Navigation() {
  const may = useMay();
  const { current } = useProjects();
  return (
    <Stack component="nav" aria-label="Main" gap={12}>
      <ProjectSwitcher />
      {current && (
        <ProjectContext key={current.id} value={current}>
          <ProjectLinks />
        </ProjectContext>
      )}
      <NavGroup title="Organisation" folded={!!current}>
        <NavItem to="/members" icon={Users} label="Members" />
        <NavItem to="/providers" icon={Cpu} label="Model providers" />
        {may(Admin.listAuditEntries) && (
          <NavItem to="/audit-log" icon={ScrollText} label="Audit log" />
        )}
        <NavItem to="/account" icon={CircleUser} label="Your account" />
      </NavGroup>
    </Stack>
  );
}

function ProjectLinks() {
  const may = useMay();
  const { id } = useProject();
  return (
    <>
      <Stack gap={1}>
        {may(Admin.createApiKey) && <GetStarted />}
        <NavItem to="" icon={ChartLine} label="Analytics" />
        <NavItem to="conversations" icon={MessagesSquare} label="Conversations" />
        <NavItem to="inbox" icon={Inbox} label="Inbox">
          <OpenMessageCount projectId={id} />
        </NavItem>
      </Stack>
      <NavGroup title="Improve answers">
        <NavItem to="review" icon={Flag} label="Review">
          <OpenReviewCount projectId={id} />
        </NavItem>
        <NavItem to="gaps" icon={MessageCircleQuestion} label="Knowledge gaps" />
        <NavItem to="answers" icon={BadgeCheck} label="Curated answers">
          <FlaggedCount projectId={id} />
        </NavItem>
        <NavItem to="checks" icon={ListChecks} label="Checks">
          <FailingCount projectId={id} />
        </NavItem>
        <NavItem to="playground" icon={Search} label="Playground" />
      </NavGroup>
      <NavGroup title="Content">
        <NavItem to="sources" icon={Globe} label="Sources" />
        <NavItem to="documents" icon={FileText} label="Documents" />
      </NavGroup>
      <NavGroup title="Set up" folded>
        <NavItem to="widget" icon={Palette} label="Widget studio" />
        <NavItem to="embed" icon={CodeXml} label="Embed" />
        <NavItem to="skills" icon={Puzzle} label="Skills" />
        <NavItem to="shares" icon={Share2} label="Shares" />
        {may(Admin.listWebhooks) && <NavItem to="webhooks" icon={Webhook} label="Webhooks" />}
        <NavItem to="settings" icon={Settings} label="Settings" />
      </NavGroup>
    </>
  );
}

/** The link retires once its steps are done, but not while its screen is open. */
function GetStarted() {
  const isOpen = useMatch("/projects/:projectId/start");
  if (!useIsStarting() && !isOpen) return null;
  return <NavItem to="start" icon={Rocket} label="Get started" />;
}
