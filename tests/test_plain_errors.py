"""What people read of a failure is in Citewell's words, never a library's."""

import ast
import re
from pathlib import Path

import citewell
from tests.support.api import error_of, ok
from tests.support.site import Site, page

SOURCE = Path(citewell.__file__).parent
# Their messages go to a terminal, where the raw cause is what an operator needs.
FOR_OPERATORS = "cli", "operations", "v1"
# These hand the text to their parent process, which logs it.
CHILD_PROCESSES = Path("sandbox/supervisor.py"), Path("models/local/export.py")
JARGON = re.compile(r"\[SSL|\[Errno|_ssl\.c|\w+Error|should (be|have|match)|\b\w+_\w+\b")
LOGGING = re.compile(r"log\.\w+|StartupError")


def leaks(tree, own_errors):
    """Yields the lines that turn a library's exception into text, other than for the log."""
    for handler in ast.walk(tree):
        if not (isinstance(handler, ast.ExceptHandler) and handler.name):
            continue
        # `_REFUSALS` is a tuple of our own errors.
        if set(re.findall(r"[\w.]+", ast.unparse(handler.type))) <= own_errors | {"_REFUSALS"}:
            continue
        its_text = re.compile(
            rf"{handler.name}(\.(msg|args.*|__cause__))?|type\({handler.name}\).*"
        )
        nodes = list(ast.walk(handler))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        logs = [call for call in calls if LOGGING.fullmatch(ast.unparse(call.func))]
        logged = {part for call in logs for part in ast.walk(call)}
        printed = [node.value for node in nodes if isinstance(node, ast.FormattedValue)]
        for call in calls:
            if re.fullmatch(r"str|repr|_?first_line", ast.unparse(call.func)):
                printed += call.args
        for node in printed:
            if node not in logged and its_text.fullmatch(ast.unparse(node)):
                yield node.lineno


def test_no_message_quotes_a_librarys_exception():
    trees = {
        path.relative_to(SOURCE): ast.parse(path.read_text())
        for path in SOURCE.rglob("*.py")
        if path.relative_to(SOURCE).parts[0] not in FOR_OPERATORS
    }
    nodes = (node for tree in trees.values() for node in ast.walk(tree))
    own_errors = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
    checked = {path: tree for path, tree in trees.items() if path not in CHILD_PROCESSES}
    found = [f"{path}:{line}" for path, tree in checked.items() for line in leaks(tree, own_errors)]
    assert found == []


def test_the_search_for_such_messages_finds_one():
    code = "try: pass\nexcept OSError as e:\n log.warning(str(e))\n raise Own(f'Failed: {e}')"
    assert list(leaks(ast.parse(code), {"Own"})) == [4]


def test_a_failed_connection_is_explained_and_the_log_keeps_the_cause(project, site, server):
    with Site() as stopped:
        pass
    for url, cause in {
        site.url.replace("http:", "https:"): "does not use encryption",
        stopped.url: "refused the connection",
    }.items():
        webhook = ok(project.post(f"{project.path}/webhooks", url=url))
        (attempt,) = ok(project.post(f"/v1/webhooks/{webhook['id']}/test"))["attempts"]
        ok(project.delete(f"/v1/webhooks/{webhook['id']}"))
        assert cause in attempt["error"]
        assert not JARGON.search(attempt["error"])
    assert "[SSL" in server.output


def test_a_sync_report_names_no_field(project, site):
    site.pages.update({"/": page("Tea", "Steep it briefly.", "/b"), "/b": page("B", "Pour it.")})
    source = project.crawl(site.url, {"max_pages": 1})
    texts = [*source.run["warnings"], *(entry["detail"] for entry in source.entries())]
    assert "pages. The page limit of 1 was reached" in texts[0]
    assert not JARGON.search(" ".join(texts))


def test_a_refused_value_names_its_field_and_says_the_rule_plainly(project):
    def widget(**config):
        return project.put(f"{project.path}/widget-config", **config)

    for response, message in [
        (widget(starter_questions=list("abcdefg")), "It may have up to 6 items."),
        (widget(starter_questions=["a" * 999]), "Each item may have up to"),
        (widget(language="xx"), 'language is not valid. It must be "", "en"'),
        (project.patch(project.path, retrieval_candidates=999), "It must be at most 200."),
    ]:
        said = error_of(response, 400, "INVALID_ARGUMENT")
        assert message in said
        assert re.match(r"(starter_questions|language|retrieval_candidates) is not valid", said)
