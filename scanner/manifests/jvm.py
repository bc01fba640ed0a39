import re

from indexer.base.data import parse_toml
from scanner.documents import IT, parse_xml
from scanner.manifests.common import QUOTED, Manifest, assigned, signs, table_at, text_at, without_slash_comments

_NEEDS = ("/dependency", "/plugin", "/parent")


def pom(text: str) -> Manifest:
    found, modules, description = [], [], ""
    seen: dict[str, str] = {}
    for path, _, content in parse_xml(text):
        if path.endswith(("/groupId", "/artifactId")):
            seen[path] = content
        elif path.endswith(_NEEDS):
            name = f"{seen.pop(f'{path}/groupId', '')}:{seen.pop(f'{path}/artifactId', '')}"
            # A managed version is no dependency, but a bill of materials names the platform.
            if "/dependencyManagement/" not in path or name.endswith(("-bom", "-dependencies")):
                found.append(name)
        elif path.endswith("/modules/module"):
            modules.append(content)
        elif path == "/project/description":
            description = content
    return Manifest(signs("maven", found), description, modules)


def gradle(text: str) -> Manifest:
    lines = without_slash_comments(text).split("\n")
    text = "\n".join(line for line in lines if not line.lstrip().startswith("exclude"))
    found = [":".join(name.split(":")[:2]) for name in re.findall(QUOTED, text)]
    found += map(":".join, re.findall(rf"\bgroup: ?{QUOTED}, ?name: ?{QUOTED}", text))
    if 'kotlin("' in text:
        found.append("org.jetbrains.kotlin")
    if "useJUnitPlatform" in text:
        found.append("useJUnitPlatform")
    included = [name for line in lines if line.lstrip().startswith("include") for name in re.findall(QUOTED, line)]
    members = [name.strip(":").replace(":", "/") for name in included]
    return Manifest(signs("maven", found), assigned(r"(?<![ \t])description", text), members)


def version_catalog(text: str) -> Manifest:
    data = parse_toml(text, IT)
    found = [
        text_at(entry)
        or text_at(entry, "module")
        or text_at(entry, "id")
        or f"{text_at(entry, 'group')}:{text_at(entry, 'name')}"
        for section in ("libraries", "plugins")
        for entry in table_at(data, section).values()
    ]
    return Manifest(signs("maven", (":".join(name.split(":")[:2]) for name in found)))


def sbt(text: str) -> Manifest:
    text = without_slash_comments(text)
    found = [":".join(pair) for pair in re.findall(rf"{QUOTED}\s*+%++\s*+{QUOTED}", text)]
    found += re.findall(r"\bPlay(?:Scala|Java)\b", text)
    return Manifest(signs("maven", found), assigned("description", text))


def clojure(text: str) -> Manifest:
    text = re.sub(r"(?m)^[ \t]*+;.*", "", text)
    found = map(":".join, re.findall(r'(?<![\w.-])([\w.-]++)/([\w.-]++)\s++["{]', text))
    return Manifest(signs("maven", found), assigned("description", text))
