# Model-labelled: developer notes, each with messages that need it without naming it.
# `messages` mostly give a symptom; `tasks` ask for the work, in the note's language and the other.
# `query` is what someone might type into search. Every second pair of notes is held out.
- title: Shipping a release
  tags: [ops]
  text: Bump the version in pyproject.toml, tag vX.Y.Z on main and wait for the image build. Promote to staging with `make promote ENV=staging`, let the canary run for 20 minutes, then promote to prod. Never on a Friday afternoon.
  hints: deploy, go live, push to production, 发版, 上线
  query: deploy
  messages: [get 3.1 out to production, "can we push this to customers today?", 把新版本部署到线上]
  tasks: ["time to cut 2.4 and get it to users", "准备发 2.4 版本了"]
- title: 数据库迁移的规矩
  tags: [db]
  text: 迁移文件用 alembic 自动生成后必须人工检查。大表加列不能带默认值，会锁表；先加可空列，分批回填，再加约束。索引一律 CONCURRENTLY。
  hints: 改表结构, 加字段, schema change, add column
  query: schema change
  messages: [给 orders 表加一个 refund_reason 字段, add a NOT NULL column to the users table, 查询太慢了，给 created_at 建个索引吧]
  tasks: ["帮我写个脚本改一下用户表的结构", "I need to alter the schema of the payments table"]
- title: Why checkout tests fail around midnight
  text: test_checkout_totals builds dates with datetime.now() in local time while the fixtures are UTC, so it goes red between 00:00 and 08:00 Beijing time. Freeze the clock with time-machine instead of retrying.
  query: flaky test
  messages: ["the nightly CI run is red again on the checkout suite but it passes on my laptop", 结账那个测试凌晨老是挂，白天又好了, "FAILED tests/test_checkout.py::test_checkout_totals - AssertionError: assert '2026-03-01' == '2026-03-02'"]
  tasks: ["fix the flaky checkout test", "结算的单测时好时坏，修一下"]
- title: 飞书机器人通知
  tags: [告警]
  text: 告警通过飞书群机器人发送，webhook 地址放在 FEISHU_HOOK 环境变量里。每分钟最多 100 条，超过会被静默丢弃；卡片消息需要签名，时间戳误差不能超过一小时。
  query: 告警通知
  messages: [构建失败的时候往群里发条消息, some of our alerts never show up in the Lark chat, 为什么高峰期有些报警群里收不到]
  tasks: ["把监控报警接到飞书群里", "send our alerts to the Feishu group"]
- title: Money is stored in minor units
  text: All amounts are integers in cents (fen for CNY). Round half to even, once, at the invoice line. Never use floats for prices; JPY has no minor unit.
  hints: rounding error, off by a cent, price calculation, 金额, 精度
  query: currency rounding
  messages: [the invoice total is off by one cent from the sum of its lines, 写一个计算八五折后价格的函数, "add a 7.5% tax to the cart amount"]
  tasks: ["add a price field to the product model", "商品的价格字段用什么类型存"]
- title: 内网 npm 源
  text: 公司网络连不上官方源，要用内部的 Verdaccio。在 .npmrc 里配置 registry，@acme 开头的私有包还需要 NPM_TOKEN。只用 pnpm，不要提交 package-lock.json。
  query: package registry
  messages: [装依赖一直超时, "npm install gives 404 for @acme/ui-kit", 帮我把 dayjs 加到前端依赖里]
  tasks: ["安装前端的依赖包", "set up the JavaScript packages on my new laptop"]
- title: Redis evicts sessions under load
  text: Sessions and the page cache share one Redis with allkeys-lru. When the cache fills, session keys are evicted and people get signed out. Keep sessions in the second instance, which has noeviction.
  query: logged out
  messages: [users say they randomly get logged out during the sale, 大促的时候用户总是莫名其妙掉登录, why do people have to log in again when traffic is high]
  tasks: ["move the page cache to a different Redis", "我想调整 Redis 的淘汰策略"]
- title: 微信支付回调
  tags: [支付]
  text: 微信的支付结果通知会重复发送，最多 15 次，处理必须幂等，用 out_trade_no 去重。五秒内要返回成功，耗时的逻辑丢进队列。验签用平台证书，不是商户证书。
  hints: 重复发货, 重复入账, duplicate payment notification
  query: payment callback
  messages: [有个用户付了一次钱却收到两份积分, an order paid through WeChat was fulfilled twice, 支付通知验签总是失败]
  tasks: ["实现微信付款成功后的通知处理", "handle the WeChat Pay notification"]
