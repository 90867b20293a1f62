import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrepo.redaction import find_secrets, redact
from tests.made_up_secrets import SECRETS, noise

HARMLESS = [
    "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b, see 89e6c98.",
    "Session 48706b2f-9f1f-48d0-a2f3-0a628eca6ad2 is in /home/demo/.dsh/sessions/--home-demo--/",
    "cache key: 3f786850e387550fdab836ed7e6dc881de23001b",
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://example.com',
    "token: ${{ secrets.DEPLOY_TOKEN }}",
    "DB_PASSWORD=${DB_PASSWORD} API_TOKEN=$(pass show api) SECRET=%SECRET%",
    'api_key = os.environ["KEY"]',
    "const password = process.env.DB_PASSWORD;",
    "API_KEY=<your-key> or API_KEY=your-api-key-here or sk-xxxxxxxxxxxxxxxxxxxxxxxx",
    "max_tokens=4096, token_limit: 100000",
    "The password is stored in Vault.",
    "The password is wrong. The token is expired. The password is in 1Password.",
    "The password is `DB_PASSWORD` in .env",
    "token = get_token()",
    "def login(user: str, password: str) -> None:",
    "connect(user=user, password=db_password)",
    "self.password = password",
    "PWD=/home/demo/weather-cli",
    "private_key: ~/.ssh/id_ed25519",
    "Use --password-stdin, and never the --password flag.",
    "mysql -h db -P3306 -u root -p shop",
    "docker run -u 1000:1000 -p 8080:80 app",
    "git@github.com:team/app.git ssh://git@example.com:2222/app http://localhost:3000/@vite/client",
    "postgres://user:password@localhost/db postgres://app:${PASS}@db/shop",
    "The task-scheduler-integration-suite2 uses sk-learn-style-pipelines-everywhere.",
    "Auth: src/auth/middleware.ts, client_secret: env.AUTH0_CLIENT_SECRET",
    "mysqldump shop > a.sql && cp -pr a.sql backup",
    "密码管理器用 Bitwarden。",
    "PASS: tests/test_app.py::test_login",
    "The key is consistency. The secret is patience.",
    "Files start with -----BEGIN PRIVATE" + " KEY----- and are never committed.",
    "密码是用 bcrypt 加密的，密码长度为 8-20 位，密钥放在 .env 里。",
    "密码用 argon2 哈希，token 是 JWT。",
    "The login is handled by auth/session.ts, and the login is OAuth2 / OIDC.",
    "login: dev/feature-1234, account: test/3f786850e387, user: root:root",
    "Log in as root@10.0.0.5:2222 or with git@github.com:team2",
    "login: alice@example.com / bob@example.com",
    "The account is admin / $ADMIN_PASSWORD. Credentials are read/write.",
    "登录用 OAuth2/OIDC，登录页 pages/Login2026，账号密码是 admin 设置的。",
    'echo "$PASS" | sudo -S apt update; echo $pw1 | sudo -S ls',
    'echo "Logging in" && echo "$PW" | docker login --password-stdin',
    "echo start; cat pw | sudo -S ls",
    "echo 1024000 | sudo tee /proc/sys/fs/file-max; echo yes1 | sudo -E pacman -S vim",
    "Give keytool the -storepass option, or -storepass:env STOREPASS.",
    "unzip -p a.zip part1; gzip -P x1; mosquitto_pub -p 1883; openssl rsa -passin env:KEYPW",
    'ssh-keygen -N "" -f id; htpasswd -b .htpasswd web "$PW"; sqlplus -s scripts/run.sql',
    "The password is required. The password is admin only. The password is identical on both.",
    "The password is common. The longest password is 128.",
    "密码是必填的，密码是 128 位，密码是 root 用户的，密码默认 bcrypt。",
]


@pytest.mark.parametrize("kind", SECRETS)
@pytest.mark.parametrize("around", ["{}", "İ 注意：{}\r\n就这样"])
def test_a_secret_is_taken_out_whole(kind, around):
    sentence, value = SECRETS[kind]
    text = around.replace("{}", sentence)
    at = text.index(value)
    assert any(secret.start <= at and at + len(value) <= secret.end for secret in find_secrets(text))
    assert value not in redact(text)


@pytest.mark.parametrize("kind", [kind for kind in SECRETS if not kind.startswith(("pem", "cookie", "azure"))])
def test_the_words_around_a_secret_stay(kind):
    sentence, value = SECRETS[kind]
    assert redact(sentence) == sentence.replace(value, "[REDACTED]")


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_no_secret_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("The password is {}.", "abc"),
        ("The password is {}.", "password"),
        ("The db password is {} for local work.", "postgres"),
        ("The default login is admin/{}.", "admin"),
        ("密码是{}", "123"),
        ("密码默认 {} 不要改", "root"),
    ],
)
def test_a_short_or_well_known_password_that_is_plainly_stated(sentence, value):
    assert redact(sentence.format(value)) == sentence.format("[REDACTED]")


def test_a_very_long_value_leaves_no_tail():
    assert redact(f"SESSION_TOKEN={noise(5000)} next") == "SESSION_TOKEN=[REDACTED] next"
    assert redact(f'"token": "{noise(5000)}", next') == '"token": "[REDACTED]", next'


PIECES = [piece for case in SECRETS.values() for piece in case] + HARMLESS
PIECES += ["password", "=", ": ", '"', "'", "\\", "\n", "[REDACTED]", "密码是", "://", "@", " is "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join))
def test_redacted_text_passes_the_check(text):
    once = redact(text)
    assert find_secrets(once) == []
    assert redact(once) == once


def test_harmless_text_does_not_load_the_scanner():
    code = (
        "import sys; from memrepo.redaction import redact;"
        f"redact({' '.join(HARMLESS)!a}); print({{'detect_secrets', 'requests'}} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
