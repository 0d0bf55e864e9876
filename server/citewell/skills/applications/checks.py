"""Checks that a browser can run an application's files. Errors are worded for the chat model."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from urllib.parse import unquote

from citewell.skills.applications.manifest import LANGUAGES, extension
from citewell.skills.protocol import SkillError

MAX_FILES = 40
MAX_PATH_CHARACTERS = 120
MAX_CHARACTERS = 80_000  # Small enough to show the model in full, which it needs to write a diff.

_NEEDS_A_BUILD = "needs a build, and applications run as they are written"
_NEEDS_A_BACK_END = "needs a back end, and applications run in the browser alone"
_BUILT = {".ts", ".tsx", ".jsx", ".vue", ".svelte", ".scss", ".sass", ".less", "package.json"}
_SERVED = {".py", ".php", ".rb", ".go", ".java", ".cs", ".sql", ".sh", ".env", "dockerfile"}

_PATH = re.compile(r"(\w[\w.-]*/)*\w[\w.-]*", re.ASCII)
_HAS_HOST = re.compile(r"//|[a-z][a-z0-9+.-]*:", re.IGNORECASE)
# Matches only at the start of a line, so that strings and comments are seldom mistaken for imports.
# A bad import that this misses fails in the preview, where the visitor is told.
_IMPORT = re.compile(
    r"""^[ \t]*(?:import|(?:import|export)\b[\w\s{},*$]{1,1000}?\bfrom)[ \t]*["']([^"'\n]+)["']""",
    re.MULTILINE,
)
_REQUIRE = re.compile(r"^[ \t]*(?:const|let|var) [^=\n]{1,200}= ?require\(", re.MULTILINE)


def check_path(path: str) -> None:
    names = {extension(path), posixpath.basename(path).lower()}
    if names & _BUILT:
        raise SkillError(f"{path} {_NEEDS_A_BUILD}. Write plain HTML, CSS and JavaScript.")
    if names & _SERVED:
        raise SkillError(f"{path} {_NEEDS_A_BACK_END}.")
    check_path_form(path)
    if extension(path) not in LANGUAGES:
        raise SkillError(f"{path} must end in one of {', '.join(LANGUAGES)}.")


def check_path_form(path: str) -> None:
    if not _PATH.fullmatch(path):
        raise SkillError(
            f"The path {path!r} must be relative, and its names must begin with a letter or a "
            "digit and hold only those, dots, hyphens and underscores."
        )


def check_files(files: Mapping[str, str], entrypoint: str) -> None:
    """Checks an application's size, entry point and imports. `files` has texts, by path."""
    if len(files) > MAX_FILES:
        raise SkillError(f"An application has at most {MAX_FILES} files.")
    if sum(map(len, files.values())) > MAX_CHARACTERS:
        raise SkillError(f"An application's files may have {MAX_CHARACTERS:,} characters together.")
    if entrypoint not in files or extension(entrypoint) != ".html":
        raise SkillError(f"The entry point {entrypoint} must be one of the files, and HTML.")
    for path, text in files.items():
        for address in _loaded_by(path, text):
            _check_address(files, path, address)


def _loaded_by(path: str, text: str) -> Iterator[str]:
    language = LANGUAGES.get(extension(path))
    scripts = [text] if language == "javascript" else []
    if language == "html":
        page = _ResourceFinder()
        try:
            page.feed(text)
        except AssertionError:  # How the parser refuses a section such as `<![a]>`.
            raise SkillError(
                f"{path} is malformed HTML: a section after <! is not valid."
            ) from None
        yield from page.addresses
        scripts = page.modules
    for script in scripts:
        if _REQUIRE.search(script):
            raise SkillError(f"{path} calls require(), so it {_NEEDS_A_BACK_END}.")
        for specifier in _IMPORT.findall(script):
            if specifier.startswith("node:"):
                raise SkillError(f"{path} imports {specifier}, so it {_NEEDS_A_BACK_END}.")
            if not specifier.startswith(("./", "../", "/")) and not _HAS_HOST.match(specifier):
                raise SkillError(
                    f"{path} imports the package {specifier}, so it {_NEEDS_A_BUILD}. "
                    "The address of one of its own files begins with ./"
                )
            yield specifier


def _check_address(files: Mapping[str, str], path: str, address: str) -> None:
    if _HAS_HOST.match(address):
        raise SkillError(f"{path} loads {address}, and an application loads only its own files.")
    relative = unquote(re.split("[?#]", address)[0])
    absolute = posixpath.normpath(posixpath.join("/", posixpath.dirname(path), relative))
    if absolute[1:] not in files:
        raise SkillError(f"{path} loads {address}, which is none of the files.")


class _ResourceFinder(HTMLParser):
    """Collects the scripts and stylesheets that an HTML page loads."""

    def __init__(self) -> None:
        super().__init__()
        self.addresses: list[str] = []
        self.modules: list[str] = []
        self._is_in_module = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        self._is_in_module = tag == "script" and values.get("type") == "module"
        if tag == "script" and values.get("src"):
            self.addresses.append(values["src"])
        elif tag == "link" and values.get("rel") == "stylesheet" and values.get("href"):
            self.addresses.append(values["href"])

    def handle_endtag(self, tag: str) -> None:
        self._is_in_module = False

    def handle_data(self, data: str) -> None:
        if self._is_in_module:
            self.modules.append(data)
