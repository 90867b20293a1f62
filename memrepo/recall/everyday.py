"""Words that say little about a subject. A repo is too small a sample to learn that `link` is commoner than `VAT`."""

from memrepo.language.patterns import words

# Any request or any failure may hold these.
FILLER = words(
    """
    the and for are was were been being but not nor you your our its his her their they them this that these those with
    without from into onto over under about after before again all any each every some such than then there here when
    where which while who why how what will would can could should shall may might must have has had does did doing done
    don doesn didn isn aren won just only also very too more most other same both out off now still yet because please
    thanks thank okay yes sure ahead help want need let make made add use get got fix check look see show tell try run
    work thing something anything way new one like know think change write wrote put take give keep kept going explain
    mean always never instead code file error fail failure exit line traceback recent last fatal warning info cannot
    unable src
    帮我 一下 请问 可以 怎么 什么 为什 如何 需要 看看 现在 一个 不是 没有 有没 时候 问题 使用 不要 代码 文件 一些 已经
    然后 因为 所以 如果 但是 还是 或者 应该 必须 不能 不会 能不 之前 之后 以后 直接 一般 一律 统一 否则 不然 继续 谢谢
    实现 修改 解释 失败 错误 报错 出现 多少 多久 哪里 一点 给我 起来 出来
    """
)
# Plain English and Chinese, and what all programs have.
EVERYDAY = words(
    """
    able above account across act action actual address admin allow almost along already always amount answer app appear
    application apply approach area argument around array ask assign attribute available avoid away back bad bar base
    basic begin behind below best better between big bit block body book bottom box break bring broken bug build button
    call came care case catch cause character choose class clean clear click client close color colour column come
    command comment common compare complete component condition config connect connection const constant contain content
    context control convert copy correct count cover create current custom data date day debug default define delete
    depend describe description design detail dev develop development difference different diff direct directory display
    doc document down drop due during early easy edit effect either element else empty enable end enough enter entry
    environment even event exact example except exception exist expect extra fact false far fast feature few field fill
    final find fine finish first five fold folder follow form format found four free front full function general
    generate given global good great group half hand handle handler happen hard head header height hello helper hide
    high hold home hour idea image implement import important improve include index information inline input inside
    install instance int integer interface internal invalid issue item job key kind label language large late later
    latest lead learn least leave left length less level library limit link list little live load local log logic long
    loop lot low main manage manual many map mark match max member memory menu message method min minute miss mode model
    module month move much multiple name near next nice night node none normal note nothing null number object often old
    once open operation option order original output outside own package page parameter parse part pass past path
    pattern people per person pick place plan point possible prefer present previous print private problem process
    produce program project proper property provide public pull push question quick quite raise range rather read ready
    real reason receive record reference refactor remain remove rename repeat replace repo report repository request
    require response rest result return review right root round row rule safe save say screen script search second
    section seem select send sentence separate server service set setting setup several share short side simple since
    single site size skip slow small sort source space special specific stack standard start state statement status stay
    step stop store str string structure style subject success suggest summary support switch syntax system tab table
    target task team term test text three through throw time title today together tool top total true turn two type typo
    undefined understand unexpected unit unknown unless until update user usual valid value variable version view wait
    week well whether whole width window within word wrap wrong year zero python java javascript typescript rust golang
    bash shell git api url http json html css tmp bin usr lib com org localhost
    函数 方法 变量 参数 返回 数据 用户 页面 按钮 功能 项目 测试 服务 接口 配置 运行 执行 启动 添加 新增 删除 更新 创建
    生成 检查 查看 显示 展示 设置 支持 处理 内容 结果 时间 今天 明天 名字 名称 类型 格式 列表 字符 符串 数字 数组 对象
    例子 区别 意思 原因 方式 地方 情况 开始 结束 完成 通过 进行 开发 系统 信息 请求 调用 版本 目录 路径 命令 脚本 工具
    前端 后端 后台 本地 线上 环境 模块 组件 逻辑 注释 文档 说明 排序 顺序 输出 输入 提交 优化 简单 重新 所有 全部 每个
    每天 中文 英文 进程 查询 取值 字段 标题 颜色 图片 程序 无法 存在 提示 异常 超过 最多 默认 自动 手动 发送 打开
    """
)
# A pair of characters with one of these in it is hardly ever a word.
PARTICLES = frozenset("的了吗呢吧啊呀哦嘛是我你他她它们这那在和也就都很把被给个")
