"""Telling a file's name from a word, a domain, a version or an attribute."""

from memrepo.language.patterns import words

_EXTENSIONS = words(
    "py pyi pyx ipynb js jsx mjs cjs ts tsx mts vue svelte astro html htm css scss sass less json jsonc jsonl json5"
    " yaml yml toml ini cfg conf env lock xml csv tsv md mdx rst txt sql prisma graphql gql proto go mod sum rs java kt"
    " kts scala gradle properties c h cc cpp hpp cu cs csproj sln swift rb erb gemspec php ex exs lua dart sh bash zsh"
    " ps1 bat tf tfvars tfstate hcl nix cmake mk plist pbxproj xcconfig pem crt log db sqlite sqlite3 pdf png jpg svg"
    " xlsx docx zip gz jar war dll so wasm po pot snap j2 jinja tmpl tpl tex bib parquet pkl pt onnx wxml wxss service"
    " dockerfile patch bzl zig hs clj ld dts vim ttf woff2 xaml"
)
# As likely an attribute or a domain as a file, so these need a folder or an unusual stem.
_UNSURE_EXTENSIONS = words("env log db sum mod lock service so pt patch properties less zip snap")
_OBJECTS = words("self this process console os np math df res resp response req request app window meta logger ctx")
_BARE_NAMES = words(
    "dockerfile containerfile makefile justfile gemfile rakefile procfile jenkinsfile vagrantfile podfile pipfile"
    " caddyfile brewfile fastfile codeowners"
)
_SHOUTED_NAMES = words("README CHANGELOG LICENSE")
_PRODUCTS = words("node next nuxt vue react three d3 chart express nest ember angular backbone moment day alpine p5")
# Any other plain word after a dot is a method, an attribute or a domain: `.loc`, `.then`, `.com`.
_DOTFILES = words(
    "env venv git github gitlab gitattributes gitmodules gitkeep vscode idea husky cache config ssh aws kube docker"
    " next nuxt tox terraform gradle cargo m2 claude codex cursor dsh devcontainer circleci changeset storybook"
    " profile local htaccess pgpass mailmap flake8 coverage turbo yarn npm secrets"
)
_DOTFILE_ENDINGS = ("rc", "ignore", "config", "file", "rules")
_DOMAINS = (".com", ".org", ".net", ".io", ".cn", ".dev", ".ai", ".co", ".internal", ".local")
COMMON_FOLDERS = words(
    "src lib app apps packages services test tests docs scripts config cmd internal pkg build dist bin tools public"
    " static web api server client frontend backend db infra deploy etc var usr opt tmp home data crates"
)
_ROOTS = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/mnt/", "~/", "./", "../")


def normal_path(path: str) -> str:
    """Lower case, forward slashes, and nothing that only says where it starts."""
    parts = [part for part in path.lower().replace("\\", "/").split("/") if part not in ("", ".", "..", "~")]
    return "/".join(parts) + ("/" if parts and path.endswith(("/", "\\")) else "")


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\", "~", "%", "$")) or _has_drive(path)


def without_position(word: str) -> str:
    """`a.py` for `a.py:12:3` and `a.py::test_b`."""
    word = word.partition("::")[0]
    for _ in range(2):
        rest, colon, number = word.rpartition(":")
        word = rest if colon and number.isdigit() else word
    return word


def is_path(word: str) -> bool:
    """Whether a word in prose names a file, a folder or a glob."""
    path = word.replace("\\", "/")
    if "://" in path or path.startswith("@") or not path.strip("./*~") or _is_address(path):
        return False
    folder, _, name = path.rpartition("/")
    if _is_file_name(name, in_folder=bool(folder)):
        return True
    top = path.partition("/")[0]
    if not folder or not name or "*" in name:
        return bool(folder) and (not path.startswith("/") or path.startswith(_ROOTS))
    is_pair = top in COMMON_FOLDERS and name in ("server", "client", "backend", "frontend", "prod", "test")
    known_top = (top in COMMON_FOLDERS and not is_pair) or top.startswith(".")
    return known_top or "\\" in word or path.startswith(_ROOTS) or _has_drive(path)


def _has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()


def _is_address(path: str) -> bool:
    host = path.partition("/")[0].partition(":")[0].lower()
    return host.endswith(_DOMAINS) and not host.startswith((".", "dockerfile"))


def _is_file_name(name: str, in_folder: bool) -> bool:
    lower = name.lower()
    if lower.partition(".")[0] in _BARE_NAMES or name in _SHOUTED_NAMES:
        return True
    stem, dot, extension = lower.rpartition(".")
    if lower.startswith("."):
        rest = lower[1:]
        is_known = rest in _DOTFILES or rest in _EXTENSIONS or (name == lower and rest.endswith(_DOTFILE_ENDINGS))
        return rest[:1].isalpha() and (in_folder or is_known or not rest.isalnum())
    if not dot or extension not in _EXTENSIONS:
        return False
    if in_folder:
        return True
    if extension == "js" and stem in _PRODUCTS:
        return False
    owner = stem.rpartition(".")[2]
    return owner not in _OBJECTS or (owner == "app" and extension not in _UNSURE_EXTENSIONS)


def extension_glob(word: str) -> str:
    """`*.sql` for `.sql`, which names a kind of file; empty for a name such as `.env`."""
    return f"*{word}" if word[:1] == "." and word[1:] in _EXTENSIONS and word != ".env" else ""
