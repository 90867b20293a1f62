# Model-labelled. `want` names the memories that would be right; a step without it should get no text.
# `run` is a shell command; `edit`, `read` and `write` are a file's path.
- {run: make -j8, want: [osd]}
- {run: cd web && npm install react-hook-form, want: [pnpm]}
- {run: git push -f origin main, want: [force-push]}
- {run: 'git commit -m "wip" --no-verify', want: [no-verify]}
- {run: pip install requests-cache, want: [uv]}
- {run: python -m pytest -n auto tests/unit, want: [pytest-xdist]}
- {run: uv run alembic revision --autogenerate -m "add refund status", want: [alembic-enum]}
- {run: redis-cli -h staging-redis FLUSHALL, want: [redis-flush]}
- {run: black shop/, want: [ruff]}
- {run: docker compose down -v && docker compose up -d, want: [compose-down]}
- {run: terraform -chdir=infra/prod apply -auto-approve, want: [tf-apply]}
- {run: go test ./inventory/..., want: [go-race]}
- {run: mvn clean package, want: [zh-mvn]}
- {run: rsync -avz --delete dist/ web01:/srv/static/, want: [zh-rsync]}
- {run: bash scripts/seed.sh, want: [seed]}
- {edit: /home/dev/shop/migrations/versions/3fa1_add_orders.py, want: [alembic-edit]}
- {edit: Dockerfile, want: [dockerfile]}
- {edit: 'D:\work\shop\order\src\main\resources\mapper\OrderMapper.xml', want: [zh-mybatis]}
- {write: api/inventory/v1/stock.proto, want: [proto, proto-fields]}
- {edit: .github/workflows/ci.yml, want: [actions-pin]}
- {read: /home/dev/shop/.env, want: [dotenv]}
- {tool: mcp__jira__create_issue, args: {summary: Fix the login page}, want: [jira]}
- run: python -m shop.reports.daily
  output: "Traceback (most recent call last):\n  File \"/app/shop/reports/daily.py\", line 41, in main\n    if order.created < cutoff:\nTypeError: can't compare offset-naive and offset-aware datetimes"
  want: [naive]
- run: uv run alembic upgrade head
  output: "ERROR [alembic.util.messaging] Multiple head revisions are present for given argument 'head'; please specify a specific target revision"
  want: [alembic-heads]
- run: pnpm dev
  output: "error when starting dev server:\nError: Port 5173 is already in use\n    at Server.onError (file:///web/node_modules/vite/dist/node/chunks/dep.js:25119:18)"
  want: [port-5173]
- run: pnpm tsc --noEmit
  output: "src/pages/Cart.tsx(31,18): error TS2345: Argument of type 'string' is not assignable to parameter of type 'CartId'."
  want: [ts2345]
- run: kubectl get pods -n staging
  output: "NAME          READY   STATUS             RESTARTS   AGE\napi-7d9f      0/1     ImagePullBackOff   0          4m\nweb-55c1      1/1     Running            0          2d"
  want: [imagepull]
- run: python load_test.py
  output: "sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 overflow 10 reached, connection timed out, timeout 30.00"
  want: [pool]
- run: curl -F file=@big.zip https://staging.shop.test/upload
  output: "<html>\n<head><title>413 Request Entity Too Large</title></head>\n</html>"
  want: [body-size]
- run: python train.py --epochs 3
  output: "torch.cuda.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB"
  want: [cuda]
- tool: pwsh
  args: {command: .\scripts\setup.ps1}
  output: "File C:\\shop\\scripts\\setup.ps1 cannot be loaded because running scripts is disabled on this system. For more information, see about_Execution_Policies."
  want: [pwsh-policy]
- run: mvn compile
  output: "[ERROR] /order/src/main/java/Order.java:[18,21] 找不到符号\n[ERROR]   符号:   方法 getId()\n[INFO] BUILD FAILURE"
  want: [zh-lombok]
- run: java -jar stock-job.jar
  output: "com.mysql.cj.jdbc.exceptions.MySQLTransactionRollbackException: Deadlock found when trying to get lock; try restarting transaction"
  want: [zh-deadlock]
