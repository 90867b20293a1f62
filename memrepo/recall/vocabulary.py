"""Programmers' other words for a thing. A memory that has one of them counts as a weaker match for the query's word."""

from __future__ import annotations

from functools import lru_cache

from memrepo.terms import terms

# On each line, the words before any colon stand for each other. Those after it are examples, and only found by them.
_LINES = """
database db 据库: postgres postgresql mysql mariadb sqlite mongodb dynamodb cassandra clickhouse
postgres postgresql pg psql
mongo mongodb
orm: sqlalchemy prisma activerecord hibernate sequelize drizzle gorm diesel typeorm
cache 缓存: redis memcached varnish
queue broker 队列: kafka rabbitmq sqs nats celery sidekiq bullmq
job worker background 任务: celery sidekiq cron
authentication auth login signin 登录 认证: oauth sso jwt saml oidc
authorization permission 权限 鉴权: rbac acl
secret credential password 密码 密钥: vault
encryption encrypt 加密: tls ssl aes
certificate cert 证书
configuration config setting 配置
environment env 环境
dependency deps 依赖
package library lib: npm pnpm yarn pip poetry uv cargo bundler
repository repo 仓库
directory folder dir 目录
documentation docs doc 文档: readme docstring
deploy deployment ship 部署 上线
release publish 发布 发版
rollback revert 回滚
host hosting cloud: aws gcp azure vercel heroku netlify cloudflare
container 容器: docker podman
kubernetes k8s: helm kubectl
infrastructure infra: terraform pulumi ansible cloudformation
ci pipeline: jenkins circleci travis buildkite
production prod 生产
development dev 开发
test spec 测试: pytest jest vitest rspec junit mocha minitest playwright cypress
mock stub fake
lint linter: eslint ruff flake8 pylint rubocop clippy golangci biome
format formatter style 格式: prettier gofmt rustfmt
indentation indent 缩进: tabs
build compile 构建 编译
bundler bundle 打包: webpack vite rollup esbuild
log logger 日志
monitor metrics observability 监控: prometheus grafana datadog sentry opentelemetry
error exception failure 报错 错误 异常
bug defect
performance speed fast slow latency 性能
timeout 超时
retry 重试
concurrency concurrent parallel 并发: thread async goroutine
frontend ui 前端: react vue svelte angular
backend server 后端
framework 框架: django flask fastapi rails express nextjs spring laravel react vue
css stylesheet styling 样式: tailwind sass scss
language 语言: python javascript typescript ruby rust golang java kotlin
javascript js
typescript ts
python py
api endpoint 接口: graphql grpc
proxy 代理: nginx haproxy traefik envoy
editor ide 编辑: vim neovim vscode emacs intellij
shell terminal 终端: bash zsh powershell
os: linux macos windows ubuntu debian
migration migrate 迁移: alembic flyway
validation validate 校验: pydantic zod
serialization serialize: json protobuf
email mail 邮件: smtp
payment billing 支付: stripe paypal
i18n localization translation locale 翻译
remove delete 删除
install 安装
upgrade bump 升级
version 版本
commit 提交
branch 分支
merge 合并
comment 注释
function method 函数
variable var 变量
parameter argument param arg 参数
script 脚本
port 端口
backup 备份
""".strip().splitlines()


@lru_cache(maxsize=4096)
def other_words(term: str) -> tuple[str, ...]:
    """As terms. Only the lines that may hold it are stemmed, since every start of a process pays for that."""
    lines = (line for line in _LINES if term[:3] in line and term in terms(line.partition(":")[0]))
    return tuple(dict.fromkeys(other for line in lines for other in terms(line) if other != term))
