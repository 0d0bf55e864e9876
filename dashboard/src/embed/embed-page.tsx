import { Card, Page } from "../ui/page";
import { Identity } from "./identity";
import { KeyList } from "./key-list";
import { ScriptTag } from "./script-tag";

export default function EmbedPage() {
  return (
    <Page title="Embed" description="Put the assistant on your site, and say who may use it.">
      <Card title="Script tag" description="Paste it into each page, in the head or the body.">
        <ScriptTag />
      </Card>
      <KeyList />
      <Identity />
    </Page>
  );
}
