// Lends the host's model to the child. No session id is passed, so a call is in no session's log.
import { randomUUID } from 'node:crypto'

export async function complete(ctx, request) {
  const llm = ctx.get('llm')
  const selected = ctx.get('agentDefaultModel')?.currentSelection()
  const route = { provider: request.provider || selected.provider, model: request.model || selected.model }
  // Thinking is on by default and can use up the whole output limit.
  const efforts = (await llm.resolveModelInfo(route.provider, route.model).catch(() => null))?.reasoning?.efforts ?? []
  const reasoningEffort = request.effort || (efforts.some((each) => (each.id ?? each) === 'off') ? 'off' : undefined)
  const reply = { text: '', route: `${route.provider}/${route.model}`, finish: 'aborted', inputTokens: 0, outputTokens: 0 }
  const content = [{ type: 'text', text: request.user }]
  for await (const chunk of llm.stream({
    ...route,
    ...(reasoningEffort && { reasoningEffort }),
    system: request.system,
    messages: [{ id: randomUUID(), role: 'user', content, source: { kind: 'plugin:memrepo' } }],
    maxTokens: request.max_tokens,
    signal: AbortSignal.timeout(Math.ceil(request.deadline * 1000)),
  })) {
    if (chunk.type === 'block-end' && chunk.block.type === 'text') reply.text += chunk.block.text
    if (chunk.type === 'finish') Object.assign(reply, { finish: chunk.reason.kind, failure: chunk.reason.failure })
    if (chunk.type === 'usage') {
      const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = chunk.usage
      Object.assign(reply, { inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens, outputTokens })
    }
  }
  return reply
}

/** Each provider with its models, for the settings page. */
export async function routes(ctx) {
  const llm = ctx.get('llm')
  const models = (provider) => llm.listModels(provider).catch(() => [])
  return Object.fromEntries(
    await Promise.all(llm.listProviders().map(async ({ id }) => [id, (await models(id)).map((model) => model.id)])),
  )
}
