"""What kind of memory a text is, what it is about, and whom."""

from memrepo.language.patterns import lazy, words
from memrepo.language.prose import is_chinese

_word = lazy(r"[a-z]+(?:'[a-z]+)?", 0)
_OPENING = 400  # characters; a long note says what it is at its start

_RULE_OPENERS = words("always never don't dont do avoid prefer please use keep no stop only write reply answer respond")
_FAILURES = words(
    "fails failed failing crashes crashed hangs segfault segfaults traceback workaround throws threw enoent eacces"
    " econnrefused eaddrinuse deadlock deadlocks panics flaky oom"
)
_FAULTS = words("error errors exception bug failure crash fail breaks broke timeout denied refused")
_REMEDIES = words("fix fixed fixes because caused cause when if unless means solved until")
_DECISIONS = words(
    "decided decide decision chose chosen settled agreed switched migrated adopted picked opted standardized"
    " standardised standardizing standardising dropped"
)
_PREFERENCES = words(
    "prefer prefers preferred preference always never don't dont avoid must should shouldn't likes dislikes hate"
    " hates wants forbidden banned convention"
)
_ACTIONS = words("run deploy release build install restart regenerate publish rebuild execute bump start")
_ORDER = words("before after then first to with via")
_decision_phrase = lazy(
    r"\b(?:go(?:ing)? with|went with|we(?:'ll| will)? use|we're using|moved (?:to|from)|no longer)\b"
)
_preference_phrase = lazy(r"\b(?:i (?:like|want|love)|i'd rather|do not|from now on|instead of|rather than)\b")
_error_name = lazy(r"[a-z](?:Error|Exception)\b|^(?:Error|Fix|Bug|Gotcha):", 0)
_CHINESE_TYPES = (
    ("decision", lazy("决定|决策|敲定|选定|选用|选择了|采用|改用|换成|迁移到|定了|定下|拍板|不再用|弃用")),
    ("preference", lazy("^(?:以后|今后|不要|别|请|永远|禁止)|喜欢|偏好|习惯|讨厌")),
    (
        "error",
        lazy(
            "报错|失败|崩溃|踩坑|卡死|闪退|解决办法|解决方法|会挂|(?:错误|异常|超时|乱码).{0,40}(?:解决|修复|因为|原因)"
        ),
    ),
    (
        "workflow",
        lazy("步骤|流程|先.{1,40}(?:再|然后)|[前后时].{0,6}(?:运行|执行|跑)|(?:运行|执行|跑) ?[`a-z]"),
    ),
    (
        "preference",
        lazy("不要|别用|禁止|不准|不许|不能|必须|一律|总是|始终|务必|尽量|优先|统一|以后|都用|都要|希望"),
    ),
)

