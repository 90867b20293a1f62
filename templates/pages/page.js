// Conveniences: every view but the file tree works without them.
const root = document.documentElement

if (window.frameElement) {
  const host = parent.document.documentElement
  const follow = () => {
    root.dataset.theme = host.style.colorScheme
    if (host.lang && host.lang.startsWith('zh') !== root.lang.startsWith('zh')) {
      const address = new URL(location)
      address.searchParams.set('lang', host.lang)
      location.replace(address)
    }
  }
  root.classList.add('framed')
  follow()
  new MutationObserver(follow).observe(host, { attributes: true })
}

addEventListener('change', ({ target }) => target.matches('[data-live] select') && target.form.requestSubmit())

addEventListener('toggle', async ({ target }) => {
  const address = target.dataset?.load
  if (!address) return
  delete target.dataset.load
  const reply = await fetch(address)
  if (reply.ok) target.insertAdjacentHTML('beforeend', await reply.text())
}, true)

addEventListener('DOMContentLoaded', () => {
  const { poll, learning } = document.querySelector('[data-poll]')?.dataset ?? {}
  if (!poll) return
  setInterval(async () => {
    const status = !document.hidden && (await fetch(poll).then((reply) => reply.ok && reply.json(), () => null))
    if (status && String(status.learning) !== learning) location.reload()
  }, learning === 'true' ? 700 : 3000)
})
