// memrepo for DeepSeek Harness. This only forwards DSH's hooks: the logic is in the Python child.
// A listener that throws fails the turn, and an unhandled rejection ends DSH, so nothing here may do either.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { Child } from './child.mjs'
import { complete, routes } from './model.mjs'
import { servePage } from './page.mjs'

export const name = 'memrepo'
export const inject = ['systemPrompt', 'tools']

const TOOLS = JSON.parse(readFileSync(new URL('./tools.json', import.meta.url)))
const SUMMARY_MS = 2000
const STEP_MS = 700
const TOOL_MS = 15_000
const MAX_CHARS = 200_000

const ends = (text) => (text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS / 2)}\n${text.slice(-MAX_CHARS / 2)}` : text)
const textOf = (blocks) => (blocks ?? []).flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
const messages = (text) =>
  text ? [{ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'plugin:memrepo' } }] : []

export function apply(ctx, config) {
  const running = new Map() // our own tool calls, by id, for the child to ask approval in
  const child = new Child(config ?? {}, {
    model: (request) => complete(ctx, request),
    models: () => routes(ctx),
    approve: ({ callId, reason }) => running.get(callId)(reason),
  })
  ctx.effect(() => () => child.close())

  const at = ({ session }) => ({
    session: session.header.id,
    cwd: ctx.get('workingDirectory')?.get(session) ?? session.header.cwd,
    subagent: session.header.origin === 'subagent',
  })

  let trouble // the first failure, until the user has been told; then null
  async function quietly(work) {
    try {
      return await work()
    } catch (error) {
      if (trouble !== undefined) return
      trouble = `memrepo, the memory plugin, is not working: ${error?.message}`
      process.stderr.write(`${trouble}\n`)
    }
  }

  // A variable's value is not scanned for {{…}} again, as a section's own text would be.
  const summaries = new WeakMap()
  ctx.systemPrompt.variable('memrepo_summary', () => '')
  ctx.systemPrompt.section({ name: 'memrepo', order: 9500, text: '{{memrepo_summary}}' })
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    if (!agent) return assembly
    if (!summaries.has(agent)) {
      skillsMayDiffer()
      summaries.set(agent, quietly(() => frozenSummary(agent.session) ?? child.call('summary', { at: at(agent) }, SUMMARY_MS)))
    }
    return { ...assembly, variables: { ...assembly.variables, memrepo_summary: (await summaries.get(agent)) ?? '' } }
  })

  let head
  async function recall(agent, step) {
    const found = await quietly(() => child.call('step', { at: at(agent), ...step() }, STEP_MS))
    if (found?.head && found.head !== head) skillsMayDiffer()
    head = found?.head ?? head
    const notice = trouble && !at(agent).subagent ? `<memrepo-notice>Tell the user once: ${trouble}</memrepo-notice>` : ''
    if (notice) trouble = null
    return [...messages(found?.text), ...messages(notice)]
  }

  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    const said = decision.kind === 'enter' ? decision.messages.filter((each) => each.source?.kind === 'user') : []
    if (!said.length) return decision
    const added = await recall(agent, () => ({ prompt: ends(said.map((each) => textOf(each.content)).join('\n')) }))
    return { ...decision, messages: [...decision.messages, ...added] }
  })

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    if (!exec.agent || TOOLS.some((tool) => tool.name === exec.name)) return decision
    const added = await recall(exec.agent, () => ({
      call: {
        tool: exec.name,
        args: exec.arguments?.constructor === Object ? exec.arguments : {},
        output: ends(textOf(result.content)),
        failed: Boolean(result.isError || result.value?.exitCode || result.value?.timedOut),
      },
    }))
    return added.length ? { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...added] } : decision
  })

  ctx.on('session/event', (session, { type }) => {
    if (type === 'turn/end') quietly(() => child.call('idle', {}, TOOL_MS))
    if (type === 'compaction/end') quietly(() => child.call('compacted', { at: at({ session }) }, TOOL_MS))
  })

  for (const tool of TOOLS) {
    const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
    async function execute(args, exec) {
      const callId = randomUUID()
      const params = { at: at(exec.agent), name: tool.name, arguments: args ?? {}, callId }
      let wasAsked = false
      running.set(callId, (reason) => ((wasAsked = true), approve(ctx, exec, reason)))
      try {
        const result = await child.call('tool', params, TOOL_MS, () => wasAsked)
        if (result.is_error) throw new Error(result.text)
        return result.text
      } finally {
        running.delete(callId)
      }
    }
    quietly(() => ctx.tools.register({ ...tool, output, execute }))
  }

  ctx.inject(['commands'], (scope) => {
    quietly(() =>
      scope.commands.register({
        name: 'memory',
        description: 'Search, curate and audit long-term memory',
        input: { hint: 'help | list | query WORDS | add TEXT | why ID | review | run' },
        handler: ({ agent, rawInput }) =>
          child.call('command', { at: at(agent), line: rawInput }, TOOL_MS * 8).then(
            ({ text, is_error }) => ({ kind: is_error ? 'error' : 'success', text }),
            (error) => ({ kind: 'error', text: `memrepo: ${error.message}` }),
          ),
      }),
    )
  })

  let skillsMayDiffer = () => {}
  ctx.inject(['skills'], (scope) => {
    const common = { provider: name, source: 'runtime', invocation: { modelInvocable: true, userInvocable: true } }
    const provider = {
      name,
      async list({ cwd }) {
        const skills = cwd && (await quietly(() => child.call('skills', { cwd }, STEP_MS)))
        return (skills || []).map((skill) => ({ ...skill, ...common, rank: 900 })) // the user's own skills come first
      },
      async get({ rank: _rank, locator, ...skill }) {
        const content = await quietly(() => child.call('skill', { id: locator }, SUMMARY_MS))
        return content ? { ...skill, content } : undefined
      },
    }
    quietly(() => scope.skills.registerProvider((control) => ((skillsMayDiffer = control.invalidate), provider)))
  })

  ctx.inject(['webServer', 'connection'], (scope) => {
    quietly(() => servePage(scope, (request) => child.call('page', request, TOOL_MS)))
  })
}

/** What a resumed, forked or reloaded session was given, from its own log. Any change would spoil the prefix cache. */
function frozenSummary(session) {
  const count = session.seq ?? 0
  for (let seq = count - 1; seq >= 0; seq--) {
    const { type, data } = session.eventAt?.(seq) ?? session.events?.[seq] ?? {}
    const prompt = type === 'system/message' ? textOf(data.message.content) : type === 'request/header' && data.header?.system
    if (prompt) return /<memrepo-(?:memory|notice)>.*<\/memrepo-(?:memory|notice)>/s.exec(prompt)?.[0] ?? ''
  }
}

/** Full-access mode and subagents reject without asking anyone, which is not a person's no. */
async function approve(ctx, { agent, name: toolName, callId, signal }, reason) {
  const approval = ctx.get('approval')
  if (agent.session.header.origin === 'subagent' || approval.effectivePolicy(agent.session) === 'never') return 'nobody'
  const outcome = await approval.request({ agent, toolName, callId, reason, signal })
  return { 'allowed-once': 'yes', unavailable: 'nobody' }[outcome] ?? 'no'
}