_project_scope = lazy(
    r"\b(?:this|our|the) (?:repo|repository|project|codebase|code base|service|app|team|package|monorepo)\b"
    r"|\b(?:here|we|our)\b|(?:这个?|本|该|当前)(?:项目|仓库|工程|代码库|服务)|我们|咱们|这里|团队"
)
_everywhere = lazy(
    r"\b(?:(?:all|any|every|each)(?: of)? (?:my |the |other )?(?:projects?|repos?|repositories|codebases?)"
    r"|across (?:my )?(?:projects|repos)|(?:whatever|whichever|no matter (?:what|which|the)|regardless of(?: the)?)"
    r" (?:project|repo))\b|(?:所有|任何|每个|全部|哪个|什么)的?(?:项目|仓库)"
)
_product = lazy(
    r"\b(?:api|endpoints?|server|handlers?|bot|customers?|clients?|users|http|json|status|ui|commits?|comments?"
    r"|docs?|docstrings?|logs?|prs?|readme|webhooks?|tickets?|emails?)\b|接口|注释|文档|客户|日志|提交|界面|文案|机器人"
)
_personal = lazy(
    r"(?:^|[,.;:] |\b(?:always|never|please|to|you|don't|not|on|and|just|only) )(?:answer|reply|respond|apologi[sz]e)\b"
    r"|\b(?:your|keep(?: the)?|short|shorter|brief|concise|terse|long|in) (?:answers|replies|responses|explanations)\b"
    r"|\b(?:(?:talk|speak|write|explain\w*(?: \w+)?) to me|call me|address me|my name is|be (?:brief|concise|terse"
    r"|blunt)"
    r"|my (?:native language|first language|time ?zone|pronouns|laptop|editor|shell)|preambles?|flatter\w*"
    r"|apologi[sz]ing"
    r"|i(?:'m| am) (?:(?:colou?r.?blind|dyslexic|left-handed|based in|new to)|an? (?:[\w-]+ ){0,3}(?:developer"
    r"|engineer|dev"
    r"|beginner|scientist|student|designer))|i (?:live in|speak)|user (?:prefers|likes|wants) (?:\w+ )?(?:answers"
    r"|replies))\b"
    r"|回答|回复|[跟和]我(?:说|讲|交流|沟通|对话)|叫我|称呼我|我叫|我的(?:名字|母语|时区|电脑)|我是.{0,10}(?:工程师"
    r"|开发|新手|学生|色盲|色弱)"
    r"|废话|客套|道歉"
)
_one_off = lazy(
    r"\b(?:(?:this|that) (?:one )?(?:time|once)|just once|for (?:now|today|the moment)|tonight"
    r"|this (?:branch|pr|commit|change|fix|hotfix|patch|task|ticket|run|session|release|build))\b"
    r"|这一?次|本次|这回|暂时|今晚|这个(?:分支|提交|改动|任务| ?pr)"
)
_TOPICS = (
    (
        "testing",
        "测试",
        r"tests?|testing|pytest|jest|vitest|mocks?|fixtures?|coverage|e2e|playwright",
        "测试|单测|用例",
    ),
    (
        "git",
        "版本控制",
        r"git|commits?|branch(?:es)?|rebase|merge|push|prs?|pull requests?|squash",
        "提交|分支|合并|推送",
    ),
    (
        "deployment",
        "部署",
        r"deploy\w*|releases?|staging|prod|production|docker|kubernetes|helm|ci",
        "部署|发布|上线|发版|生产",
    ),
    (
        "database",
        "数据库",
        r"databases?|db|sql|postgres\w*|mysql|sqlite|migrations?|schemas?|orm|redis",
        "数据库|表结构|索引",
    ),
    (
        "security",
        "安全",
        r"secrets?|passwords?|credentials?|auth\w*|encrypt\w*|permissions?",
        "密钥|密码|鉴权|权限|加密",
    ),
    (
        "tooling",
        "工具",
        r"p?npm|yarn|bun|uv|pip|poetry|cargo|gradle|maven|dependenc\w+|build|lint\w*|ruff",
        "依赖|构建|编译|包管理",
    ),
    ("documentation", "文档", r"docs?|documentation|readme|changelog|docstrings?", "文档"),
    ("api", "接口", r"apis?|endpoints?|graphql|grpc|http|routes?|handlers?", "接口|路由"),
    (
        "style",
        "代码风格",
        r"tabs|spaces|indent\w*|quotes|semicolons|naming|\w+_?case|comments?|format\w*|type hints|imports?|exports?",
        "缩进|命名|注释|引号|分号|风格|格式|驼峰",
    ),
)
_topics = [(english, chinese, lazy(rf"\b(?:{en})\b|{zh}")) for english, chinese, en, zh in _TOPICS]


def memory_type(text: str) -> str:
    """The type for a text that came without one. It looks words up in sets, as imports call it in bulk."""
    text = text[:_OPENING]
    if is_chinese(text):
        named = "error" if _error_name().search(text) else "fact"
        return next((kind for kind, cue in _CHINESE_TYPES if cue().search(text)), named)
    lowered = text.lower().replace("’", "'")
    ordered = _word().findall(lowered)
    found = set(ordered)
    first = ordered[0] if ordered else ""
    if first in _RULE_OPENERS:
        return "preference"
    if found & _DECISIONS:
        return "decision"
    if found & _FAILURES or (found & _FAULTS and found & _REMEDIES) or _error_name().search(text):
        return "error"
    if found & _PREFERENCES or _preference_phrase().search(lowered):
        return "preference"
    if _decision_phrase().search(lowered):
        return "decision"
    instructs = first in _ACTIONS or first in ("to", "before", "after") or "run" in found or "then" in found
    if "steps" in found or (instructs and found & _ACTIONS and (found & _ORDER or first in _ACTIONS)):
        return "workflow"
    return "fact"


def about_person(text: str) -> bool:
    """Whether a statement follows the human into every project. In doubt it doesn't: that error leaks."""
    text = text[:_OPENING].replace("’", "'")
    if _everywhere().search(text):
        return not _project_scope().search(_everywhere().sub("", text))
    return bool(_personal().search(text)) and not (_project_scope().search(text) or _product().search(text))


def is_one_off(text: str) -> bool:
    """Whether it ties itself to this moment or this piece of work."""
    return bool(_one_off().search(text))


def topic_of(text: str) -> str:
    """One of a few fixed topics, named in the text's language; empty when none fits."""
    text = text[:_OPENING]
    chinese = is_chinese(text)
    if _personal().search(text) and not _product().search(text):
        return "沟通" if chinese else "communication"
    counts = [(len(cue().findall(text)), zh if chinese else en) for en, zh, cue in _topics]
    count, topic = max(counts, key=lambda pair: pair[0])
    return topic if count else ""
