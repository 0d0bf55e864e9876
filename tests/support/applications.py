"""An application that uses every way of loading a file, and a model that writes it."""

import re

from tests.support.skills import WITH_MODEL
from tests.support.vendors import Call

WISH = "Write me a timer for brewing tea."
CHANGE = "Make it count in steps of ten."
_NAMED = {"name": "Tea timer", "summary": "Counts minutes."}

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
    arguments = {**_NAMED, "files": listed(files)}
    vendor.script([Call("app_create", arguments)], ["Here is your timer."])


def will_edit(vendor, **changes):
    """It finds the application's reference in its prompt, as a model must."""

    def edit(request):
        return [Call("app_edit", {"application": _reference_in(request), **changes})]

    vendor.script(edit, ["I have tried to change it."])


def pictures_in(request):
    """The references of the pictures that a prompt offers, by title."""
    offered = re.findall(r'<picture reference="(embed-\w{8})" title="([^"]*)"', _text_of(request))
    return {title: reference for reference, title in offered}


def will_use_pictures(vendor, tool, titles_by_path, **arguments):
    """It finds the pictures' references in its prompt, and any application's too."""

    def call(request):
        known = pictures_in(request)
        pictures = [
            {"path": path, "picture": known.get(title, title)}
            for path, title in titles_by_path.items()
        ]
        target = {"application": _reference_in(request)} if tool == "app_edit" else _NAMED
        return [Call(tool, {**target, **arguments, "pictures": pictures})]

    vendor.script(call, ["I have tried to use the pictures."])


def _text_of(request):
    return request.json["messages"][-1]["content"]


def _reference_in(request):
    return re.search(r"(embed-\w{8})[^\\]*Tea timer", str(request.json))[1]


def create(chat, vendor):
    """Returns the application, opened."""
    will_create(vendor)
    _, children = chat.results(chat.ask(WISH))
    return children["application"]