- title: Docker images on Apple silicon
  text: The cluster runs amd64. Images built on an M-series Mac die with "exec format error". Build with `docker buildx build --platform linux/amd64`.
  query: arm build
  messages: ["the container I built on my MacBook crashes right away on the server", "standard_init_linux.go:228: exec user process caused: exec format error", 我在 M2 上打的镜像到集群里起不来]
  tasks: ["build the container on my Mac and push it", "在苹果电脑上构建镜像"]
- title: 导出 CSV 给财务
  text: 财务用 Excel 打开导出的文件，所以必须带 UTF-8 BOM，否则中文是乱码。订单号前面加制表符，避免变成科学计数法。超过十万行要分文件。
  query: 乱码
  messages: [下载的报表打开全是看不懂的符号, add a button that downloads the orders as a spreadsheet, 表格里的订单号都变成 1.2E+17 了]
  tasks: ["做一个导出对账表格的功能", "export last month's orders as a CSV for accounting"]
- title: Commit and branch conventions
  text: Conventional Commits with the ticket in the footer. Branches are named feat/PAY-123-short-name. We squash-merge, and never force-push to main. A pull request needs one approval from the owning team.
  query: git workflow
  messages: [commit this and open a PR, 帮我建个分支把这些改动提交了, what should I call the branch for this ticket]
  tasks: ["write the commit message for these changes", "提个合并请求"]
- title: 国际化文案
  text: 界面上的文字不能写死在组件里，统一放在 locales/zh-CN.json 和 en.json，用 t() 引用。新增 key 之后跑 pnpm i18n:check。繁体由脚本从简体生成，不要手改。
  hints: 翻译, 按钮文字, label, translation, copy change
  query: translation
  messages: [把提交按钮上的字改成“确认下单”, the settings page still shows Chinese for English users, 我们要支持日语了，需要改哪些地方]
  tasks: ["给这个页面加上英文版", "translate the checkout page"]
- title: Stripe webhooks need the raw body
  text: Signature checks fail if the JSON middleware parses the request first. Mount /hooks/stripe before express.json() and use express.raw. Locally, forward events with `stripe listen`.
  query: signature verification
  messages: ["No signatures found matching the expected signature for payload", subscription events from our card processor all get a 400, Stripe 的回调一直验签不通过]
  tasks: ["add a handler for Stripe's invoice.paid event", "接一下 Stripe 的事件通知"]
- title: 线上服务器怎么登录
  text: 生产机器不能直连，先连 VPN，再通过堡垒机 jump.internal 跳转，需要动态口令。只读账号是 viewer，sudo 权限要提工单，有效期四小时。
  query: ssh access
  messages: [ssh to prod-web-2 just times out, 我想上生产机器看一眼进程, 连不上正式环境的主机]
  tasks: ["我要登到生产服务器上排查问题", "get me a shell on the production machine"]
- title: Search index is rebuilt behind an alias
  text: Elasticsearch mappings cannot change in place. Create products_vN, run scripts/reindex.py, then swap the `products` alias. It takes about 40 minutes, and writes go to both meanwhile.
  query: reindex
  messages: [make the brand field filterable in product search, 商品搜索要换一个分词器, "mapper [price] cannot be changed from type [text] to [float]"]
  tasks: ["change the Elasticsearch mapping for products", "重建一下商品的搜索索引"]
- title: 小程序包体积
  text: 主包不能超过 2MB，现在是 1.9MB。新页面一律放分包，图片传到 CDN，不要引入 lodash 和 moment。上传前在开发者工具里看代码依赖分析。
  query: bundle size
  messages: [上传微信的时候提示代码包太大, add a coupon page to the mini program, 小程序里想加几张 banner 图]
  tasks: ["给小程序新增一个页面", "shrink the mini program's package"]
- title: Personal data must not reach the logs
  text: Legal requires that emails, phone numbers and ID numbers never appear in logs or Sentry. Log the user id only, and pass dicts through `scrub()` first. Logs are kept for 30 days.
  hints: debug logging, print request, privacy, 脱敏, 打日志
  query: PII
  messages: [print the whole signup request so we can debug it, 把用户的手机号打到日志里方便排查, add more logging around the profile update]
  tasks: ["log the customer's details when signup fails", "注册失败时把用户信息记到日志"]
