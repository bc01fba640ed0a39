"""A small manifest of each kind, and the stack that it alone shows."""

SAMPLES = {
    "pyproject.toml": (
        '[project]\ndescription = "Café orders"\ndependencies = ["FastAPI[all]>=0.1", "SQLAlchemy[postgresql]"]\n'
        '# "flask"\n[dependency-groups]\ndev = ["pytest", {include-group = "x"}]\n[tool.uv]\n',
        "Python | FastAPI | PostgreSQL | uv | pytest",
    ),
    "requirements-dev.txt": (
        "# flask\n-r base.txt\nDjango==5.0\npsycopg2_binary ; python_version > '3'\nflask-cors\n",
        "Python | Django | PostgreSQL | pip | ",
    ),
    "Pipfile": ('[packages]\nflask = "*"\n[dev-packages]\npytest = "*"\n', "Python | Flask |  | Pipenv | pytest"),
    "setup.py": (
        'NEEDS = ["pymongo>=4"]\nsetup(name="django", install_requires=NEEDS + ["tornado"])\n',
        "Python | Tornado | MongoDB | pip | ",
    ),
    "setup.cfg": ("[options]\ninstall_requires =\n    sanic\n[tool:pytest]\n", "Python | Sanic |  |  | pytest"),
    "package.json": (
        '{"description": "Café // orders", "packageManager": "pnpm@9", "dependencies": {"next": "1", "pg": "8"},\n'
        ' "devDependencies": {"typescript": "5", "vitest": "2"}}\n',
        "TypeScript | Next.js | PostgreSQL | pnpm | Vitest",
    ),
    "deno.jsonc": (
        '{ // "oak"\n"imports": {"hono": "jsr:@hono/hono@4", /* db */ "r": "npm:redis",},\n'
        '"tasks": {"test": "deno test -A"}}\n',
        "TypeScript | Hono | Redis | Deno | deno test",
    ),
    "Cargo.toml": (
        '[dependencies]\nweb = {package = "axum"}\nsqlx = {version = "1", features = ["sqlite"]}\n',
        "Rust | Axum | SQLite | Cargo | cargo test",
    ),
    "go.mod": (
        "module x\nrequire github.com/labstack/echo/v4 v4.1.0\nrequire (\n\tgithub.com/jackc/pgx/v5 v5.0.0\n"
        "\tgithub.com/gin-gonic/gin v1.0.0 // indirect\n)\n",
        "Go | Echo | PostgreSQL | Go modules | ",
    ),
    "pom.xml": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<project xmlns="urn:pom"><description>Café orders</description>\n'
        "<parent><groupId>org.springframework.boot</groupId><artifactId>p</artifactId></parent><dependencies>\n"
        "<!-- <dependency><groupId>org.postgresql</groupId></dependency> -->\n"
        "<dependency><groupId>com.mysql</groupId><artifactId>j</artifactId><exclusions><exclusion>\n"
        "<groupId>junit</groupId></exclusion></exclusions></dependency></dependencies></project>\n",
        "Java | Spring Boot | MySQL | Maven | ",
    ),
    "build.gradle.kts": (
        'plugins { kotlin("jvm") }\n// implementation("org.postgresql:postgresql")\n'
        'dependencies { implementation("io.ktor:ktor-server-core:3") }\ntasks.test { useJUnitPlatform() }\n',
        "Kotlin | Ktor |  | Gradle | JUnit",
    ),
    "build.sbt": ('libraryDependencies += "org.scalatest" %% "scalatest" % "3"\n', "Scala |  |  | sbt | ScalaTest"),
    "deps.edn": ('{:deps {org.postgresql/postgresql {:mvn/version "42"}}}\n', "Clojure |  | PostgreSQL |  | "),
    "Shop.csproj": (
        '<Project Sdk="Microsoft.NET.Sdk.Web">\n<ItemGroup><PackageReference Include="Npgsql" />\n'
        '<PackageReference Include="xunit" /></ItemGroup></Project>\n',
        "C# | ASP.NET Core | PostgreSQL | NuGet | xUnit",
    ),
    "Gemfile": (
        "gem 'rails', '~> 7' # it's the web\n# gem 'redis'\ngem \"mysql2\"\ngem 'rspec-rails'\n",
        "Ruby | Rails | MySQL | Bundler | RSpec",
    ),
    "composer.json": (
        '{"require": {"laravel/framework": "^11"},\n"require-dev": {"pestphp/pest": "^3"}}\n',
        "PHP | Laravel |  | Composer | Pest",
    ),
    "mix.exs": (
        'defp deps do\n[{:phoenix, "~> 1.7"},\n# {:myxql, "1"},\n{:postgrex, ">= 0"}]\nend\n',
        "Elixir | Phoenix | PostgreSQL | Mix | ",
    ),
    "Package.swift": (
        '.package(url: "https://example.invalid/vapor/vapor.git", from: "4"),\n.testTarget(name: "T")\n',
        "Swift | Vapor |  | Swift Package Manager | swift test",
    ),
    "pubspec.yaml": (
        "description: Café orders\ndependencies:\n  flutter:\n    sdk: flutter\n  sqflite: ^2\n"
        "dev_dependencies:\n  flutter_test:\n",
        "Dart | Flutter | SQLite | pub | flutter test",
    ),
    "CMakeLists.txt": (
        'project(shop DESCRIPTION "Not C at all" LANGUAGES CXX)\nfind_package(Qt6 REQUIRED)\n'
        "# find_package(Boost)\nFetchContent_Declare(googletest)\n",
        "C++ | Qt |  | CMake | GoogleTest",
    ),
    "meson.build": ("project('shop', 'c', version: '1')\ndependency('sqlite3')\n", "C |  | SQLite | Meson | "),
    "conanfile.txt": ("[requires]\nboost/1.83.0\n", "C++ | Boost |  | Conan | "),
    "vcpkg.json": ('{"dependencies": ["libpq", {"name": "catch2"}]}\n', "C++ |  | PostgreSQL | vcpkg | Catch2"),
    "docker-compose.yml": (
        "x-base: &base\n  image: ${CACHE:-redis:7}\nservices:\n  cache:\n    <<: *base\n"
        "  db:\n    image: example.invalid:5000/library/postgres:16\n    ports: !reset []\n",
        " |  | PostgreSQL, Redis |  | ",
    ),
}


def stack_of(row):
    groups = ("languages", "frameworks", "databases", "packageManagers", "testRunners")
    return " | ".join(", ".join(row[group]) for group in groups)
