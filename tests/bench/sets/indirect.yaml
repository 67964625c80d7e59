# Model-labelled, without sight of notes.yaml. Each note has an English and a Chinese message that
# needs it only indirectly. The hints were written after the messages, which flatters them.
notes:
- title: Shipping a release
  text: Bump the version in pyproject.toml, update CHANGELOG.md, tag vX.Y.Z and push the tag. CI builds the image; promote it from staging with `make promote`. Never on Fridays.
  hints: deploy, go live, publish a version, 发版, 部署到生产
  messages:
  - get 3.1 out to production
  - 新版本准备上线了，帮我走一下流程
- title: Flaky checkout test
  text: test_checkout_total fails about one run in ten because the fixture shares a Redis database with the cart tests. Run with -p no:xdist or give it its own db number.
  hints: flaky test, intermittent CI failure, 测试不稳定, 偶发失败
  messages:
  - CI is red again on a test that passes locally
  - 结账那个用例时好时坏，怎么回事
- title: Why we store money as integer cents
  text: Floats caused a 1-cent mismatch with Stripe in March. All amounts are ints in minor units; format only at the edge.
  hints: prices, amounts, rounding, decimals, 金额, 价格精度
  messages:
  - add a discount field to the order model, 12.5% off
  - 给订单加一个运费金额字段
- title: Postgres connection limit
  text: The managed instance allows 100 connections. Workers go through pgbouncer in transaction mode, so prepared statements must be disabled.
  hints: too many connections, scaling workers, pool exhausted, 连接数满了
  messages:
  - getting 'too many clients already' after scaling the workers
  - 把 worker 扩到 40 个，数据库扛得住吗
- title: Office proxy
  text: In the office pip and npm only work through http://proxy.corp:3128. Set HTTPS_PROXY; git over ssh is blocked, use https remotes.
  hints: install timeout, network errors, cannot download packages, 安装超时, 下载失败
  messages:
  - pip install keeps timing out
  - 依赖装不上，一直连接超时
- title: 数据库迁移规范
  text: 大表加列不要带默认值，分三步：先加可空列，再分批回填，最后加约束。迁移文件必须可以回滚。
  hints: schema change, add column, alter table, 改表, 加字段
  messages:
  - add a NOT NULL column to the users table
  - 用户表要新增一个必填字段
- title: 飞书告警机器人
  text: 告警通过飞书群机器人发送，webhook 存在 Vault 的 ops/feishu。夜间只推送 P1。
  hints: alerts, send a message to chat, Lark, 告警通知, 群消息
  messages:
  - notify the team chat when the nightly job fails
  - 任务失败的时候通知一下群里
- title: Timezones
  text: Everything is stored in UTC. The reports service converts to Asia/Shanghai. datetime.now() without tz is banned by ruff.
  hints: wrong time, hours off, date bugs, 时区, 时间不对
  messages:
  - the daily report is off by eight hours
  - 报表里的时间差了八个小时
- title: Image uploads
  text: Uploads go straight to S3 with presigned URLs. nginx caps request bodies at 1 MB, so never proxy files through the API.
  hints: 413, upload fails, large files, photos, 上传失败, 图片太大
  messages:
  - users get a 413 when changing their avatar
  - 用户换头像传不上去
- title: Auth tokens
  text: Access tokens live 15 minutes; refresh tokens rotate and are single use. Two tabs refreshing at once logs the user out, so the client takes a lock.
  hints: logged out, session expired, 401, 掉登录, 登录失效
  messages:
  - people say they are randomly signed out
  - 用户反馈老是被踢下线
- title: Search index rebuild
  text: After changing the product mapping, create a new index, reindex, then swap the alias. Takes 20 minutes. Never delete the live index first.
  hints: search fields, Elasticsearch mapping, 搜索字段, 重建索引
  messages:
  - make the brand field searchable
  - 商品搜索要支持按品牌查
- title: Local dev setup
  text: docker compose up for Postgres and Redis, then make seed. The app listens on 8010, since 8000 is taken by the docs server.
  hints: getting started, run locally, new machine, 本地环境, 启动项目
  messages:
  - how do I get this running on my new laptop
  - 新电脑上怎么把项目跑起来
- title: 'Incident: duplicate charges'
  text: On 12 May retries without an idempotency key charged 41 customers twice. Every call to the payment provider must carry the order id as the key.
  hints: payment retries, charged twice, 重复扣款, 支付重试
  messages:
  - add retries to the payment call
  - 给支付请求加上失败重试
- title: CORS for the admin UI
  text: Allowed origins are listed in settings/cors.py, per environment. Wildcards break cookies.
  hints: blocked by CORS policy, new frontend origin, 跨域, 请求被拦截
  messages:
  - the browser blocks requests from the new dashboard domain
  - 新的后台域名请求接口被浏览器拦了
