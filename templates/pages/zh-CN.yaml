"trust: user": 这是你说过、添加或批准的。
"trust: imported": 它在导入来源中处于生效状态。
"trust: observed": 来自一条实际运行过的命令。
"trust: inferred": 没有人说过，也没有命令证实。
"setting: enabled": 启用记忆
"setting: idle_debounce": 会话空闲多少秒后读取
"setting: consolidation_cooldown": 两次整理的间隔（秒）
"setting: sessions_per_run": 每次后台运行读取的会话数
"setting: max_session_age_days": 跳过早于这么多天的会话
"setting: approval_fallback": 智能体要保存规则、又无人可问时
"setting: max_unused_days": 提取出的事实闲置多少天后退役（0 为永不）
"setting: daily_token_budget": 后台每天可用的 token
"setting: max_summary_chars": 摘要的字符数上限
"setting: recall_max": 每一步召回的条数
"setting: recall_chars": 每一步召回的字符数
"setting: inject_summary": 会话开始时提供摘要
"setting: recall_triggers": 在工具调用和失败时召回
"setting: recall_prompts": 在提问时召回
"setting: inject_subagents": 子智能体也获得记忆
"setting: rule_channel_max": 随提问附带的规则条数（0 为关闭）
"setting: cold_start_max": 记忆很少时主动提供的条数（0 为关闭）
"setting: extract_provider": 宿主的提供方
"setting: extract_model": 模型
"setting: extract_effort": 推理强度
"setting: extract_max_tokens": 输出上限（token）
"setting: base_url": OpenAI 兼容地址（代替宿主的模型）
"setting: model": 它的模型
"setting: api_key": 它的密钥
"setting: background_sync": 在后台同步
preference: 偏好
decision: 决定
workflow: 流程
error: 错误
fact: 事实
recap: 会话回顾
skill: 技能
proposal: 提议
active: 生效
pending: 待整理
review: 待审核
retired: 已退役
removed: 已移除
all: 全部
pinned: 已置顶
inferred: 推断
learned: 学到
added: 新增
deleted: 删除
edited: 修改
kept: 保留
approved: 批准
restored: 恢复
sent to review: 转入审核
back in the inbox: 退回待整理
extract: 提取
consolidate: 整理
committed: 已提交
failed: 失败
parked: 已搁置
unreadable: 无法读取
empty: 没有对话
nothing to keep: 没有可保留的
default: 默认
Overview: 概览
Memories: 记忆
Files: 文件
History: 历史
Settings: 设置
All: 全部
Review queue: 审核队列
Session preview: 会话预览
Commits: 提交
Run logs: 运行日志
Sections: 栏目
Skip to content: 跳到正文
Remembered.: 已记住。
This was already remembered.: 这条已经记住过了。
Pinned.: 已置顶。
Unpinned.: 已取消置顶。
Moved to the tombstones. You can restore it.: 已移入墓碑目录，可以恢复。
Restored.: 已恢复。
Saved and committed.: 已保存并提交。
Approved.: 已批准。
Rejected.: 已拒绝。
Undone, by this commit.: 已撤销，这是对应的提交。
Saved.: 已保存。
Your text, not saved: 你的内容（尚未保存）
Every project: 所有项目通用
Previous: 上一页
Next: 下一页
What your agents remember: 智能体记住了什么
A run is under way…: 正在运行…
Consolidate: 整理
Extract now: 立即提取
Nothing is remembered yet: 还没有任何记忆
Connect an agent and work as usual. Or press Extract now to learn from the sessions that you already have.: 接入一个智能体，照常工作即可。也可以点“立即提取”，从已有的会话里学习。
Live memories: 生效的记忆
"{} retired, {} removed": 退役 {} 条，移除 {} 条
Waiting for you: 等你审核
"{} inferred, not confirmed": "{} 条推断尚未确认"
Sessions to read: 待读取的会话
"{} to consolidate": "{} 条待整理"
Tokens today: 今日 token
"Background: {:,} of {:,}": 后台：{:,} / {:,}
By week: 每周变化
"{} learned and {} retired in 12 weeks": 12 周内学到 {} 条，退役 {} 条
By type: 按类型
No failures: 运行正常
Latest changes: 最近的变更
Words, code or a question: 词语、代码或一个问题
Search: 搜索
Project: 项目
Any project: 任意项目
Type: 类型
Any type: 任意类型
Status: 状态
Live: 生效中
Add a memory: 添加记忆
Text: 内容
Applies to: 适用范围
Remember: 记住
No memory matches. Try fewer words, or another project or status.: 没有匹配的记忆。试试减少词语，或换一个项目或状态。
Unpin: 取消置顶
Pin: 置顶
Approve: 批准
Confirm: 确认
Reject: 拒绝
Restore: 恢复
Remove: 移除
Open its file: 打开文件
Edit: 编辑
Save: 保存
Evidence: 依据
Given at a session's start: 会话开始时提供
Not given at a session's start: 会话开始时不提供
"Uses: {}": 使用 {} 次
Approving retires: 批准后将退役
Nothing waits for you. Rules that an agent asked for, skills with scripts and large clean-ups come here first.: 没有待审核的内容。智能体要求保存的规则、带脚本的技能和大批量清理都会先到这里。
Inferred: 推断的记忆
Nobody stated these, so they are searchable but not given to sessions until you confirm them.: 这些没有人明确说过，所以可以搜到，但在你确认之前不会提供给会话。
A folder with no memory of its own: 还没有记忆的目录
Show: 查看
"The exact text that a new session there starts with: {:,} characters.": 该处新会话开始时得到的原文，共 {:,} 个字符。
"Hand edits are rarely needed: memrepo keeps these files by itself. What you save is checked, then committed.": 很少需要手动编辑：这些文件由 memrepo 自动维护。保存时会先检查，再提交。
Choose a file.: 请选择一个文件。
The first memory makes the files.: 有了第一条记忆后就会生成文件。
Really delete {}?: 确定删除 {}？
It moves to .tombstones/ and leaves every session. You can restore it.: 它会移入 .tombstones/，不再提供给任何会话，之后可以恢复。
Yes, delete it: 确定删除
Keep it: 保留
The newer version: 较新的版本
Delete…: 删除…
Delete this file?: 删除这个文件？
Delete: 删除
memrepo writes this file, so it can't be edited here.: 这个文件由 memrepo 生成，不能在这里编辑。
Every change will be a commit here, which you can read and undo.: 每次变更都会是这里的一个提交，可以查看，也可以撤销。
Undo: 撤销
It changed many memories. These are the first.: 这次改动了很多记忆，下面是其中一部分。
Route: 路由
Model: 模型
Effort: 推理强度
"Tokens: {:,} in, {:,} out": token：输入 {:,}，输出 {:,}
Rejected or changed proposals: 被拒绝或改写的提议
The model's full output: 模型的完整输出
No runs yet. Each extraction and consolidation leaves its log here.: 还没有运行记录。每次提取和整理都会在这里留下日志。
Learning: 学习
Forgetting and budgets: 遗忘与预算
What sessions are given: 提供给会话的内容
Extraction: 提取
Consolidation: 整理
Your own endpoint, and sync: 自定义接口与同步
Set, and never shown: 已设置，不会显示
Not set: 未设置
For this machine only. They take effect at once.: 只对本机有效，保存后立即生效。
