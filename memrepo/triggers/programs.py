"""What is known of common programs: enough to tell a command from prose, and where its name ends."""

from memrepo.language.patterns import words

_NODE = "install i ci add remove uninstall update upgrade run test start build dev lint publish audit link version"
_PYTHON = "install uninstall add remove sync lock run build publish update upgrade freeze export"
_IMAGES = "build buildx run exec push pull compose login logs ps rm rmi stop restart system volume network tag"
_TARGETS = "test tests build clean install lint check all deploy release docs fmt dev migrate generate proto"
_PACKAGES = "install update upgrade remove add"
_INFRA = "init plan apply destroy import state fmt validate workspace output"

# Programs whose next word is part of the command's name, with the words that prose is trusted on.
SUBCOMMANDS = {
    program: words(listing)
    for programs, listing in {
        "git": "add am bisect blame branch checkout cherry-pick clean clone commit config diff fetch gc init lfs"
        " log merge mv pull push rebase remote reset restore revert rm show stash status submodule switch tag worktree",
        "npm pnpm yarn bun deno": _NODE,
        "pip pipx uv poetry pdm pipenv hatch conda mamba": f"{_PYTHON} pip venv activate create",
        "docker podman": _IMAGES,
        "make just rake task": _TARGETS,
        "go": "build test vet mod generate fmt run install get",
        "cargo": "build test run check clippy fmt publish add update bench doc install clean nextest",
        "kubectl oc": "apply delete get describe logs exec rollout scale port-forward config drain edit create patch",
        "helm": "install upgrade uninstall rollback template lint dependency repo diff",
        "terraform tofu terragrunt": _INFRA,
        "pulumi cdk serverless sam wrangler vercel netlify fly firebase heroku": "up deploy destroy synth diff",
        "mvn gradle sbt bazel": "clean install package test verify compile deploy build assemble publish",
        "dotnet": "build test run restore publish ef add format",
        "apt apk dnf yum brew choco winget scoop gem composer bundle pod rustup nvm pyenv": f"{_PACKAGES} use",
        "alembic flyway liquibase prisma knex sequelize goose diesel sqlx": "upgrade downgrade revision migrate"
        " generate db",
        "rails manage.py django-admin artisan mix flask": "migrate makemigrations runserver test collectstatic server",
        "flutter dart swift expo eas ng nx turbo lerna next nuxt astro vite": "build test run pub dev serve",
        "systemctl supervisorctl pm2": "start stop restart reload enable status daemon-reload",
        "gh glab": "pr issue release workflow api auth repo",
        "aws gcloud az": "s3 ec2 ecr ecs eks sso iam lambda login auth configure",
        "playwright cypress pre-commit buf sqlc dbt dvc airflow celery twine changeset": "test install run generate"
        " lint build push pull upload worker",
    }.items()
    for program in programs.split()
}
# Subcommands that only group others: `npm run build`, `docker compose up`.
GROUPS = words(
    "run compose buildx system volume mod pr issue release workflow s3 ec2 ecr ecs eks sso iam lambda auth rollout"
    " state ef db pub pip"
)
SCRIPT_RUNNERS = words("npm pnpm yarn bun")
TARGET_RUNNERS = words("make just rake task mvn gradle sbt")
INTERPRETERS = words("python node ruby perl php java bash sh zsh pwsh powershell cmd tsx ts-node source")
UTILITIES = words(
    "ls cat cd echo rm cp mv mkdir touch head tail grep rg find sed awk sort wc chmod chown ln tar curl wget kill"
    " ps lsof export which diff less tree dir type date sleep jq xargs sudo env"
)
PROGRAMS = frozenset(SUBCOMMANDS).union(
    INTERPRETERS,
    UTILITIES,
    words(
        "pytest tox nox mypy pyright ruff black isort flake8 pylint uvicorn gunicorn jupyter mkdocs sphinx-build tsc"
        " eslint prettier biome jest vitest mocha webpack rollup esbuild storybook npx rspec rubocop phpunit phpstan"
        " gcc clang cmake ctest ninja meson rustc gofmt golangci-lint protoc javac xcodebuild fastlane adb psql mysql"
        " pg_dump pg_restore mysqldump sqlite3 redis-cli mongosh ssh scp rsync openssl nginx certbot crontab ffmpeg"
        " ansible-playbook kustomize minikube vagrant packer shellcheck clang-format hugo pandoc msbuild torchrun"
        " pkill killall journalctl"
    ),
)
# Also plain English, or the name of a language, a framework or a service: prose must show that it is run.
AMBIGUOUS = INTERPRETERS.union(
    UTILITIES,
    words(
        "make just rake task go git docker black bundle gem pod mix next swift dart fly sam goose hatch scoop flask"
        " rails expo turbo serverless ninja aws az oc ng mysql nginx celery airflow heroku firebase vercel netlify"
        " changeset buf storybook rollup diesel"
    ),
)
SAME_PROGRAM = {
    "py": "python",
    "nodejs": "node",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "maven": "mvn",
    "gmake": "make",
    "apt-get": "apt",
    "py.test": "pytest",
    "powershell": "pwsh",
    "micromamba": "mamba",
}
