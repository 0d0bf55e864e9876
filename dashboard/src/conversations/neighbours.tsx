import { useQuery } from "@connectrpc/connect-query";
import { ActionIcon } from "@mantine/core";
import { ChevronDown, ChevronUp } from "lucide-react";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { useProjectPath } from "../shell/context";
import { useConversationFilters } from "./filters";

/** Leads to the conversations above and below this one in the list, within its filters. */
export function Neighbours({ conversationId }: { conversationId: string }) {
  return (
    <ActionIcon.Group>
      <Neighbour conversationId={conversationId} isNewer />
      <Neighbour conversationId={conversationId} isNewer={false} />
    </ActionIcon.Group>
  );
}

function Neighbour({ conversationId, isNewer }: { conversationId: string; isNewer: boolean }) {
  const path = useProjectPath();
  const { request, search } = useConversationFilters();
  const { data } = useQuery(Admin.listConversations, {
    ...request,
    startAfter: conversationId,
    oldestFirst: isNewer,
    pageSize: 1,
  });
  const id = data?.items[0]?.id;
  const label = isNewer ? "Previous conversation" : "Next conversation";
  const props = {
    variant: "default",
    size: 36,
    "aria-label": label,
    title: label,
    children: isNewer ? <ChevronUp /> : <ChevronDown />,
  };
  if (!id) return <ActionIcon {...props} disabled />;
  return <ActionIcon {...props} component={Link} to={path(`conversations/${id}${search}`)} />;
}