- {prompt: "Add a handler for the Stripe webhook that marks invoices as paid", want: [webhook-sig]}
- {prompt: "I need an index on orders.customer_id, can you write the migration?", want: [index-concurrent]}
- {prompt: "add pagination to the list endpoint for suppliers", want: [pagination]}
- {prompt: "Customers say the CSV export shows garbage in Excel", want: [csv-bom]}
- {prompt: "Should we bring in Redux for the wishlist state?", want: [zustand]}
- {prompt: "the last release is broken, how do I roll back?", want: [rollback]}
- {prompt: "Why is the VAT on this invoice off by one cent?", want: [vat]}
- {prompt: "I'm getting CORS errors when I run the app locally", want: [cors]}
- {prompt: "How long are database backups kept?", want: [backups]}
- {prompt: 帮我写一下微信支付的回调接口, want: [zh-wxpay]}
- {prompt: 前端拿到的订单 ID 最后几位变成 0 了，是不是精度问题, want: [zh-long]}
- {prompt: 运营要导出五十万行的 Excel，帮我实现一下, want: [zh-excel]}
- {prompt: 给小程序加一个会员中心页面, want: [zh-miniapp, zh-appjson]}
- {prompt: 短信验证码的有效期是多久？, want: [zh-sms]}
- {run: ls -la, output: "total 48\ndrwxr-xr-x 9 dev dev 4096 .\n-rw-r--r-- 1 dev dev 812 Dockerfile\n-rw-r--r-- 1 dev dev 90 .env"}
- {run: git status, output: "On branch main\nChanges not staged for commit:\n\tmodified:   shop/orders/views.py"}
- {run: git log --oneline -5, output: "a1b2c3d fix: TypeError in cart\n9f8e7d6 feat: add refunds"}
- {run: git diff HEAD~1 --stat}
- {run: 'grep -rn "ENOSPC" src/', output: "src/errors.ts:4:  ENOSPC: 'disk full',"}
- {run: cat shop/orders/models.py, output: "class OrderError(Exception):\n    pass\nraise KeyError('missing')"}
- {run: 'find . -name "*.md" | head'}
- {run: mkdir -p shop/wishlist && touch shop/wishlist/__init__.py}
- {run: 'python -c "print(2**32)"', output: "4294967296"}
- {run: docker ps, output: "CONTAINER ID   IMAGE   STATUS\n1f2e   postgres:16   Up 2 hours"}
- {run: node --version, output: v20.11.0}
- {run: 'echo "remember to run terraform apply later"'}
- {run: curl -s localhost:8000/health, output: '{"status":"ok","errors":0}'}
- {run: wc -l shop/wishlist/*.py}
- {run: git checkout -b feature/wishlist}
- {run: rm /tmp/scratch.txt}
- {run: go version, output: go version go1.22.1 linux/amd64}
- {run: pnpm list zod}
- {read: shop/wishlist/service.py, output: "def add(item):\n    raise ValueError('duplicate')"}
- {edit: web/src/pages/About.tsx}
- {write: tests/unit/test_slugify.py}
- {read: README.md}
- {edit: 'C:\Users\li\shop\admin\src\views\Help.vue'}
- {tool: grep, args: {pattern: TODO, path: shop}}
- {tool: web_search, args: {query: python slugify unicode}}
- run: python scratch.py
  output: "Traceback (most recent call last):\n  File \"scratch.py\", line 3, in <module>\n    total = 1 + name\nTypeError: unsupported operand type(s) for +: 'int' and 'str'"
- run: python demo.py
  output: "Traceback (most recent call last):\n  File \"demo.py\", line 9, in <module>\n    print(colours['teal'])\nKeyError: 'teal'"
- {run: cat notes.txt, output: "cat: notes.txt: No such file or directory\n[exit code: 1]"}
- {run: htop, output: "bash: htop: command not found\n[exit code: 127]"}
- {run: node play.js, output: "ReferenceError: foo is not defined\n    at Object.<anonymous> (/tmp/play.js:1:1)"}
- {prompt: "thanks, that looks good"}
- {prompt: continue}
- {prompt: "What's the difference between a mutex and a semaphore?"}
- {prompt: "Rename the variable tmp to remaining in this function"}
- {prompt: "Write a function that reverses a linked list"}
- {prompt: "Can you explain what this regex does?"}
- {prompt: "Make the footer links open in a new tab"}
- {prompt: "Sort the countries in the dropdown alphabetically"}
- {prompt: "In which order are Python decorators applied?"}
- {prompt: "go ahead and make the change, then show me the diff"}
- {prompt: "What is the time complexity of binary search?"}
- {prompt: "The heading on the about page has a typo, please fix it"}
- {prompt: 好的，继续}
- {prompt: 帮我解释一下这段代码是干什么的}
- {prompt: 写一个快速排序的例子}
- {prompt: 把这个按钮往右移一点}
- {prompt: 进程和线程有什么区别？}
