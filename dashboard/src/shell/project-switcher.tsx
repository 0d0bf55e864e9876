import { Menu, Stack, Text, UnstyledButton } from "@mantine/core";
import { BookOpen, Check, ChevronsUpDown, Plus } from "lucide-react";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { useMay, useMember } from "./context";
import { useProjects } from "./projects";

export function ProjectSwitcher() {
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
