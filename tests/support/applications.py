"""An application that uses every way of loading a file, and a model that writes it."""

import re

from tests.support.skills import WITH_MODEL
from tests.support.vendors import Call

WISH = "Write me a timer for brewing tea."
CHANGE = "Make it count in steps of ten."

FILES = {
    "index.html": """<!doctype html>
<html lang="en">
<title>Tea timer</title>
<link rel="stylesheet" href="styles/main.css">
<script src="classic.js" defer></script>
<script type="module" src="./src/main.js"></script>
<main onclick="event.stopPropagation()">
  <h1><img id="logo" src="art/leaf.svg" alt=""> Tea timer</h1>
  <form><label>Tea <input required></label> <button>Add a minute</button></form>
  <output></output>
  <ul></ul>
  <a href="help/about.html">About</a>
</main>
""",
    "help/about.html": """<title>About</title><h1>About this timer</h1><a href="../">Back</a>
<dialog open style="top: 8em">
  <form method="dialog"><input required><button formnovalidate>Skip</button></form>
</dialog>
<script type="module">
  import teas from "../teas.json" with { type: "json" };
  document.querySelector("h1").append(` for ${teas.length} teas`);
</script>
""",
    "classic.js": 'addEventListener("DOMContentLoaded", () => (document.body.id = "ready"));\n',
    "src/main.js": """import { tick } from "./lib/clock.js";

export const unit = "min";
const $ = (selector) => document.querySelector(selector);
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  $("output").value = `${$("input").value}: ${tick()}`;
});

const name = "teas";
const { list } = await import(`./lib/${name}.js`);
$("ul").innerHTML = await list();
""",
    "src/lib/clock.js": """import { unit } from "../main.js";

export const step = 1;
let minutes = 0;
export const tick = () => `${(minutes += step)} ${unit}`;
""",
    "src/lib/teas.js": """export async function list() {
  const reply = await fetch(new URL("../../teas.json", import.meta.url));
  const item = (tea) => `<li><img src="art/leaf.svg" alt=""> ${tea}</li>`;
  return (await reply.json()).map(item).join("");
}
""",
    "styles/main.css": '@import "colors.css";\nbody { margin: 24px; font-family: sans-serif }\n',
    "styles/colors.css": '@import url("./main.css");\nh1 { color: rgb(20, 110, 60) }\n',
    "art/leaf.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">'
    '<path d="M1 15Q1 1 15 1Q15 15 1 15" fill="green"/></svg>\n',
    "teas.json": '["Sencha", "Assam"]\n',
}
STEPS_OF_TEN = {
    "path": "src/lib/clock.js",
    "diff": "@@\n-export const step = 1;\n+export const step = 10;\n",
}


def listed(files):
    return [{"path": path, "content": content} for path, content in files.items()]


def turn_on(project, **settings):
    project.update(**WITH_MODEL)
    return project.add_skill("application", settings, name="app")


def will_create(vendor, files=FILES):
    arguments = {"name": "Tea timer", "summary": "Counts minutes.", "files": listed(files)}
    vendor.script([Call("app_create", arguments)], ["Here is your timer."])


def will_edit(vendor, **changes):
    """It finds the application's reference in its prompt, as a model must."""

    def edit(request):
        reference = re.search(r"(embed-\w{8})[^\\]*Tea timer", str(request.json))[1]
        return [Call("app_edit", {"application": reference, **changes})]

    vendor.script(edit, ["I have tried to change it."])


def create(chat, vendor):
    """Returns the application, opened."""
    will_create(vendor)
    _, children = chat.results(chat.ask(WISH))
    return children["application"]
