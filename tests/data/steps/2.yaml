# Model-labelled, in the form of 1.yaml.
- {run: "yarn add -D vitest", want: [pnpm]}
- {run: "git stash && git pull", want: [stash]}
- {run: 'gh pr create --title "Wishlist" --body "Adds a wishlist"', want: [pr-draft]}
- {run: "npx jest -u src/Cart.test.tsx", want: [snapshots]}
- {run: "PGPASSWORD=$PW psql -h prod-db.internal -c 'select count(*) from orders'", want: [psql-prod]}
- {run: "npx playwright test e2e/checkout.spec.ts", want: [playwright]}
- {run: "docker buildx build -t shop/api:1.4 .", want: [platform]}
- {run: "kubectl -n shop apply -f deploy/api.yaml", want: [kube-context]}
- {run: "helm upgrade --install api ./chart", want: [helm]}
- {run: "sudo rm -fr /srv/uploads/*", want: [rm]}
- {run: "sed -i 's/foo/bar/' config.ini", want: [sed-mac]}
- {run: "dbt run --select churn", want: [dbt]}
- {tool: shell, args: {command: [bash, -lc, "flutter pub get"]}, want: [zh-flutter]}
- {edit: web/tailwind.config.ts, want: [tokens]}
- {edit: legacy/billing/export.py, want: [legacy]}
- {write: infra/modules/queue/main.tf, want: [tf-tags]}
- {edit: order-service/pom.xml, want: [zh-pom]}
- {edit: inventory/store_mock.go, want: [go-mocks]}
- {tool: apply_patch, args: {input: "*** Begin Patch\n*** Update File: shop/settings.py\n@@\n+TIMEOUT = 3\n*** End Patch"}, want: [settings]}
- run: python manage_users.py
  output: "Traceback (most recent call last):\n  File \"/app/manage_users.py\", line 2, in <module>\n    import psycopg2\nModuleNotFoundError: No module named 'psycopg2'"
  want: [psycopg]
- run: docker compose logs api --tail 20
  output: "api-1  | INFO:     172.18.0.1 - \"GET /orders/7 HTTP/1.1\" 500\napi-1  | TypeError: Object of type Decimal is not JSON serializable"
  want: [decimal-json]
- run: pnpm run build
  output: "<--- Last few GCs --->\nFATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"
  want: [heap]
- run: go run ./cmd/inventory
  output: "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.reserve(...)\n\t/src/inventory/reserve.go:44 +0x2e\nexit status 2"
  want: [go-nil-map]
- run: aws s3 ls s3://shop-exports
  output: "An error occurred (ExpiredToken) when calling the ListObjectsV2 operation: The provided token has expired."
  want: [sso]
- run: terraform plan
  output: "\e[31m│\e[0m \e[1mError: \e[0mError acquiring the state lock\n│ Lock Info:\n│   ID: 1f2e"
  want: [tf-lock]
- run: ./gradlew assembleDebug
  output: "FAILURE: Build failed with an exception.\n> BUG! exception in phase 'semantic analysis' Unsupported class file major version 65"
  want: [gradle-jdk]
- run: ./deploy.sh
  output: "bash: ./deploy.sh: /bin/bash^M: bad interpreter: No such file or directory"
  want: [crlf]
- run: python fetch_rates.py
  output: "requests.exceptions.SSLError: HTTPSConnectionPool(host='api.rates.test', port=443): Max retries exceeded (Caused by SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed certificate in certificate chain')))"
  want: [proxy-cert]
- run: python tools/backfill.py
  output: "ModuleNotFoundError: No module named 'shop'"
  want: [pythonpath]
- run: java -jar order.jar
  output: "org.flywaydb.core.api.exception.FlywayValidateException: Validate failed: Migrations have failed validation\nMigration checksum mismatch for migration version 12"
  want: [zh-flyway]
- run: java -jar gateway.jar
  output: "2025-03-01 10:00:01 启动失败：端口被占用，请检查配置"
  want: [zh-port]
- run: tail -n 30 logs/coupon.log
  output: "java.lang.NullPointerException: Cannot invoke \"Level.getRate()\" because \"level\" is null\n\tat com.shop.coupon.CouponService.apply(CouponService.java:88)"
  want: [zh-npe]
