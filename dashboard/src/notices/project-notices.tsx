import { NoticeKind, type Notice } from "@citewell/client/notice_pb";
import { Anchor, Box, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useDidUpdate, useDisclosure } from "@mantine/hooks";
import { TriangleAlert } from "lucide-react";
import { Link, useLocation } from "react-router";
import { useMember, useProject, useProjectPath } from "../shell/context";
import { plural, relative } from "../ui/format";
import { useProjectStatus } from "./status";

const SHOWN_AT_FIRST = 2;

/** Gives the screen where a notice's cause is mended, and the words of the link to it. */
function useRemedy(): (notice: Notice) => { to: string; label: string } {
  const path = useProjectPath();
  const { instanceOwner } = useMember();
  return ({ kind, subject }) => {
    switch (kind) {
      case NoticeKind.SYNC_FAILED:
        return { to: path(`sources/${subject}`), label: "Open the source" };
      case NoticeKind.WEBHOOK_FAILING:
        return { to: path(`webhooks/${subject}`), label: "Open the webhook" };
      case NoticeKind.PROVIDER_FAILING:
        return instanceOwner
          ? { to: "/providers", label: "Test the provider" }
          : { to: path("settings/models"), label: "Choose a model" };
      default: {
        const tab = subject === "daily_handoff_limit" ? "handoff" : "limits";
        return { to: path(`settings/${tab}`), label: "Raise the limit" };
      }
    }
  };
}

/** Says above each of a project's screens what is wrong. A notice goes when its cause does. */
export function ProjectNotices() {
  const { data, refetch } = useProjectStatus(useProject().id);
  const { pathname } = useLocation();
  const remedyOf = useRemedy();
  const [showsAll, { toggle }] = useDisclosure();
  // A sync or a delivery may have mended a cause in the background.
  useDidUpdate(() => void (data?.notices.length && refetch()), [pathname]);
  // A source's own screen says why its sync failed.
  const notices = (data?.notices ?? []).filter(
    (it) => it.kind !== NoticeKind.SYNC_FAILED || remedyOf(it).to !== pathname,
  );
  if (!notices.length) return null;
  const more = notices.length - SHOWN_AT_FIRST;
  return (
    <Paper
      component="section"
      aria-label="Notices"
      bg="var(--mantine-color-yellow-light)"
      px="md"
      py="sm"
    >
      <Stack component="ul" gap="xs" p={0} m={0}>
        {notices.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((notice) => {
          const { to, label } = remedyOf(notice);
          return (
            <Group
              component="li"
              key={notice.subject + notice.title}
              gap="xs"
              wrap="nowrap"
              align="flex-start"
            >
              <Box component={TriangleAlert} c="var(--caution)" flex="none" mt={2} />
              <Text miw={0} className="verbatim">
                <b>{notice.title}.</b> {notice.detail}{" "}
                {notice.endTime && `There is room again ${relative(notice.endTime)}. `}
                {to !== pathname && (
                  <Anchor
                    component={Link}
                    to={to}
                    c="inherit"
                    fw={500}
                    underline="always"
                    display="inline-block"
                  >
                    {label}
                  </Anchor>
                )}
              </Text>
            </Group>
          );
        })}
      </Stack>
      {more > 0 && (
        <Button
          variant="default"
          size="compact-xs"
          mt="xs"
          aria-expanded={showsAll}
          onClick={toggle}
        >
          {showsAll ? "Show fewer" : `Show ${plural(more, "more notice")}`}
        </Button>
      )}
    </Paper>
  );
}
