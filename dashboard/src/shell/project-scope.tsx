import { useQuery } from "@connectrpc/connect-query";
import { Outlet, useMatch, useParams } from "react-router";
import { Admin } from "../api/clients";
import { LoadedPage } from "../ui/loaded";
import { TestBot } from "../widget/test-bot";
import { ProjectContext } from "./context";

const REINDEXING_POLL_MS = 3000;
const SCREENS_WITH_A_WIDGET = ["start", "widget"];

export function ProjectScope() {
  const { projectId } = useParams();
  const screen = useMatch("/projects/:projectId/:screen")?.params.screen ?? "";
  const query = useQuery(
    Admin.getProject,
    { projectId },
    { refetchInterval: ({ state }) => !!state.data?.reindexing && REINDEXING_POLL_MS },
  );
  return (
    <LoadedPage title="Project" query={query}>
      {(project) => (
        <ProjectContext key={project.id} value={project}>
          <Outlet />
          {!SCREENS_WITH_A_WIDGET.includes(screen) && <TestBot />}
        </ProjectContext>
      )}
    </LoadedPage>
  );
}
