import { getOption, type DescMethod } from "@bufbuild/protobuf";
import { Caller, caller, role } from "@citewell/client/access_pb";
import type { Member } from "@citewell/client/member_pb";
import type { Project } from "@citewell/client/project_pb";
import { createContext, use } from "react";

export const MemberContext = createContext<Member | undefined>(undefined);
export const ProjectContext = createContext<Project | undefined>(undefined);

export const useMember = () => use(MemberContext)!;
export const useProject = () => use(ProjectContext)!;

/** Whether the member may call a method, by the same options that the server enforces. */
export function useMay(): (method: DescMethod) => boolean {
  const member = useMember();
  return (method) =>
    member.role >= getOption(method, role) &&
    (member.instanceOwner || getOption(method, caller) !== Caller.INSTANCE_OWNER);
}

/** Gives the address of a screen of the present project. */
export function useProjectPath(): (screen: string) => string {
  const { id } = useProject();
  return (screen) => `/projects/${id}/${screen}`;
}
