import { useQuery } from "@connectrpc/connect-query";
import { Outlet, useParams } from "react-router";
import { Admin } from "../api/clients";
import { ProjectNotices } from "../notices/project-notices";
import { LoadedPage } from "../ui/loaded";
import { ProjectContext } from "./context";

const REINDEXING_POLL_MS = 3000;

export function ProjectScope() {
  const { projectId } = useParams();
  const query = useQuery(
    Admin.getProject,
    { projectId },
    { refetchInterval: ({ state }) => !!state.data?.reindexing && REINDEXING_POLL_MS },
  );
  return (
    <LoadedPage title="Project" query={query}>
      {(project) => (
        <ProjectContext key={project.id} value={project}>
          <ProjectNotices />
          <Outlet />
        </ProjectContext>
      )}
    </LoadedPage>
  );
}
