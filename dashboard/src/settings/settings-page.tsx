import { useNavigate, useParams } from "react-router";
import { useProjectPath } from "../shell/context";
import { NotFound } from "../shell/error-pages";
import { TabbedView } from "../ui/filters";
import { Page } from "../ui/page";
import { Answers } from "./answers";
import { General } from "./general";
import { Handoff } from "./handoff";
import { Limits } from "./limits";
import { Models } from "./models";
import { Privacy } from "./privacy";
import { Retrieval } from "./retrieval";
import { Summary } from "./summary";

const TABS = {
  general: "General",
  privacy: "Privacy",
  answers: "Answers",
  handoff: "Handoff",
  models: "Models",
  retrieval: "Retrieval",
  limits: "Limits",
  summary: "Summary",
};
const SECTIONS = {
  general: General,
  privacy: Privacy,
  answers: Answers,
  handoff: Handoff,
  models: Models,
  retrieval: Retrieval,
  limits: Limits,
  summary: Summary,
};

export default function SettingsPage() {
  const { section = "general" } = useParams();
  const navigate = useNavigate();
  const path = useProjectPath();
  if (!Object.hasOwn(SECTIONS, section)) return <NotFound />;
  const Section = SECTIONS[section as keyof typeof SECTIONS];
  return (
    <Page
      narrow
      title="Settings"
      description="A number or a model that you leave empty returns to the server’s default."
    >
      <TabbedView
        label="Settings"
        choices={TABS}
        value={section}
        onChange={(tab) => void navigate(path(`settings/${tab}`))}
      >
        <Section />
      </TabbedView>
    </Page>
  );
}
