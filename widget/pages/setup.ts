/** The form behind the one-time setup link. */
import { ConnectError } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { type Credentials, FirstProject } from "./first-project.js";

const byId = (id: string) => document.getElementById(id)!;
const valueOf = (id: string) => (byId(id) as HTMLInputElement).value;

const form = document.querySelector("form")!;
const fields = document.querySelector("fieldset")!;
const submit = byId("submit") as HTMLButtonElement;
const firstProject = new FirstProject(createGrpcWebTransport({ baseUrl: location.origin }));

function showResult({ projectId, secretKey, publishableKey }: Credentials): void {
  byId("secret-key").textContent = secretKey;
  byId("publishable-key").textContent = publishableKey;
  byId("ingest-command").textContent = `citewell ingest FOLDER --key ${secretKey}`;
  byId("script-tag").textContent =
    `<script src="${location.origin}/widget.js"\n` +
    `  data-key="${publishableKey}"\n` +
    `  data-project="${projectId}" async></script>`;
  form.remove();
  byId("result").hidden = false;
  byId("ready").focus();
  history.replaceState(null, "", location.pathname);
}

function showError(error: ConnectError): void {
  let message =
    error.cause instanceof TypeError ? "The server can’t be reached." : error.rawMessage;
  if (firstProject.owner) {
    message = `Your account exists, but its project is not finished. ${message}`;
    fields.disabled = true;
    submit.textContent = "Retry";
  }
  byId("error").textContent = message;
  submit.disabled = false;
  submit.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit.disabled = true;
  byId("error").textContent = "";
  firstProject
    .create({
      email: valueOf("email"),
      password: valueOf("password"),
      organizationName: valueOf("organization"),
      setupToken: location.hash.slice(1),
    })
    .then(showResult, (error) => showError(ConnectError.from(error)));
});