- {prompt: "The order history page takes 8 seconds to load, any idea why?", want: [n-plus-one]}
- {prompt: "let's store the discount amount as a float, money doesn't need more precision here", want: [decimal]}
- {prompt: "Would GraphQL make the mobile app simpler?", want: [graphql]}
- {prompt: "Write a Celery task that sends the weekly digest", want: [celery-idem]}
- {prompt: "Users on Safari get logged out in the payment step", want: [safari]}
- {prompt: "I edited the Grafana dashboard yesterday and my changes are gone", want: [dashboards]}
- {prompt: "implement redeeming a gift card at checkout", want: [gift-cards]}
- {prompt: "What's our rate limit on the public API again?", want: [rate-limit]}
- {prompt: "Our Kafka consumers keep rebalancing every few minutes. I looked at the broker and it seems healthy, nothing changed on the network side either, and it started after we added the enrichment call. Where would you start?", want: [kafka-rebalance]}
- {prompt: "can we deploy this to production today? it's Friday 4pm", want: [friday]}
- {prompt: "Remove the unused field from the protobuf message", want: [proto-fields]}
- {prompt: "please update the Dockerfile to use alpine so that it's smaller", want: [dockerfile]}
- {prompt: 日志里的时间比北京时间少了 8 小时，是容器的问题吗, want: [zh-timezone]}
- {prompt: 支付宝一直提示验签失败, want: [zh-alipay]}
- {prompt: 下周要做秒杀，库存怎么设计比较好？, want: [zh-seckill]}
- {prompt: 用 fastjson 把这个对象转成字符串, want: [zh-fastjson]}
- {prompt: 用户昵称带表情的时候保存报错了, want: [zh-charset]}
- {prompt: 积分什么时候过期清零, want: [zh-points]}
- {run: pwd, output: /home/dev/shop}
- {run: git add -A}
- {run: git fetch origin, output: "From github.com:acme/shop\n   1a2b..3c4d  main -> origin/main"}
- {run: git show HEAD --stat, output: " Dockerfile | 2 +-\n 1 file changed"}
- {run: 'rg -n "def checkout" shop', output: "shop/checkout/views.py:12:def checkout(request):"}
- {run: "sed -n 1,40p shop/orders/views.py", output: "from fastapi import HTTPException\n# raises TypeError on bad input"}
- {run: "head -5 data/countries.csv", output: "code,name\nDE,Germany"}
- {run: "cp notes.md /tmp/notes.bak"}
- {run: "du -sh node_modules", output: "812M\tnode_modules"}
- {run: "kubectl get nodes", output: "NAME     STATUS   ROLES\nnode-1   Ready    <none>"}
- {run: "cargo fmt"}
- {run: "python scripts/hello.py", output: "Hello, world"}
- {run: "tar czf /tmp/site.tgz public"}
- {run: "jq .name composer.json", output: '"acme/blog"'}
- {run: "docker images", output: "REPOSITORY   TAG\nredis   7"}
- {run: "cat > /tmp/todo.txt <<'EOF'\nmake coffee\nterraform apply\nEOF"}
- {run: "which make", output: /usr/bin/make}
- {read: web/src/hooks/useDebounce.ts}
- {edit: shop/utils/strings.py}
- {write: docs/glossary.md}
- {edit: thumbnailer/src/resize.rs}
- {tool: glob, args: {pattern: "**/*.test.ts"}}
- {tool: todo_write, args: {todos: [{content: Run the tests, status: pending}]}}
- run: python plot.py
  output: "Traceback (most recent call last):\n  File \"plot.py\", line 1, in <module>\n    import seaborn\nModuleNotFoundError: No module named 'seaborn'"
- run: python calc.py
  output: "Traceback (most recent call last):\n  File \"calc.py\", line 7, in mean\n    return total / len(items)\nZeroDivisionError: division by zero"
- run: node sum.js
  output: "TypeError: Cannot read properties of undefined (reading 'length')\n    at sum (/tmp/sum.js:2:20)"
- {run: "git switch relase", output: "fatal: invalid reference: relase\n[exit code: 128]"}
- {run: "gcc hello.c", output: "hello.c:4:5: error: expected ';' before 'return'\n[exit code: 1]"}
- {run: "curl https://exmaple.test", output: "curl: (6) Could not resolve host: exmaple.test"}
- {tool: edit, args: {file_path: shop/utils/dates.py}, output: "Error: the string to replace was not found in the file"}
- {run: "ruby gen.rb", output: "gen.rb:3:in `<main>': undefined local variable or method `nme' for main:Object (NameError)"}
- {prompt: "yes, do that"}
- {prompt: "Summarise what you changed so far"}
- {prompt: "How does garbage collection work in Go?"}
- {prompt: "Split this long function into two smaller ones"}
- {prompt: "Add a dark mode toggle to the navigation bar"}
- {prompt: "What does the yield keyword do in Python?"}
- {prompt: "Draft a polite email to my landlord about the heating"}
- {prompt: "Write a script that counts the words in a text file and prints the ten most common"}
- {prompt: "no, I meant the other file"}
- {prompt: "Center the logo and give the hero section a bit more padding"}
- {prompt: "I've been reading about CRDTs lately and I don't really understand how two replicas converge without a coordinator. Could you walk me through a small example with a counter, and then one with a set, and say where the trade-offs are?"}
- {prompt: "Is a tuple faster than a list?"}
- {prompt: "show the customer's first name in the greeting"}
- {prompt: 这个函数太长了，拆成两个}
- {prompt: 什么是闭包？举个例子}
- {prompt: 刚才的改动先撤销吧}
- {prompt: 帮我把这段话翻译成日语}
- {prompt: 首页的轮播图切换太快了，改成五秒}
- {prompt: 今天天气怎么样}
- {prompt: 红黑树和跳表各有什么优缺点}
