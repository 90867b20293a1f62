"""Made-up secrets, put together at run time so that no scanner finds one in this file."""

import random
import string

_random = random.Random(7)
_ALNUM = string.ascii_letters + string.digits


def noise(length, alphabet=_ALNUM):
    return "".join(_random.choices(alphabet, k=length))


def _hex(length):
    return noise(length, "0123456789abcdef")


def _capitals(length):
    return noise(length, string.ascii_uppercase + string.digits)


def _password():
    return f"{noise(5, string.ascii_lowercase).title()}{noise(3, string.digits)}{noise(3)}"


_BEGIN, _END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
_CASES = {
    "openai": ("Call it with {} from now on.", "sk-" + "proj-" + noise(40) + "_" + noise(30)),
    "deepseek": ("Here you go: {}", "sk-" + _hex(32)),
    "anthropic": ("I pasted {} by mistake.", "sk-" + "ant-api03-" + noise(60) + "-" + noise(30)),
    "github": ("Push with {}.", "ghp" + "_" + noise(36)),
    "github fine-grained": ("Push with {}.", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    "gitlab": ("CI reads {} at start.", "glpat" + "-" + noise(20)),
    "gitlab runner": ("注册时用{}就行", "glrt" + "-" + noise(24)),
    "slack": ("The bot has {} now.", "xoxb" + "-1234567890-9876543210-" + noise(24)),
    "slack webhook": ("Post to https://hooks.slack.com/services/{}", "T0AB12CD3/B0EF45GH6/" + noise(24)),
    "discord webhook": ("Post to https://discord.com/api/webhooks/{}", "112233445566778899/" + noise(68)),
    "feishu webhook": (
        "告警发到 https://open.feishu.cn/open-apis/bot/v2/hook/{}",
        f"{_hex(8)}-{_hex(4)}-{_hex(12)}",
    ),
    "dingtalk webhook": ("https://oapi.dingtalk.com/robot/send?access_token={}&x=1", _hex(64)),
    "wecom webhook": (
        "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key={}",
        f"{_hex(8)}-{_hex(4)}-{_hex(12)}",
    ),
    "discord bot": ("The bot runs as {}.", f"M{noise(23)}.{noise(6)}.{noise(38)}"),
    "telegram": ("GET https://api.telegram.org/bot{}/getMe", "123456789:" + noise(35)),
    "google": ("Maps needs {} too.", "AI" + "za" + noise(35)),
    "aws id": ("The deploy user is {}.", "AK" + "IA" + _capitals(16)),
    "aws secret": ("aws_secret_access_key = {}", f"/{noise(19)}/{noise(10)}+{noise(8)}"),
    "aws configure": ("aws configure set aws_secret_access_key {}", f"{noise(20)}/{noise(19)}"),
    "azure": ("AccountName=logs;AccountKey={};EndpointSuffix=core.windows.net", noise(86) + "=="),
    "aliyun": ("阿里云的账号用{}这个", "LT" + "AI" + noise(20)),
    "aliyun secret": ("accessKeySecret: {}", noise(30)),
    "tencent": ("腾讯云：{}。", "AK" + "ID" + noise(32)),
    "hugging face": ("Download with {}.", "hf" + "_" + noise(34)),
    "npm": ("Publish with {}.", "npm" + "_" + noise(36)),
    "npmrc": ("//npm.example.com/:_authToken={}", f"{_hex(8)}-{_hex(4)}-{_hex(4)}-{_hex(4)}-{_hex(12)}"),
    "pypi": ("Upload with {}.", "pypi-" + "AgEIcHlwaS5vcmc" + noise(80)),
    "stripe": ("Charge with {}.", "sk_" + "live_" + noise(32)),
    "sendgrid": ("Mail goes out with {}.", f"SG.{noise(22)}.{noise(43)}"),
    "twilio": ("Texts go out with {}.", "SK" + _hex(32)),
    "mailchimp": ("The list needs {}.", _hex(32) + "-us12"),
    "square": ("Payments need {}.", "sq0" + "csp-" + noise(43)),
    "artifactory": ("Pull with `{}`.", "AKC" + "p8" + noise(60)),
    "jwt": ("It answered {} again.", f"eyJ{noise(30)}.eyJ{noise(50)}.{noise(43)}"),
    "pem": (f"{_BEGIN}\n{noise(64)}\n{{}}\n{noise(10)}==\n{_END}", noise(64)),
    "pem cut off": (f"{_BEGIN}\n{noise(64)}\n{{}}\n{noise(9)}", noise(64)),
    "pem without its head": (f"{{}}\n{noise(64)}\n{noise(10)}==\n{_END}", noise(64)),
    "pem in json": (f'"pem": "{_BEGIN}\\n{noise(64)}\\n{{}}\\n{_END}\\n"', noise(64)),
    "env": ("Start it with DB_PASSWORD={} make run", _password()),
    "env word": ("export PGPASSWORD={}", "sword" + "fish"),
    "powershell": ('$env:API_TOKEN = "{}"', noise(24)),
    "yaml": ("db:\n  password: {}\n  port: 5432", _password()),
    "kubernetes": ("- name: DB_PASSWORD\n  value: {}", _password()),
    "json": ('{"user": "app", "client_secret": "{}"}', noise(28)),
    "json in json": ('"{\\"password\\": \\"{}\\"}"', _password()),
    "xml": ("<password>{}</password>", _password()),
    "code": ("connect(host, password='{}')", "correct horse " + "battery staple"),
    "typed code": ('const apiKey: string = "{}";', _hex(32)),
    "flag": ("Run deploy --password {} --force", _password()),
    "mysql": ("mysql -h db -P3306 -u root -p{} shop", _password()),
    "redis": ("redis-cli -h cache -a {} ping", _password()),
    "sshpass": ("sshpass -p '{}' ssh deploy@build", _password()),
    "docker login": ("docker login -u ci -p {} registry.example.com", _password()),
    "curl": ("curl -s -u admin:{} https://example.com", _password()),
    "sql": ("CREATE USER app IDENTIFIED BY '{}';", _password()),
    "bearer": ('curl -H "Authorization: Bearer {}" https://example.com', noise(40)),
    "basic": ("Authorization: Basic {}", noise(22) + "=="),
    "api key header": ("X-Api-Key: {}", _hex(32)),
    "cookie": ("Cookie: theme=dark; sessionid={}", noise(32)),
    "url": ("Connect to postgres://app:{}@db.example.com:5432/shop", _password() + "@#1"),
    "url without a user": ("redis://:{}@cache:6379/0", _password()),
    "remote": ("origin https://{}@git.example.com/team/app.git", _hex(40)),
    "remote with a user": ("https://x-access-token:{}@git.example.com/team/app.git", noise(20)),
    "brackets": ("password={}", "Pa(" + noise(4) + "9!x"),
    "table": ("| password | {} |", _password()),
    "connection string": ("Server=db;User Id=sa;Password={};Encrypt=true", _password()),
    "go dsn": ("app:{}@tcp(db:3306)/shop", _password()),
    "english": ("The password for the staging database is {}, keep it safe.", _password()),
    "english word": ("My password is {}.", "tanger" + "ine"),
    "english without a verb": ("Log in as admin with password {} and look.", _password()),
    "english change": ("I changed the root password to {} yesterday.", _password()),
    "english token": ("Our API key is {} for now.", _hex(32)),
    "chinese": ("测试库的密码是 {}，别外传。", _password()),
    "chinese without spaces": ("账号admin密码{}登录", _password()),
    "chinese digits": ("服务器密码改成了{}。", noise(8, string.digits)),
    "chinese colon": ("密钥：{}", noise(24)),
    "key inside chinese": ("我的密钥{}不要提交", "sk-" + noise(48)),
    "login pair": ("The staging login is admin / {}", _password()),
    "login pair with an address": ("Sign in as qa@example.com/{} and look.", _password()),
    "credentials pair": ("The creds for the wiki are editor:{}.", _password()),
    "pair with no digit": ("The login is carol/{}", "xKq" + "PmvLpRtW"),
    "announced pair": ("user/pass: carol / {}", "qwer" + "ty"),
    "user and pass": ("user carol, pass {}", _password()),
    "chinese pair": ("测试账号 admin / {}", _password()),
    "chinese pair before its verb": ("用 lisi/{} 登录后台", _password()),
    "chinese announced pair": ("用户名和密码分别是 app 和 {}", _password()),
    "sudo": ("echo {} | sudo -S apt update", _password()),
    "sudo with printf": ("printf '%s\\n' '{}' | sudo -u app -kS ls", "two w|" + noise(6)),
    "here-string": ('sudo -S make install <<< "{}"', _password()),
    "password-stdin": ("echo -n {} | docker login -u ci --password-stdin", _password()),
    "chpasswd": ('echo "app:{}" | sudo chpasswd', _password()),
    "keytool": ("keytool -list -storepass {} -keystore a.jks", _password()),
    "openssl": ("openssl rsa -passin pass:{} -in a.pem", _password()),
    "zip": ("zip -r -P {} a.zip src", _password()),
    "7z": ("7z a -p{} a.7z src", _password()),
    "ldap": ("ldapsearch -x -D cn=admin -w {} -b dc=example", _password()),
    "samba": ("smbclient //nas/share -U carol%{}", _password()),
    "htpasswd": ("htpasswd -bc .htpasswd web {}", _password()),
    "net user": ("net user carol {} /add", _password()),
    "english word before an aside": ("The wifi password is {} if you need it.", "marma" + "lade"),
    "english favourite": ("The password is {} on staging.", "sun" + "shine"),
    "chinese word before an aside": ("密码是{}就行", "water" + "melon"),
}

# kind: (a sentence that holds the secret, the secret)
SECRETS = {kind: (sentence.replace("{}", value), value) for kind, (sentence, value) in _CASES.items()}
