// Settings → Memory in DSH web: the page, in a frame. It follows the theme and language around it by itself.
window.__ModuleLoader__.load({
  id: 'dsh-memrepo',
  factory(require) {
    const { createElement } = require('react')
    const label = () => (document.documentElement.lang.startsWith('zh') ? '记忆' : 'Memory')
    const Memory = () =>
      createElement('iframe', {
        title: label(),
        src: `memrepo/?lang=${encodeURIComponent(document.documentElement.lang)}`,
        style: { width: '100%', height: '100%', minHeight: '70vh', border: 0, display: 'block' },
      })
    return {
      inject: ['slots'],
      apply(ctx) {
        const section = { name: 'settings.section', id: 'memrepo', order: 60, label }
        ctx.slots.inject('settings.section', () => ctx.slots.register(section, Memory))
      },
    }
  },
})
