"""Weighs a project's signs and source files into its stack."""

from collections.abc import Iterable, Iterator, Sequence

from scanner.folders import Listing
from scanner.rules import Rule, rules_for

GROUPS = ("languages", "frameworks", "databases", "package_managers", "test_runners")
# Below both of these, files of a language that no manifest names are taken for stray scripts.
_MIN_SHARE, _MIN_FILES = 0.05, 20
_GLUE = ("Shell", "PowerShell")
# Languages that share manifests. Where one is shown, the manifest does not suggest another.
_FAMILIES = (
    {"Java", "Kotlin", "Scala", "Groovy", "Clojure"},
    {"C#", "F#", "Visual Basic", "C++"},
    {"C", "C++"},
    {"Swift", "Objective-C"},
    {"JavaScript", "TypeScript"},
)
# With no lock file or setting that names another, a manifest means its usual tool.
_USUAL_MANAGERS = (
    ("npm", ("package.json",), {"npm", "pnpm", "Yarn", "Bun", "Deno"}),
    ("pip", ("pyproject.toml", "setup.py"), {"pip", "uv", "Poetry", "PDM", "Pipenv", "conda"}),
)


class Tally:
    def __init__(self) -> None:
        self._shown: dict[Rule, str] = {}
        self._files: dict[str, str] = {}
        self._counts: dict[str, int] = {}
        self._folders: dict[str, list[tuple[str, Listing]]] = {}

    def add_file(self, kind: str, file: str, signs: Iterable[str], *, tests_only: bool) -> None:
        if not tests_only:
            self._files.setdefault(kind, file)
        for rules in filter(None, map(rules_for, (f"file:{kind}", *signs))):
            for rule in rules:
                if not tests_only or rule.group == "test_runners":
                    self._shown.setdefault(rule, file)

    def add_sources(self, folder: str, listing: Listing) -> None:
        for language, count in listing.sources.items():
            self._counts[language] = self._counts.get(language, 0) + count
            self._folders.setdefault(language, []).append((folder, listing))

    def source_files(self, language: str) -> Iterator[str]:
        """Those nearest the root come first."""
        for folder, listing in self._folders.get(language, ()):
            yield from (folder + name for name in listing.source_files(language))

    def undeclared_languages(self) -> list[str]:
        """Those that rest on source files alone, in a project that has another."""
        declared = {rule.name for rule in self._shown if rule.group == "languages"}
        several = len(declared.union(self._counts)) > 1
        return [language for language in self._counts if several and language not in declared]

    def drop_sources(self, language: str) -> None:
        del self._counts[language]

    def unshown_databases(self, signs: Iterable[str]) -> list[Rule]:
        return [
            rule for sign in signs for rule in rules_for(sign) if rule.group == "databases" and rule not in self._shown
        ]

    def add_database(self, sign: str, file: str) -> None:
        self._shown |= dict.fromkeys(self.unshown_databases([sign]), file)

    def result(self) -> dict[str, dict[str, str]]:
        """For each group, its names with the file that shows each, the main one first."""
        found: dict[str, dict[str, str]] = {group: {} for group in (*GROUPS, "likely_languages")}
        for rule, file in sorted(self._shown.items()):
            found[rule.group][rule.name] = file
        found["languages"] = self._languages(found["languages"], found.pop("likely_languages"))
        for manager, kinds, rivals in _USUAL_MANAGERS:
            files = [self._files[kind] for kind in kinds if kind in self._files]
            if files and rivals.isdisjoint(found["package_managers"]):
                found["package_managers"][manager] = files[0]
        return found

    def _languages(self, declared: dict[str, str], likely: dict[str, str]) -> dict[str, str]:
        enough = min(_MIN_FILES, _MIN_SHARE * sum(self._counts.values()))
        counted = {name: next(self.source_files(name), "") for name, n in sorted(self._counts.items()) if n >= enough}
        shown = declared | {name: likely.get(name, file) for name, file in counted.items() if name not in declared}
        for language, file in likely.items():
            if not any(language in family and not family.isdisjoint(shown) for family in _FAMILIES):
                shown[language] = file
        names = [name for name in shown if name not in _GLUE or self._counts[name] == max(self._counts.values())]

        def weight(name: str) -> tuple[bool, int]:
            # Scripts that a web application serves can outnumber the files that make it what it is.
            return (name in _GLUE or (name == "JavaScript" and name not in likely)), -self._counts.get(name, 0)

        return {name: shown[name] for name in sorted(names, key=weight)}


def stack_line(languages: Sequence[str], frameworks: Sequence[str]) -> str:
    """BMAD+'s `stack`: a few words."""
    return ", ".join([*languages[:3], *frameworks[:3]]) or "Unknown"
