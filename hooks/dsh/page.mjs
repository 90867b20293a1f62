// Carries the page's requests to the child, behind DSH's own authentication.
const PREFIX = '/memrepo'
const MAX_BODY_BYTES = 10 * 2 ** 20

export function servePage(ctx, call) {
  async function answer(request) {
    const rejection = ctx.connection.requestRejection(request) // a route has no checks of its own
    if (rejection) return { status: rejection }
    const url = new URL(request.url, 'http://dsh')
    if (url.pathname === PREFIX) return { status: 308, headers: { location: `.${PREFIX}/${url.search}` } }
    const chunks = []
    let size = 0
    for await (const chunk of request) {
      if ((size += chunk.length) > MAX_BODY_BYTES) return { status: 413 }
      chunks.push(chunk)
    }
    return call({
      method: request.method,
      path: url.pathname.slice(PREFIX.length),
      query: url.search.slice(1),
      body: Buffer.concat(chunks).toString(),
      languages: request.headers['accept-language'] ?? '',
    })
  }

  const failed = (error) => ({ status: 503, headers: { 'content-type': 'text/plain' }, body: `memrepo: ${error?.message}` })
  const handler = (request, response) =>
    answer(request)
      .catch(failed)
      .then(({ status, headers, body }) => response.writeHead(status, headers).end(body))
      .catch(() => response.destroy())
  ctx.effect(() => ctx.webServer.register({ kind: 'prefix', path: PREFIX, handler }))
}
