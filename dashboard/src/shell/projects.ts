import { useLocalStorage } from "@mantine/hooks";
import { useEffect } from "react";
import { useParams } from "react-router";
import { Admin } from "../api/clients";
import { ALL, useList } from "../api/queries";

/** The organisation's projects, and the one in the address, else the one last visited. */
export function useProjects() {
  const list = useList(Admin.listProjects, { pageSize: ALL });
  const { projectId } = useParams();
  const [lastId, setLastId] = useLocalStorage({
    key: "citewell:project",
    getInitialValueInEffect: false,
    sync: false,
  });
  useEffect(() => {
    if (projectId) setLastId(projectId);
  }, [projectId, setLastId]);
  const current = list.data?.find(({ id }) => id === (projectId ?? lastId)) ?? list.data?.[0];
  return { list, current };
}