- title: 定时任务的时区
  text: 集群的 CronJob 按 UTC 执行，北京时间要减八小时。对账任务必须在凌晨两点之后跑，因为银行文件一点半才到。concurrencyPolicy 设为 Forbid。
  query: cron timezone
  messages: [每天早上九点自动发一份日报, the scheduled job fired eight hours late, 能不能把对账提前到零点]
  tasks: ["新增一个每天凌晨执行的任务", "schedule a nightly cron job"]
- title: Pagination uses cursors
  text: Public list endpoints take `after` and `limit` (at most 100) and return `next_cursor`. No offsets and no total count, since OFFSET on the events table took 9 seconds.
  query: paging
  messages: [add an endpoint that lists a customer's invoices, 列表接口想支持跳到第 50 页, the API should return results a page at a time]
  tasks: ["add paging to the events endpoint", "给列表接口加上分页"]
- title: 图片上传走 OSS 直传
  text: 文件不经过后端，前端向 /sts 要临时凭证后直接传到阿里云 OSS。nginx 的请求体上限是 1MB，不要调大。缩略图用 OSS 的图片处理参数生成。
  query: file upload
  messages: [让用户可以换头像, "413 Request Entity Too Large when I attach a photo", 传大一点的附件就失败]
  tasks: ["实现上传商品图片的功能", "let people upload pictures"]
- title: Connection pool and PgBouncer
  text: Postgres sits behind PgBouncer in transaction mode, so prepared statements and advisory locks do not work. Set statement_cache_size=0 for asyncpg. Each pod may hold 10 connections.
  query: database connections
  messages: ["asyncpg.exceptions.DuplicatePreparedStatementError: prepared statement \"__asyncpg_stmt_1__\" already exists", after scaling to 40 pods the database says too many clients, 数据库连接数被打满了]
  tasks: ["raise the size of the Postgres pool", "调整数据库连接池的配置"]
- title: 短信验证码限流
  text: 同一手机号 60 秒一条、每天最多 10 条，同一 IP 每小时 30 条。去年被刷过一晚上损失两万块，所以发送前必须过滑块验证。测试环境不真发，固定是 000000。
  query: SMS
  messages: [测试环境注册的时候手机收不到码, our text message bill tripled overnight, 做一个手机号一键登录的功能]
  tasks: ["给注册页面接入短信验证", "send a verification code by text"]
- title: Rolling back
  tags: [ops]
  text: "`helm rollback shop 0` returns to the previous revision in about two minutes. Migrations are not reversed, so check that the old code can read the new schema. Say so in the incident channel first."
  hints: revert deploy, bad release, 回滚, 恢复上一版
  query: undo a deploy
  messages: [prod is broken since the last deploy - put the old version back, 刚上线的版本有问题，赶紧退回去, "errors spiked right after we shipped. how do I revert?"]
  tasks: ["revert production to the previous release", "把线上回滚到上个版本"]
- title: 订单状态机
  text: 订单状态只能通过 OrderService.transition 修改：待支付、已支付、已发货、已完成，或已取消。已发货的订单不能取消，只能走售后退款。待支付超过 30 分钟自动关闭并释放库存。
  query: order status
  messages: [客户想取消一个已经寄出去的单子, let support staff mark an order as completed by hand, 没付款的单子一直占着库存]
  tasks: ["实现取消订单的逻辑", "add a refunded state to orders"]
- title: Generated API client
  text: Everything under web/src/api/gen is produced from openapi.yaml by `make client`. Edits there are overwritten. Change the spec, regenerate, and commit both.
  query: codegen
  messages: [the TypeScript type for Order is missing the new discount field, 我改的前端接口类型定义每次构建后又变回去了, update the frontend types to match the backend]
  tasks: ["regenerate the frontend's API bindings", "重新生成前端的接口代码"]
- title: 安卓签名证书
  text: 正式包的 keystore 存在 Vault 的 mobile/android 下，本地只有 debug 签名。微信登录和地图 SDK 都绑定了正式签名的指纹，debug 包里不能用。渠道包用 walle 生成。
  query: keystore
  messages: [打一个给华为应用市场的 apk, the map is blank in my local Android build, 自己编的包里微信登录调不起来]
  tasks: ["给安卓应用打正式包", "sign the Android release build"]
- title: Feature flags
  text: Flags live in Unleash and default to off. Roll out at 1, 10, 50 and 100 percent, keyed on account id. Each flag has an owner and is deleted within 30 days of reaching everyone.
  query: gradual rollout
  messages: [show the new dashboard to only a few customers first, 这个功能先灰度给一成用户, I want to be able to switch this off without a deploy]
  tasks: ["put the new editor behind a toggle", "给新功能加个开关"]
- title: 显存不够时的训练设置
  text: 实验室的卡是 24G 的 3090。7B 模型只能用 LoRA 加梯度检查点，batch size 设 2，梯度累积 16 步。0 号卡留给推理服务，不要占用。
  query: GPU memory
  messages: ["torch.cuda.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.2 GiB", 帮我写个微调 Qwen 的脚本, start fine-tuning on the lab machine]
  tasks: ["在 3090 上训练一个 7B 的模型", "fine-tune a 7B model on our GPU"]
- title: Rows are never really deleted
  text: Customers, projects and invoices carry deleted_at. The default manager hides them, raw SQL does not. Unique indexes must be partial. Real erasure happens only in the GDPR job.
  query: soft delete
  messages: [my SQL report counts more customers than the admin page shows, 用户注销后用同一个邮箱注册提示已存在, "someone removed a project by mistake - can we get it back?"]
  tasks: ["implement deleting a customer", "实现删除项目的功能"]
- title: 消息队列积压
  text: Kafka 的 order-events 只有 12 个分区，消费者超过 12 个没有用。积压通常是下游物流接口变慢导致 rebalance，先把 max.poll.records 调到 50。不要重置 offset。
  query: consumer lag
  messages: [consumer lag keeps climbing even though I added more workers, 订单事件延迟了半个小时才被处理, 消费者不停地被踢出消费组]
  tasks: ["Kafka 消费太慢了，优化一下", "speed up the order events consumer"]
- title: Safari and dates
  text: Safari returns Invalid Date for "2026-01-05 10:00". Always parse through `parseServerTime` in utils/time.ts, which inserts the T and the zone.
  query: invalid date
  messages: [on iPhones the delivery time shows NaN, 苹果手机上时间显示不出来，安卓正常, "the countdown works in Chrome, but not on my iPad"]
  tasks: ["parse the timestamp from the server in the browser", "前端解析一下后端返回的日期字符串"]
- title: 权限模型
  text: 后台用 RBAC，角色有 owner、admin、operator、viewer。接口上用 @require_perm 声明权限点，不要在代码里判断角色名。所有查询都要带 tenant_id，防止跨租户访问。
  query: authorization
  messages: [只允许管理员导出客户名单, one company can see another company's records, 新加的后台接口要怎么限制谁能调用]
  tasks: ["给这个接口加上权限校验", "restrict this endpoint to admins"]
- title: Terraform state
  text: State is in the S3 bucket with a DynamoDB lock. Only Atlantis applies, from a pull request; never apply from a laptop or change things in the AWS console, because the next run reverts them.
  query: infrastructure as code
  messages: [open port 8443 on the load balancer's security group, "Error acquiring the state lock: ConditionalCheckFailedException", 我在 AWS 控制台改的配置第二天又没了]
  tasks: ["add a new S3 bucket to our infrastructure", "用 Terraform 加一台机器"]
- title: 周报格式
  text: 每周五下午五点前发给组长。分三段：本周完成、下周计划、风险。每条一句话，带上需求编号，不写技术细节，总共不超过三百字。
  query: weekly report
  messages: [根据这周的提交记录帮我写个总结发给领导, summarize what I did this week for my manager, 又到周五了，整理一下这几天的工作]
  tasks: ["帮我写这周的工作汇报", "draft my weekly status update"]
- title: Outgoing email
  text: Transactional mail goes through Postmark from mail.example.com, which has SPF and DKIM. Marketing mail must use the separate stream, or it hurts the sender reputation. In development everything lands in Mailpit on port 8025.
  query: deliverability
  messages: [password reset messages are ending up in spam, 本地注册完收不到激活邮件, send a newsletter to all our users]
  tasks: ["send a welcome email after signup", "给用户发一封通知邮件"]
- title: 静态资源缓存
  text: 带哈希的 js 和 css 在 CDN 缓存一年，index.html 必须是 no-cache。发布后旧的 chunk 保留七天，否则没刷新页面的用户会白屏。紧急情况用 scripts/purge.sh 刷新 CDN。
  query: CDN
  messages: [上线之后有用户看到的还是旧页面, "ChunkLoadError: Loading chunk 42 failed", some people get a blank page after each frontend release]
  tasks: ["配置一下前端文件的 CDN 缓存", "set the cache headers for our static files"]
- title: Where secrets live
  text: API keys and passwords are in Vault and reach pods through External Secrets. `.env` is for local use and ignored by git. If one is committed, rotate it at once; rewriting history is not enough.
  query: credentials
  messages: [I accidentally pushed the OpenAI key to GitHub, 新服务的数据库密码应该放哪, the worker needs a token for the shipping provider]
  tasks: ["add an API key for the new service", "新加一个密钥给服务用"]
- title: 库存扣减
  text: 秒杀库存在 Redis 里用 Lua 脚本原子扣减，再异步落库。不要先查再改，之前因此超卖了 300 件。每晚有任务校对 Redis 和 MySQL 的数量。
  query: 超卖
  messages: [we sold more units than we had in the warehouse, 下周要做一个限量 100 件的抢购活动, 库存怎么变成负数了]
  tasks: ["实现下单时减库存", "decrement the stock when an order is placed"]
- title: Running the integration tests
  text: They need `docker compose up -d db minio` and `TEST_DB=1`; without it they are skipped silently. Use `just test-int`. Do not run them in parallel, as they share one database.
  query: test setup
  messages: [why does pytest say 214 skipped, 集成测试在本地怎么跑, "tests fail with connection refused on localhost:5432"]
  tasks: ["run the integration suite", "跑一下集成测试"]
- title: 设计规范：颜色和间距
  text: 不要写十六进制色值，用 tokens.css 里的变量，否则深色模式会出问题。间距是 4 的倍数，圆角统一 8px。图标只用 lucide。
  query: design tokens
  messages: [把这个按钮改成蓝色, the text is unreadable in dark mode, 卡片之间的空隙调大一点]
  tasks: ["调整一下这个页面的配色和边距", "restyle the card with new colours and padding"]
- title: We chose Temporal over Celery
  text: Long background work runs as Temporal workflows, because Celery lost tasks when workers restarted. Workflow code must be deterministic, with no clock, random numbers or I/O outside activities.
  query: background jobs
  messages: [generate the PDF asynchronously instead of inside the request, 加一个后台异步任务来同步客户数据, "NondeterminismError when replaying history after my change"]
  tasks: ["add a background task that sends the reports", "写一个后台任务处理导入"]
- title: 数据仓库的分区表
  text: dwd 层的表都按 dt 分区，查询不带 dt 会全表扫描并被网关拒绝。数据 T+1，每天早上七点产出。GMV 的口径不含退款和测试订单。
  query: Hive
  messages: [帮我写个 SQL 算一下上个月的成交额, why is there no data for today in the dashboard, 我算的销售额和财务的对不上]
  tasks: ["从数仓里查一下昨天的 GMV", "query yesterday's revenue from the warehouse"]
- title: The geocoding vendor's rate limit
  text: The address lookup API allows 50 requests a second and bans the key for an hour after repeated 429s. Go through GeoClient, which caches for 30 days and backs off with jitter.
  query: throttling
  messages: [backfill latitude and longitude for all two million addresses, 批量把门店地址转成经纬度, location lookups have all been failing for the past hour]
  tasks: ["geocode the new addresses", "调用地址解析接口"]
- title: Go 服务的错误处理
  text: 错误用 fmt.Errorf 加 %w 包装，只在 handler 层打一次日志。业务错误码定义在 pkg/errcode，不要把内部错误信息返回给客户端。goroutine 用 safego.Go 启动，避免 panic 弄垮进程。
  query: error handling
  messages: [接口把 SQL 报错原样返回给前端了, a panic in one goroutine took down the whole service, 同一个错误在日志里出现了四遍]
  tasks: ["给这个 Go 函数加上错误处理", "handle the errors in this Go handler"]
- title: Certificates renew through DNS
  text: cert-manager renews the wildcard certificate with a DNS-01 challenge, using a Cloudflare token that expires every March. The old VPN box is the exception, and is renewed by hand.
  query: TLS
  messages: [browsers say the connection to our site is not private, "NET::ERR_CERT_DATE_INVALID on the staging domain", 网站的 https 过期了]
  tasks: ["renew the TLS cert", "续一下域名的证书"]
- title: 读写分离的延迟
  text: MySQL 从库通常落后主库几百毫秒，高峰期可达三秒。写完马上要读的地方必须用 use_primary()，不要靠 sleep 解决。报表查询只能走从库。
  query: replica lag
  messages: [保存之后刷新页面还是旧数据，过一会儿才变, a record I just created comes back as not found, 刚下的单在列表里看不到]
  tasks: ["把这个查询改成走从库", "read from the MySQL replica here"]
- title: Backups and restoring
  text: WAL-G ships Postgres backups to cold storage and keeps 14 days, with point-in-time recovery. Restore into a new instance, never over production, then copy the rows that are needed. The last drill took 50 minutes.
  query: disaster recovery
  messages: [I ran an UPDATE without a WHERE on prod, 误删了一张表，数据还能找回来吗, we need the database as it was yesterday at noon]
  tasks: ["restore last night's database snapshot", "从备份恢复数据库"]
- title: 值班和故障升级
  text: P0 故障五分钟内响应，先止血再查原因，拉作战群并通知值班经理。十五分钟没恢复就升级到总监。两个工作日内写复盘，不追责。
  query: on-call
  messages: ["the whole site is down - who do I need to tell?", 昨晚的事故需要写个报告, 半夜收到严重告警该找谁]
  tasks: ["线上出了严重故障，接下来怎么办", "we have a P0 outage, what's the process"]
- title: Stay on Node 18 for the admin app
  text: The admin app uses node-sass and webpack 4, which break on newer Node with ERR_OSSL_EVP_UNSUPPORTED. Run `nvm use` in admin/. The move to Vite is planned but not started.
  query: node version
  messages: ["error:0308010C:digital envelope routines::unsupported when I build the back office", 管理后台在我新电脑上编译不过, upgrade all our projects to Node 22]
  tasks: ["build the admin frontend", "升级后台项目的 Node"]
- title: Java 服务的内存参数
  text: 容器限制是 4G，堆用 MaxRAMPercentage=60，不要写死 Xmx。Netty 的堆外内存另算，之前设到 85% 时 pod 经常被 OOMKilled。堆转储写到 /dumps。
  query: JVM heap
  messages: [the Spring pod keeps restarting with exit code 137, 网关服务每隔几个小时就被杀掉重启, 想把堆调大一点]
  tasks: ["调整 Java 服务的 JVM 内存", "tune the JVM memory for this service"]
- title: Public API versioning
  text: Fields in /v1 may be added but never renamed or removed; mobile clients from two years ago still call it. Breaking changes go in /v2, with a Sunset header and six months of notice.
  query: backward compatibility
  messages: [rename userName to username in the response, 把接口里没用的 legacy_id 字段删掉吧, old versions of the app crash since we changed the JSON]
  tasks: ["remove a field from the public API", "对外接口要做不兼容的改动"]
- title: 埋点规范
  text: 事件名用“页面_对象_动作”的小写下划线格式，先在埋点平台登记再写代码。统一调用 track()，用户同意隐私协议之前不能上报任何数据。
  query: analytics events
  messages: [产品想知道有多少人点了分享按钮, record how many visitors finish onboarding, 给新页面加上曝光统计]
  tasks: ["给购买按钮加个埋点", "add a tracking event to the buy button"]
- title: CORS is set at the gateway
  text: Allowed origins are listed in gateway/cors.yaml. Services must not add the headers themselves, since duplicates make browsers refuse the response. In development, use the Vite proxy.
  query: cross-origin
  messages: ["blocked by policy: No 'Access-Control-Allow-Origin' header is present on the requested resource", 前端本地调接口报跨域, the new marketing site can't call our API from the browser]
  tasks: ["allow requests from our new domain's frontend", "把新域名加到跨域白名单"]
- title: 串口烧录固件
  text: ESP32 开发板烧录前要按住 BOOT 再按 RST，波特率用 460800，再高会校验失败。Linux 下用户要在 dialout 组里。分区表改过之后必须先整片擦除。
  query: flash firmware
  messages: ["Failed to connect to ESP32: Timed out waiting for packet header", 把程序下载到板子上, "permission denied on /dev/ttyUSB0"]
  tasks: ["给开发板刷固件", "flash the firmware to the board"]
- title: Accessibility checklist
  text: Our government customer requires WCAG 2.1 AA. Every control is reachable by keyboard, dialogs trap focus, icons have labels, and contrast is at least 4.5 to 1. axe runs in CI.
  query: a11y
  messages: [a blind user says the screen reader skips our menu, 做一个只有图标的关闭按钮, build a custom modal for confirming deletion]
  tasks: ["make this dialog work with a keyboard and screen reader", "检查一下页面的无障碍支持"]
- title: 发票开具
  text: 电子发票通过百望的接口开，只能在订单完成后申请。开错不能作废，只能红冲再重开。企业抬头必须有税号，软件服务税率是 6%。
  query: 开票
  messages: [客户说发票上的公司名字写错了, a business customer wants a fapiao for last month, 退款之后已经开的票怎么处理]
  tasks: ["实现申请开发票的功能", "issue an electronic invoice for this order"]
- title: The N+1 problem in GraphQL
  text: Resolvers must load related rows through the DataLoaders in loaders.py. The projects page once made 900 queries. Tests can assert the count with `assert_max_queries`.
  query: slow queries
  messages: [add an owner field to the Project type in the schema, the project list takes six seconds and the database is flooded with tiny selects, 项目列表页发了几百条 SQL]
  tasks: ["write a GraphQL resolver for a project's members", "优化 GraphQL 查询的性能"]
- title: 论文的 LaTeX 模板
  text: 学校模板必须用 xelatex 编译，参考文献用 biber 和 GB/T 7714 格式。图放在 figures/ 下用 PDF 矢量图。盲审版要加 anonymous 选项去掉姓名和致谢。
  query: thesis
  messages: [毕业论文编译出来引用全是问号, prepare the version of my dissertation for blind review, 中文在生成的 pdf 里显示不出来]
  tasks: ["编译一下我的论文", "compile my thesis"]
- title: WebSocket connections drop after a minute
  text: The load balancer closes idle connections at 60 seconds. Clients ping every 25 seconds and reconnect with backoff, then fetch what they missed by sequence number.
  query: heartbeat
  messages: [live chat stops updating if you leave the tab alone for a while, 实时推送过一会儿就断了, "socket closed with code 1006 again and again"]
  tasks: ["keep the websocket connection alive", "给长连接加上断线重连"]
- title: 开源许可证
  text: 法务规定产品里不能引入 GPL 和 AGPL 的依赖，MIT、BSD、Apache 可以直接用，LGPL 要先审批。商用字体也要确认授权。
  query: license
  messages: ["can we bundle Ghostscript in the product? it's AGPL", 这个 GitHub 上的库我们能商用吗, 海报里想用方正的字体]
  tasks: ["我想引入一个 GPL 的库", "check whether this dependency's licence is OK"]
- title: Large files go in Git LFS
  text: Textures, models and audio are tracked by LFS. Run `git lfs install` before cloning, or Unity imports 130-byte pointer files. Lock a scene before editing it, because scenes cannot be merged.
  query: binary assets
  messages: [all the materials are pink after a fresh clone, 两个人同时改了场景文件冲突了, "push rejected: file exceeds 100 MB"]
  tasks: ["commit the new textures and audio", "把美术资源提交到仓库"]
- title: 爬虫的约束
  text: 抓取竞品价格时每个域名每秒最多一次请求，遵守 robots.txt，走代理池。遇到验证码就停下来，不要绕过。原始 HTML 存七天。
  query: scraping
  messages: [collect the prices from our competitor's shop every day, 采集速度太慢了，能不能开一百个并发, 对方网站开始返回 403 了]
  tasks: ["写个程序抓取竞品的价格", "write a scraper for competitor prices"]
- title: Single sign-on with Okta
  text: Enterprise customers log in by SAML. Match accounts on NameID, not email. Assertions are refused when clocks differ by more than two minutes, and each customer's metadata is uploaded in the admin console.
  query: SSO
  messages: [a big client wants staff to log in with their corporate identity provider, 客户员工改了邮箱之后登录变成了一个新账号, "login fails with: assertion is not yet valid"]
  tasks: ["set up SAML login for a new customer", "给企业客户配置单点登录"]
- title: 磁盘满了先看哪里
  text: 构建机的磁盘多半是被 Docker 的构建缓存占满的，用 docker builder prune 清理。不要删 /data/cache/gradle，重新下载要两个小时。日志由 logrotate 管理。
  query: disk space
  messages: ["CI fails with: no space left on device", 打包机又写不进文件了, free up some room on the build server]
  tasks: ["清理一下构建机的硬盘", "the build machine's disk is full, clean it"]
