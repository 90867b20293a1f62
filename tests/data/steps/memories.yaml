# Made-up memories of one team's monorepo, by name. Only the text is imported: types and triggers are derived.
osd: run make only with OSD=sdl
pnpm: Use pnpm in this repo, never npm or yarn.
force-push: Never force-push to main; use `git push --force-with-lease` on your own branches only.
commit-style: Commit messages follow Conventional Commits, with the ticket number in the scope.
no-verify: Don't pass --no-verify to git commit, even when the hooks are slow.
rebase: Rebase feature branches onto main instead of merging main into them.
stash: "`git stash` loses the generated protobuf stubs because they are untracked; use `git stash -u`."
submodule: After a fresh clone run `git submodule update --init --recursive`, or the firmware build can't find its HAL.
lfs: Design assets are in Git LFS. If images look like tiny text files, run git lfs pull.
tags: Release tags are signed and look like v2024.06.1.
pr-size: Keep pull requests under 400 changed lines; split refactors from behaviour changes.
pr-draft: Open PRs as drafts with `gh pr create --draft` and let Priya mark them ready.
uv: Python dependencies are managed with uv. Don't use pip install; run `uv add` instead.
pytest-db: The integration tests need Postgres running. Start it with `docker compose up -d db` before `pytest tests/integration`.
pytest-xdist: "`pytest -n auto` deadlocks on the shared SQLite fixture; use -n 2 at most."
asyncio-loop: "\"RuntimeError: Event loop is closed\" in the async tests comes from the session-scoped httpx client; make the fixture function-scoped."
freezegun: Tests that depend on the current time use time-machine, not freezegun.
snapshots: Never update Jest snapshots blindly with -u; read the diff first.
mock-stripe: Tests must never call the real Stripe API; use the stripe-mock container on port 12111.
coverage: CI fails when line coverage drops below 85 percent.
psycopg: "ModuleNotFoundError: No module named 'psycopg2' means the venv is stale; we moved to psycopg 3, so run `uv sync`."
pythonpath: Scripts under tools/ need PYTHONPATH=. or they fail to import the shop package.
pydantic-v2: We are on Pydantic v2, so use model_dump() and not dict().
decimal: Money is always stored as integer cents, never as floats.
utc: All timestamps are stored in UTC and converted to the customer's time zone only in the UI.
naive: "TypeError: can't compare offset-naive and offset-aware datetimes came from datetime.utcnow(); use datetime.now(UTC)."
decimal-json: A TypeError saying that Decimal is not JSON serializable is fixed by passing the response through jsonable_encoder.
keyerror-tenant: KeyError 'tenant_id' in the Celery worker means the task was queued without the tenant header; use enqueue_for_tenant().
alembic-heads: When alembic reports multiple head revisions, run `alembic merge heads` and don't delete either migration.
alembic-edit: Never edit a file in migrations/versions/ once it has been merged; add a new migration.
alembic-enum: alembic revision --autogenerate misses changes to Postgres enums, so add the ALTER TYPE by hand.
index-concurrent: Indexes on the orders table must be created CONCURRENTLY, since a plain CREATE INDEX locks checkout for minutes.
soft-delete: Customers are soft-deleted through the deleted_at column; nothing is ever hard-deleted.
pgbouncer: Production connects through PgBouncer in transaction mode, so prepared statements and advisory locks don't work.
pool: QueuePool limit overflow errors were caused by sessions left open in background tasks; wrap them in session_scope().
replica: Reporting queries go to the read replica, never to the primary.
psql-prod: Never run psql against production without first starting a read-only transaction.
dump: Take database dumps with `pg_dump -Fc --no-owner`; plain SQL dumps take hours to restore.
redis-flush: Never run redis-cli FLUSHALL on staging, because the Celery queues live in the same instance.
cache-ttl: Product listings are cached in Redis for five minutes and invalidated on price changes.
celery-idem: Celery tasks must be idempotent, because the broker redelivers after a worker restart.
webhook-sig: Stripe webhook signatures must be verified against the raw request body, before any JSON parsing.
refunds: Refunds above 500 euros need a second approver in the admin panel.
vat: VAT is rounded per invoice line, not on the total, to match the accountant's software.
pagination: List endpoints use cursor pagination; we rejected offset pagination because it skips rows under load.
api-version: Breaking API changes go under a new /v2 prefix, and v1 stays frozen.
rate-limit: The public API is rate limited to 120 requests a minute per API key.
jwt: Access tokens are JWTs that expire after 15 minutes; refresh tokens rotate on every use.
passwords: Passwords are hashed with argon2id; the bcrypt path exists only for legacy accounts.
openapi: openapi.yaml is generated from the FastAPI routes. Don't edit it; run `make openapi`.
settings: Every new setting in shop/settings.py also needs an entry in .env.example.
dotenv: Never commit .env or print its contents; it holds live credentials.
logging: Log with structlog as key-value pairs, and never use print for debugging output in committed code.
pii: Email addresses and phone numbers must never appear in logs or Sentry events.
ruff: Format Python with ruff format, not black.
mypy: "mypy reports false errors after switching branches; delete .mypy_cache and run it again."
docstrings: Docstrings follow the Google style.
type-hints: I like type hints on every function signature, including private helpers.
brief: Keep answers short and skip the closing summary.
emoji: No emojis in code, comments or commit messages.
ask-deps: Ask me before adding any new third-party dependency.
british: User-facing copy uses British spelling.
legacy: Don't touch anything under legacy/billing/; the finance team owns it.
invoice-pdf: Invoice PDFs are rendered by WeasyPrint in shop/invoices/render.py, and it needs the Noto fonts for Chinese names.
cart: shop/cart/pricing.py applies coupons before shipping; changing that order broke free-shipping thresholds once.
flags: Feature flags live in Unleash and must be removed within two releases of full rollout.
emails: Transactional emails are sent through Postmark; locally they land in Mailpit on port 8025.
search: Product search runs on Meilisearch; we dropped Elasticsearch because of its memory use.
uploads: Uploaded images go straight to S3 with presigned URLs and never pass through the API server.
csv-bom: CSV exports need a UTF-8 BOM, or Excel garbles the customer names.
seed: Reset local data with `./scripts/seed.sh --fresh`; without the flag it duplicates every product.
node-version: The frontend needs Node 20; on Node 18 vite crashes with "crypto.hash is not a function".
heap: "`pnpm build` runs out of heap on CI; set NODE_OPTIONS=--max-old-space-size=6144."
lockfile: ERR_PNPM_OUTDATED_LOCKFILE in CI means someone edited package.json without running pnpm install.
port-5173: If port 5173 is already in use, an old dev server is still running; kill it instead of picking another port, since OAuth callbacks are tied to it.
ts2345: TS2345 on the generated API client means the types are stale; run `pnpm gen:api`.
ts-any: Never use `any` or @ts-ignore in TypeScript; use unknown and narrow it.
named-exports: Prefer named exports to default exports in React components.
zustand: We chose Zustand over Redux for client state.
react-query: Server data is fetched with TanStack Query, never in useEffect.
tailwind: Style with Tailwind utility classes; no CSS modules or styled-components.
tokens: Colours come from the design tokens in tailwind.config.ts; don't add raw hex values.
hydration: The hydration mismatch on the checkout page came from formatting prices with the browser locale; pass the locale explicitly.
i18n: New UI strings go in web/locales/en.json only; the other languages are synced from Crowdin.
a11y: Icon-only buttons need an aria-label.
dayjs: Use date-fns for dates in the frontend; moment is banned for its bundle size.
bundle: The main JavaScript bundle has a budget of 250 kB gzipped.
playwright: Run Playwright with `--workers=1` locally, because the tests share one seeded account.
playwright-browsers: "When Playwright says \"Executable doesn't exist\", run `pnpm exec playwright install chromium`."
testids: End-to-end tests select elements by role or data-testid, never by CSS class.
eslint: eslint takes four minutes on the whole repo; pass only the changed files.
storybook: Every shared component in web/src/ui/ needs a Storybook story.
cors: CORS errors in local development mean you opened 127.0.0.1; only localhost is on the allow list.
safari: Safari drops our session cookie inside the payment iframe unless it is SameSite=None and Secure.
watchers: ENOSPC from the file watcher isn't about disk space; raise fs.inotify.max_user_watches.
dockerfile: The Dockerfile must stay on python:3.12-slim; Alpine breaks the WeasyPrint wheels.
platform: On Apple Silicon, docker build needs --platform linux/amd64 or the image won't start on the cluster.
exec-format: "\"exec format error\" in a pod means the image was built for arm64."
compose-down: Never run `docker compose down -v`; it wipes the local database volume.
prune: When Docker says no space left on device, `docker builder prune` frees enough; don't prune volumes.
compose-file: Local overrides go in docker-compose.override.yml, which is git-ignored.
kube-context: Check the current context before any `kubectl apply`; the default one is production.
oom: The worker pod gets OOMKilled during the nightly export unless its memory limit is at least 2Gi.
imagepull: ImagePullBackOff on staging usually means the ECR pull secret expired; rerun the refresh-ecr job.
helm: Always pass --atomic to helm upgrade so a failed release rolls back.
helm-values: Secrets in deploy/values-prod.yaml are encrypted with sops; edit it only through sops.
tf-apply: Never run terraform apply from a laptop; Atlantis applies after the PR is approved.
tf-lock: "\"Error acquiring the state lock\" means a cancelled CI job left the lock; check with Marco before force-unlock."
tf-tags: Every AWS resource in *.tf files needs the cost-center tag.
sso: ExpiredToken from the AWS CLI means the SSO session ended; run `aws sso login --profile shop-dev`.
region: Customer data must stay in eu-central-1 for GDPR reasons.
friday: No production deploys on Friday afternoons.
canary: Deploys go to a 5 percent canary for 20 minutes before the full rollout.
rollback: To roll back a release, revert the image tag in the gitops repo and let Argo CD sync.
actions-pin: Actions in .github/workflows/ are pinned by commit SHA, not by tag.
ci-cache: The CI cache key includes the lockfile hash, so bump CACHE_VERSION to force a clean build.
nginx: After changing nginx.conf, check it with `nginx -t` before reloading.
body-size: 413 Request Entity Too Large on uploads comes from the ingress; raise the proxy-body-size annotation.
cert: TLS certificates are renewed by cert-manager; the one for the legacy domain is manual and expires each March.
oncall: On-call alerts go to PagerDuty only for checkout and payment errors; the rest go to Slack.
dashboards: Grafana dashboards are provisioned from JSON in ops/grafana, so edits in the UI get overwritten.
backups: Database backups run nightly at 02:00 UTC and are kept for 35 days.
vpn: The staging database is reachable only over the WireGuard VPN; a connection timeout usually means it is off.
proxy-cert: Behind the office proxy, certificate verify failed is fixed by pointing REQUESTS_CA_BUNDLE at the corporate root.
go-race: Run go test with -race; the inventory service has had data races before.
go-private: "`go mod tidy` fails with 410 Gone for our own modules unless GOPRIVATE is set."
go-errors: In Go, wrap errors with fmt.Errorf and %w, and don't log and return the same error.
go-mocks: Mocks in the inventory service come from `go generate ./...`; never edit *_mock.go by hand.
go-nil-map: The "assignment to entry in nil map" panic in the reservation code came from the zero-value Warehouse struct; use NewWarehouse.
proto: After editing any .proto file, run `buf generate` and commit the stubs.
proto-fields: Never reuse a protobuf field number; mark removed ones as reserved.
grpc-deadline: Every gRPC call needs a deadline; the default between services is two seconds.
kafka-key: Order events are keyed by order id in Kafka, so that they stay in sequence.
kafka-rebalance: The consumer group kept rebalancing because batches took longer than max.poll.interval.ms; we lowered max.poll.records to 50.
clippy: Run `cargo clippy --all-targets -- -D warnings` before pushing Rust changes.
unwrap: No unwrap() in Rust library code; return errors with thiserror.
openssl: cargo build fails on openssl-sys unless pkg-config and libssl-dev are installed.
e0502: E0502 in the thumbnail cache was solved by cloning the key before the mutable borrow.
cargo-lock: Cargo.lock is committed, because the thumbnailer is a binary.
gradle-jdk: The Android app builds only with JDK 17; newer ones give "Unsupported class file major version".
gradle-daemon: If Gradle hangs at configuring, stop the daemons with `./gradlew --stop`.
keystore: The release keystore is in 1Password and must never be checked in.
pods: After changing the Podfile, run `pod install --repo-update` and open the workspace, not the project.
min-ios: The iOS app supports iOS 15 and later.
adb: INSTALL_FAILED_UPDATE_INCOMPATIBLE means the store build is on the phone; uninstall it first.
cmake: Configure the firmware with `cmake --preset arm-debug`; building in the source tree breaks the linker script.
malloc: No dynamic allocation in the firmware's interrupt handlers.
crlf: Shell scripts checked out on Windows get CRLF endings and fail with bad interpreter; .gitattributes forces LF.
win-config: On the Windows build agent the signing config is C:\build\agent\signing.json, and it must stay UTF-16.
pwsh-policy: PowerShell refuses to run our scripts until you set the execution policy to RemoteSigned for the current user.
long-paths: Checkout fails on Windows with "Filename too long" unless core.longpaths is true.
gbk: UnicodeDecodeError with the gbk codec on Windows is fixed by passing encoding="utf-8" to open().
rm: Never use rm -rf on the uploads directory; it is a bind mount of real customer files.
sed-mac: "`sed -i` needs an empty suffix argument on macOS, so our scripts use perl -pi instead."
changelog: Every user-visible change gets a line in CHANGELOG.md under Unreleased.
adr: Architecture decisions are written up as ADRs in docs/adr/, numbered in sequence.
mkdocs: Preview the docs with `mkdocs serve --strict`, which catches broken links.
diagrams: Draw diagrams in Mermaid, so they can be reviewed as text.
publish: The SDK is published by the release workflow; never run npm publish by hand.
notebooks: Clear the outputs of *.ipynb files before committing them.
dbt: Run dbt with `--target dev`; the default target writes to the finance schema.
parquet: The analytics exports are Parquet files partitioned by day.
cuda: CUDA out of memory while training the recommender goes away with batch size 64 and gradient accumulation.
random-seed: Training runs fix the random seed at 1234 so that results can be compared.
pandas: SettingWithCopyWarning in the churn report was a real bug; use .loc for the assignment.
jira: Use the mcp__jira__create_issue tool only with the SHOP project key, and never assign anyone.
fetch-docs: WebFetch can't reach the internal wiki; ask me to paste the page.
owner-payments: Lena owns the payments service, and reviews every change to it.
standup: The team's stand-up is at 09:45 Berlin time.
monorepo: We keep one monorepo, because cross-service changes must land atomically.
graphql: We decided against GraphQL; the mobile apps use the same REST API as the web.
uuid: Primary keys are UUIDv7, generated in the application.
n-plus-one: The slow order history page was an N+1 query on line items, fixed with selectinload.
sku: SKUs are case-insensitive and stored upper-case.
stock: Stock is reserved for 15 minutes when checkout starts, then released by a sweeper.
gift-cards: Gift card balances are a ledger of append-only entries, never an updated column.
dhl: The DHL sandbox returns HTTP 200 with an error body, so always check the status field.
sitemap: The sitemap is rebuilt every night and excludes products that are out of stock.
admin-2fa: Admin accounts require two-factor authentication, including on staging.
flaky-ws: test_ws_reconnect is flaky on CI because of a 100 ms sleep; rerun it once before investigating.
conftest: Fixtures shared between suites belong in tests/conftest.py, and must not touch the network.
precommit: If pre-commit fails on the detect-secrets hook, update the baseline rather than skipping the hook.
vscode: Don't commit changes to .vscode/settings.json.
ssh-bastion: Reach the production hosts with `ssh -J bastion`; direct connections are dropped.
cron: Scheduled jobs are Kubernetes CronJobs; nothing goes in a crontab.
ffmpeg: Product videos are transcoded with ffmpeg using -movflags +faststart, or they won't stream on iOS.
zh-reply: 回复我的时候用中文，代码注释用英文。
zh-mirror: pip 安装超时的话，换成公司内部的镜像源再试。
zh-mvn: 打包订单服务要用 `mvn package -DskipTests -Pprod`，不加 prod 会连到测试库。
zh-lombok: 编译报“找不到符号”一般是 Lombok 的注解处理没开，不是代码的问题。
zh-npe: 优惠券服务的 NullPointerException 是因为老用户没有会员等级，取值前要判空。
zh-mybatis: 修改 OrderMapper.xml 之后必须重启服务，热加载不会生效。
zh-sql: MyBatis 里禁止用 ${} 拼接 SQL，一律用 #{} 防止注入。
zh-nacos: 配置都放在 Nacos 里，不要往 application.yml 里写数据库密码。
zh-lock: 扣库存用 Redis 分布式锁，过期时间 10 秒，必须在 finally 里释放。
zh-shard: 订单表按用户 ID 分了 64 张表，查询必须带上分片键。
zh-deadlock: 批量更新库存出现 Deadlock found 是因为加锁顺序不一致，先按商品 ID 排序再更新。
zh-charset: MySQL 建表统一用 utf8mb4，否则昵称里的表情存不进去。
zh-wxpay: 微信支付回调可能重复推送，必须按商户订单号做幂等。
zh-alipay: 支付宝沙箱验签失败通常是把应用公钥当成了支付宝公钥。
zh-miniapp: 小程序主包不能超过 2MB，新页面一律放到分包里。
zh-appjson: 新增小程序页面要同时在 app.json 里注册，否则跳转会白屏。
zh-sms: 短信验证码 5 分钟内有效，同一手机号每天最多发 10 条。
zh-cloud: 国内环境部署在腾讯云上海区，静态资源走 CDN。
zh-release: 国内版每周二晚上发版，发版前要在群里通知测试同学。
zh-branch: 分支命名用 feature/工单号-简述，不要用拼音。
zh-jenkins: 改 Jenkinsfile 之前先在测试流水线上回放，不要直接提交。
zh-supervisor: 重启爬虫用 `supervisorctl restart crawler`，不要直接 kill 进程。
zh-crawl: 爬取竞品价格时每秒最多一个请求，并且要遵守 robots 协议。
zh-excel: 导出大批量 Excel 用 EasyExcel 流式写入，POI 会内存溢出。
zh-id: 身份证号和手机号入库前要加密，页面上展示时脱敏。
zh-long: 雪花 ID 返回给前端要转成字符串，不然 JS 会丢精度。
zh-mq: RocketMQ 消费失败最多重试 3 次，之后进死信队列人工处理。
zh-timezone: 容器里的时间差 8 小时是因为没有设置 TZ=Asia/Shanghai。
zh-vue: 管理后台用 Vue 3 组合式 API，不要再写选项式。
zh-table: 后台的表格统一用封装好的 ProTable 组件，不要直接用 el-table。
zh-eacces: 全局安装报 EACCES 不要用 sudo，改用 nvm 管理 Node。
zh-port: 启动网关提示“端口被占用”时，先查 8848 是不是被本地的 Nacos 占了。
zh-flyway: Flyway 报 checksum mismatch 说明有人改了已执行的脚本，要还原脚本而不是 repair。
zh-log: 日志里必须带 traceId，方便在链路追踪里排查。
zh-unit: 单元测试不要连真实数据库，用 H2 内存库。
zh-points: 积分每年 12 月 31 日清零，提前 30 天发站内信提醒。
zh-seckill: 秒杀活动的库存提前预热到 Redis，下单走消息队列削峰。
zh-fapiao: 电子发票通过百望云开具，红冲只能在当月操作。
zh-oss: 用户头像上传后要先过内容审核，审核通过才能展示。
zh-pom: 依赖版本统一写在父 pom.xml 的 dependencyManagement 里，子模块不要写版本号。
zh-fastjson: 禁止使用 fastjson，序列化统一用 Jackson。
zh-flutter: 跑 flutter pub get 之前要先设置 PUB_HOSTED_URL，不然会卡住。
zh-rsync: 用 rsync 同步静态资源时不要加 --delete，上次把线上图片删了。
zh-gray: 新功能先对内部员工灰度，再按城市逐步放量。
zh-errcode: 接口错误码是六位数字，前两位表示业务模块。
zh-holiday: 大促期间封网，双十一前后一周不允许上线。
prisma-generate: After changing prisma/schema.prisma, run npx prisma generate, otherwise the client types are out of date.
prisma-p2002: P2002 from Prisma on signup is the unique constraint on email; return 409 rather than retrying.
next-image: next/image refuses remote hosts that aren't listed under images.remotePatterns in next.config.js.
window-ssr: "ReferenceError: window is not defined happens when the chart library is imported on the server; load it with a dynamic import and ssr: false."
econnrefused: ECONNREFUSED 127.0.0.1:6379 during the notifier's tests means Redis isn't up. Start it with brew services start redis.
enoent-gen: If the docs site build dies with ENOENT, the generated reference is missing; run the codegen step first.
eaddrinuse: EADDRINUSE on 4000 is the leftover mock gateway.
esm: The notifier is ESM only. require() of it throws ERR_REQUIRE_ESM, so use import.
turbo: Turborepo caches stale results when an environment variable isn't declared in turbo.json.
tsconfig: Keep strict mode on in tsconfig.json, even if it makes a migration slower.
rails-console: Use the sandbox flag when opening a Rails console on production.
bundler: bundle install fails to compile nokogiri on the new Macs unless the Xcode command line tools are installed.
rubocop: Don't run rubocop -A on the whole helpdesk app; it rewrote the SQL heredocs last time.
sidekiq: Sidekiq job arguments must be plain ids, never ActiveRecord objects.
dotnet-ef: The warehouse scanner's schema changes go through dotnet ef migrations add, with the startup project set to Scanner.Api.
cs8618: CS8618 warnings are errors in the scanner; mark the property required instead of using the null-forgiving operator.
ansible: Run ansible-playbook with --check --diff first and limit it to one host.
airflow: Airflow DAG files must not query the database at import time, because the scheduler parses them every 30 seconds.
spark-skew: The sessions job in Spark was slow because of skew on anonymous users; salting the join key fixed it.
bigquery: Always filter BigQuery tables by the partition column; a full scan of events costs about 40 dollars.
mongo: The reviews collection in MongoDB has a TTL index, so drafts vanish after 30 days.
rabbit: Messages that fail five times go to the dead-letter exchange in RabbitMQ.
oauth-redirect: Google sign-in gives redirect_uri_mismatch on preview deployments, since only the staging domain is registered.
csrf: The 403 on the contact form was a missing CSRF token after the page was cached by the CDN.
push: Push notifications are never sent between 22:00 and 08:00 in the recipient's time zone.
thumbnails: Thumbnails are WebP at 320 and 640 pixels wide.
retry: Outgoing HTTP calls retry three times with exponential backoff and jitter, but never on a 4xx.
gpg: When git says gpg failed to sign the data, export GPG_TTY=$(tty) and try again.
ssh-key: Permission denied (publickey) when pushing means the YubiKey isn't plugged in.
index-lock: A leftover .git/index.lock comes from the editor's git integration; it is safe to delete when nothing is running.
segfault: The barcode library segfaults when it is loaded after OpenCV; import it first.
locale: Sorting tests pass on macOS but fail on Linux unless LC_ALL=C is set.
tabs: Indent Go and Makefiles with tabs, everything else with two spaces.
plan-first: For any change touching more than three files, show me a plan before you start editing.
tdd: When fixing a bug, write a failing regression test first.
license: GPL-licensed libraries can't be shipped in the mobile apps.
zh-gorm: GORM 用结构体更新时会忽略零值字段，要改用 map 或者 Select。
zh-es: 商家搜索的分词用 IK，改了词典要重建索引。
zh-ws: 客服聊天的 WebSocket 每 30 秒发一次心跳，否则会被负载均衡断开。
zh-keepalive: 后台列表页用了 keep-alive，返回时不会触发 onMounted，刷新逻辑要写在 onActivated 里。
zh-conda: 算法组的机器上先执行 conda activate rec，再跑训练脚本。
zh-too-many: 压测时报 Too many open files，把 ulimit 调到 65535 就好了。
zh-amap: 高德地图用的是 GCJ-02 坐标，和 GPS 坐标要先转换，不然会偏几百米。
zh-refund: 退款必须原路退回，不能退到余额。
