"""Builds each client's package, and installs it into a project outside the checkout."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CLIENTS = ROOT / "clients"
SCENARIOS = Path(__file__).parent / "scenarios"
GO_MODULE = "github.com/citewell/citewell/clients/go"
# No JVM here lives long enough to repay its optimising compiler, or its collector's threads.
BRIEF_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


@dataclass
class Installed:
    folder: Path
    example: list
    scenario: list


def run(*command, cwd, check=True, input=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        command, cwd=cwd, env=environment, input=input, capture_output=True, text=True, timeout=600
    )
    assert not check or done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"Install {' and '.join(missing)} to run this test.")


def python(folder):
    uv, interpreter = Path(sys.executable).with_name("uv"), folder / ".venv/bin/python"
    run(uv, "build", "--wheel", "--out-dir", folder, CLIENTS / "python", cwd=folder)
    run(uv, "venv", "--python", sys.executable, cwd=folder)
    pinned = "--constraints", ROOT / "requirements.txt"
    run(uv, "pip", "install", "--python", interpreter, *pinned, *folder.glob("*.whl"), cwd=folder)
    example = shutil.copy(CLIENTS / "python/example.py", folder)
    return Installed(folder, [interpreter, example], [interpreter, SCENARIOS / "scenario.py"])


def typescript(folder):
    run("npm", "pack", "--pack-destination", folder, cwd=CLIENTS / "typescript")
    (folder / "package.json").write_text("{}")
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    tools = [
        f"{it}@{locked[f'node_modules/{it}']['version']}" for it in ("typescript", "@types/node")
    ]
    run("npm", "install", "--no-audit", *folder.glob("*.tgz"), *tools, cwd=folder)
    for name in "scenario.mts", "required.cts", "tsconfig.json":
        shutil.copy(SCENARIOS / name, folder)
    run("npx", "tsc", cwd=folder)
    example = shutil.copy(CLIENTS / "typescript/example.mjs", folder)
    return Installed(folder, ["node", example], ["node", "scenario.mjs"])


def go(folder):
    """The module is zipped as a proxy would serve it, so a file that Git lacks is missed."""
    need("go")
    files = run("git", "ls-files", cwd=CLIENTS / "go").stdout.split()
    digest = hashlib.sha256(b"".join((CLIENTS / "go" / name).read_bytes() for name in files))
    version = f"v0.0.0-h{digest.hexdigest()[:12]}"  # Go caches a version for ever.
    served = folder / "proxy" / GO_MODULE / "@v"
    served.mkdir(parents=True)
    (served / f"{version}.info").write_text(json.dumps({"Version": version}))
    shutil.copy(CLIENTS / "go/go.mod", served / f"{version}.mod")
    with zipfile.ZipFile(served / f"{version}.zip", "w") as archive:
        for name in files:
            archive.write(CLIENTS / "go" / name, f"{GO_MODULE}@{version}/{name}")

    shutil.copytree(CLIENTS / "go/example", folder / "example")
    shutil.copytree(SCENARIOS / "go", folder / "scenario")
    run("go", "mod", "init", "shop", cwd=folder)
    usual = run("go", "env", "GOPROXY", cwd=folder).stdout.strip()
    proxies = {"GOPROXY": f"{(folder / 'proxy').as_uri()},{usual}", "GONOSUMDB": GO_MODULE}
    run("go", "get", f"{GO_MODULE}@{version}", cwd=folder, **proxies)
    run("go", "build", "-o", "bin/", "./example", "./scenario", cwd=folder)
    run("go", "vet", "./example", "./scenario", GO_MODULE, cwd=folder)
    assert run("gofmt", "-l", CLIENTS / "go", SCENARIOS, cwd=folder).stdout == ""
    return Installed(folder, [folder / "bin/example"], [folder / "bin/scenario"])


def java(folder):
    need("java", "mvn")
    options = " ".join([os.environ.get("MAVEN_OPTS", ""), *BRIEF_JVM])
    run("mvn", "--batch-mode", "install", cwd=CLIENTS / "java", MAVEN_OPTS=options)
    for file in SCENARIOS / "pom.xml", SCENARIOS / "Scenario.java", CLIENTS / "java/Example.java":
        shutil.copy(file, folder)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    run("mvn", "--batch-mode", goal, "-Dmdep.outputFile=classpath", cwd=folder, MAVEN_OPTS=options)
    command = ["java", *BRIEF_JVM, "-cp", (folder / "classpath").read_text()]
    return Installed(folder, [*command, "Example.java"], [*command, "Scenario.java"])


def grpcurl(folder):
    need("jq")
    if not shutil.which("grpcurl"):
        need("go")
        run("make", "build/bin/grpcurl", cwd=ROOT)
    shutil.copytree(CLIENTS / "grpcurl", folder, dirs_exist_ok=True)
    return Installed(folder, [folder / "example.sh"], [])
