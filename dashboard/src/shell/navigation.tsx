import { Menu, Stack, Text, UnstyledButton } from "@mantine/core";
import {
  BookOpen,
  ChartLine,
  Check,
  ChevronsUpDown,
  CircleUser,
  CodeXml,
  Cpu,
  FileText,
  Globe,
  Inbox,
  ListChecks,
  MessageCircleQuestion,
  MessagesSquare,
  Palette,
  Plus,
  Puzzle,
  Rocket,
  ScrollText,
  Search,
  Settings,
  Share2,
  Users,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, NavLink } from "react-router";
import { Admin } from "../api/clients";
import { FailingCount } from "../checks/failing-count";
import { useMay, useMember } from "./context";
import { useProjects } from "./projects";

export function Navigation() {
  const may = useMay();
  const { current } = useProjects();
  const project = `/projects/${current?.id}`;
  return (
    <Stack component="nav" aria-label="Main" gap={14}>
      <ProjectSwitcher />
      {current && (
        <>
          <Part>
            {may(Admin.createApiKey) && (
              <Item to={`${project}/start`} icon={Rocket} label="Get started" />
            )}
            <Item to={project} end icon={ChartLine} label="Analytics" />
            <Item to={`${project}/conversations`} icon={MessagesSquare} label="Conversations" />
            <Item to={`${project}/inbox`} icon={Inbox} label="Inbox" />
            <Item to={`${project}/gaps`} icon={MessageCircleQuestion} label="Knowledge gaps" />
            <Item to={`${project}/shares`} icon={Share2} label="Shares" />
          </Part>
          <Part title="Knowledge">
            <Item to={`${project}/sources`} icon={Globe} label="Sources" />
            <Item to={`${project}/documents`} icon={FileText} label="Documents" />
            <Item to={`${project}/playground`} icon={Search} label="Playground" />
            <Item to={`${project}/checks`} icon={ListChecks} label="Checks">
              <FailingCount projectId={current.id} />
            </Item>
          </Part>
          <Part title="Assistant">
            <Item to={`${project}/skills`} icon={Puzzle} label="Skills" />
            <Item to={`${project}/widget`} icon={Palette} label="Widget studio" />
            <Item to={`${project}/embed`} icon={CodeXml} label="Embed" />
            {may(Admin.listWebhooks) && (
              <Item to={`${project}/webhooks`} icon={Webhook} label="Webhooks" />
            )}
            <Item to={`${project}/settings`} icon={Settings} label="Settings" />
          </Part>
        </>
      )}
      <Part title="Organisation">
        <Item to="/members" icon={Users} label="Members" />
        <Item to="/providers" icon={Cpu} label="Model providers" />
        {may(Admin.listAuditEntries) && (
          <Item to="/audit-log" icon={ScrollText} label="Audit log" />
        )}
        <Item to="/account" icon={CircleUser} label="Your account" />
      </Part>
    </Stack>
  );
}

function Part({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <Stack gap={1}>
      {title && (
        <Text size="xs" c="dimmed" fw={500} px={8} pb={4}>
          {title}
        </Text>
      )}
      {children}
    </Stack>
  );
}

function Item({
  icon: Icon,
  label,
  children,
  ...link
}: {
  icon: LucideIcon;
  label: string;
  to: string;
  end?: boolean;
  children?: ReactNode;
}) {
  return (
    <NavLink className="nav-item" {...link}>
      <Icon /> {label} {children}
    </NavLink>
  );
}

function ProjectSwitcher() {
  const { organizationName } = useMember();
  const may = useMay();
  const { list, current } = useProjects();
  return (
    <Menu width="target" shadow="md" withinPortal={false} withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <UnstyledButton className="nav-item" py={6} title="Switch project">
          <img src="/static/favicon.svg" alt="" width={28} height={28} />
          <Stack component="span" gap={0} flex={1} miw={0}>
            <Text span fw={600} lh={1.3} truncate>
              {current?.name ?? "Citewell"}
            </Text>
            <Text span size="xs" c="dimmed" truncate>
              {organizationName}
            </Text>
          </Stack>
          <ChevronsUpDown />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="60dvh" style={{ overflowY: "auto" }}>
        {list.data?.map(({ id, name }) => (
          <Menu.Item
            key={id}
            component={Link}
            to={`/projects/${id}`}
            leftSection={id === current?.id ? <Check /> : <BookOpen />}
            className="verbatim"
          >
            {name}
          </Menu.Item>
        ))}
        <Menu.Item
          component={Link}
          to="/new"
          leftSection={<Plus />}
          disabled={!may(Admin.createProject)}
        >
          New project
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
