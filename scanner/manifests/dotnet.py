import posixpath
import re

from scanner.documents import parse_xml
from scanner.manifests.common import Manifest

_NAMING_ATTRIBUTES = {
    "Project": "Sdk",
    "Sdk": "Name",
    "PackageReference": "Include",
    "FrameworkReference": "Include",
    "Reference": "Include",
    "package": "id",
}


def project(text: str) -> Manifest:
    found, description = [], ""
    for path, attributes, content in parse_xml(text):
        tag = path.rpartition("/")[2]
        if name := attributes.get(_NAMING_ATTRIBUTES.get(tag, "")):
            found.append(f"nuget:{re.split('[,/]', name)[0]}")
        elif tag.startswith("Use") and content.lower() == "true":
            found.append(f"declares:{tag}")
        elif tag == "Description":
            description = content
    return Manifest(found, description)


def solution(text: str) -> Manifest:
    files = (name.replace("\\", "/") for name in text.split('"') if name.endswith("proj"))
    return Manifest(workspace=list(map(posixpath.dirname, files)))
