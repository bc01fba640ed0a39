"""Reads what manifests declare. None is ever run: those that are programs are read as text."""

from collections.abc import Callable

from scanner.manifests import dotnet, javascript, jvm, native, others, python
from scanner.manifests.common import Manifest

# By lower-case file name, or by ending. Each of these makes its folder a project.
MANIFESTS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": python.pyproject,
    "setup.cfg": python.setup_cfg,
    "setup.py": python.setup_py,
    "pipfile": python.pipfile,
    "requirements.txt": python.requirements,
    "cargo.toml": others.cargo,
    "go.mod": others.go_module,
    "go.work": others.go_workspace,
    "pom.xml": jvm.pom,
    "build.gradle": jvm.gradle,
    "build.gradle.kts": jvm.gradle,
    "settings.gradle": jvm.gradle,
    "settings.gradle.kts": jvm.gradle,
    "build.sbt": jvm.sbt,
    "project.clj": jvm.clojure,
    "deps.edn": jvm.clojure,
    ".sln": dotnet.solution,
    ".slnx": dotnet.solution,
    ".csproj": dotnet.project,
    ".fsproj": dotnet.project,
    ".vbproj": dotnet.project,
    ".vcxproj": dotnet.project,
    ".gemspec": others.ruby,
    "gemfile": others.ruby,
    "composer.json": others.composer,
    "mix.exs": others.mix,
    "package.swift": others.swift,
    "podfile": others.podfile,
    "pubspec.yaml": others.pubspec,
    "cmakelists.txt": native.cmake,
    "meson.build": native.meson,
    "configure.ac": native.autoconf,
    "conanfile.txt": native.conan,
    "conanfile.py": native.conan,
    "vcpkg.json": native.vcpkg,
    "deno.json": javascript.deno,
    "deno.jsonc": javascript.deno,
    "package.json": javascript.package,
    "pnpm-workspace.yaml": javascript.pnpm_workspace,
    "compose.yaml": others.compose,
}
# These say more about a project, but do not make one.
SUPPLEMENTS: dict[str, Callable[[str], Manifest]] = {
    "environment.yml": python.conda,
    "environment.yaml": python.conda,
    "libs.versions.toml": jvm.version_catalog,
    "directory.build.props": dotnet.project,
    "packages.config": dotnet.project,
    "import_map.json": javascript.deno,
    "schema.prisma": javascript.prisma,
}
READERS = MANIFESTS | SUPPLEMENTS