- title: 前端多语言
  text: 文案都放在 locales/*.json，不要在组件里写死。新增 key 后运行 pnpm i18n:check，日文由外包翻译。
  hints: translations, new UI text, new language, 国际化, 新增文案
  messages:
  - add a 'Save draft' button to the editor page
  - 我们要支持韩语了
- title: GPU server etiquette
  text: The A100 box is shared. Reserve cards in the sheet and set CUDA_VISIBLE_DEVICES. Checkpoints go to /data, because /home is only 50 GB.
  hints: training jobs, out of disk, GPU busy, 训练, 显卡, 磁盘空间
  messages:
  - kick off the fine-tuning run tonight
  - 训练跑到一半说磁盘满了
- title: Email sending
  text: Transactional mail goes through SES; in dev it is caught by Mailpit on port 8025. The sandbox only delivers to verified addresses.
  hints: emails not received, testing mail, 收不到邮件, 发邮件
  messages:
  - the password reset message never arrives when I test
  - 本地测试收不到验证邮件
- title: Feature flags
  text: Use the flags table through flags.enabled(name, user). Remove a flag within two sprints of full rollout.
  hints: gradual rollout, A/B, canary to some users, 灰度, 功能开关
  messages:
  - ship the new cart to only 5% of customers
  - 新购物车先给一小部分用户用
- title: 日志规范
  text: 用 structlog 输出 JSON，禁止记录手机号和身份证号。每条日志带 request_id。
  hints: logging user data, PII, debug output, 打日志, 敏感信息
  messages:
  - print the user's details when signup fails so we can debug
  - 注册失败时把用户信息打出来方便排查
- title: Rate limits of the shipping API
  text: SF Express allows 5 requests a second for each key, and bans for 10 minutes after that. Batch tracking queries by 20.
  hints: tracking status, 429, courier API, 物流查询, 限流
  messages:
  - refresh the delivery status of all open orders
  - 把所有未完成订单的物流状态刷新一遍
- title: Backups and restore
  text: Nightly pg_dump to the backups bucket, kept 14 days. Restore into a new instance, never over the live one.
  hints: lost data, deleted table, recovery, 误删, 数据恢复
  messages:
  - someone dropped the coupons table by accident
  - 优惠券表被人误删了
- title: Code review rules
  text: PRs under 400 lines, squash merge, title in conventional commits form. Anything under billing/ needs a second approval.
  hints: pull request, merge, review, 提 PR, 合并代码
  messages:
  - open a pull request for this
  - 改完了，提个合并请求吧
- title: Node version
  text: The frontend needs Node 20; node-sass breaks on 22. Use nvm use, and pnpm, never npm.
  hints: build fails, node-gyp, wrong node, 编译失败, 前端构建
  messages:
  - frontend build dies with a gyp error
  - 前端编译报 gyp 错误
- title: 缓存失效
  text: 商品详情在 Redis 缓存 10 分钟，改价后必须调用 invalidate_product，否则前台还是旧价格。
  hints: stale data, old price shown, cache, 数据没更新, 缓存
  messages:
  - I changed the price but the site still shows the old one
  - 改了价格页面上没变
- title: TLS certificates
  text: Certificates renew by certbot on the edge host every 60 days. The hook must reload nginx, which it failed to do in August.
  hints: certificate expired, HTTPS warning, 证书过期, 不安全提示
  messages:
  - customers see a 'your connection is not private' warning
  - 浏览器提示网站不安全
- title: CSV exports
  text: Excel on Windows needs a UTF-8 BOM, or Chinese names come out garbled. Prefix cells that start with = with a quote.
  hints: export to Excel, garbled characters, 导出, 乱码
  messages:
  - let finance download the orders as a spreadsheet
  - 财务说导出的表格打开是乱码
- title: Celery queues
  text: Slow jobs go on the bulk queue; default is for anything under 5 seconds. A long job on default blocks order confirmation emails.
  hints: background jobs, long tasks, queue stuck, 后台任务, 队列堵塞
  messages:
  - add a background task that regenerates all thumbnails
  - 写个后台任务重新生成所有缩略图
- title: API versioning
  text: Mobile apps stay on old versions for a year, so v1 fields are never removed or renamed. Add new ones instead.
  hints: rename a field, breaking change, response format, 改接口字段, 兼容旧版本
  messages:
  - rename user_name to username in the response
  - 把返回里的 user_name 改成 username
- title: Blog publishing
  text: hugo --minify, then rsync public/ to the VPS and purge the CDN.
  hints: publish an article, deploy the site, 发文章, 更新博客
  messages:
  - put my new post online
  - 把刚写的文章发出去
- title: Secrets
  text: Secrets live in Vault and reach pods through the injector. .env files are for local fakes only.
  hints: API keys, credentials, where to store, 密钥, 凭据
  messages:
  - where should the new Twilio key go
  - 新申请的短信密钥放哪里
needless:
- rename this variable to something clearer
- what does this regex do
- thanks, that works
- continue
- write a function that reverses a linked list
- explain the difference between let and const
- fix the typo in the README
- add type hints to utils.py
- why is this loop O(n^2)
- ok go ahead
- split this file into two modules
- remove the unused imports
- what's the capital of Australia
- convert this class to a dataclass
- make the button blue
- sort the list by last name
- add a docstring to parse_args
- can you summarise this file
- undo that last change
- show me the git diff
- how do I center a div
- write a unit test for slugify
- use a list comprehension here
- what is a monad
- indent this JSON
- 继续
- 好的，谢谢
- 这个函数是干什么的
- 把这段代码简化一下
- 帮我写一个快速排序
- 给这个方法加注释
- 变量名改成驼峰
- 解释一下闭包
- 今天天气怎么样
- 把标题字体调大一点
- 删掉没用的代码
- 这个正则是什么意思
- 换个思路试试
- 把这两个函数合并
- 列出当前目录的文件
- the sidebar overlaps the footer on small screens
- add a dark mode toggle
- this recursion overflows the stack
- parse the XML and return a dict
- make the CLI accept a --verbose flag
- 表单里加一个备注输入框
- 列表页加个按名字排序
- 这个类太长了，拆一下
- 给首页加个轮播图
- 空指针异常，看看第 42 行
