// The Python child: starting it, restarting it, and JSON lines both ways (memrepo/hosts/dsh/wire.py).
import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

const BOOT_MS = 3000
const PING_MS = 10_000
const LONGEST_PAUSE_MS = 60_000

export class Child {
  #config
  #handlers
  #process
  #waiting = new Map()
  #next = 1
  #startedAt = 0
  #pause = 0
  #notBefore = 0
  #trouble = ''
  #hasAnswered = false
  #isSuspect = false
  #isClosed = false

  /** `handlers` answer the child's own calls. */
  constructor(config, handlers) {
    this.#config = config
    this.#handlers = handlers
    this.#start()
  }

  /** Rejects if the child is down, fails, or takes over `deadline` milliseconds without an excuse. */
  call(method, params, deadline, isExcused = () => false) {
    if (!this.#process && Date.now() >= this.#notBefore) this.#start()
    if (!this.#process || (this.#isSuspect && method !== 'ping')) return Promise.reject(new Error(this.#trouble))
    const booting = this.#hasAnswered ? 0 : Math.max(this.#startedAt + BOOT_MS - Date.now(), 0)
    return new Promise((resolve, reject) => {
      const id = this.#next++
      const timer = setTimeout(() => {
        if (isExcused()) return
        this.#waiting.delete(id)
        reject(new Error('it did not answer in time; run `memrepo doctor`'))
        if (method !== 'ping') this.#probe()
      }, Math.max(deadline, booting))
      this.#waiting.set(id, ({ result, error }) => {
        clearTimeout(timer)
        error ? reject(new Error(error)) : resolve(result)
      })
      this.#send({ id, method, params })
    })
  }

  close() {
    this.#isClosed = true
    this.#stop(this.#process, 'DSH is closing')
  }

  #start() {
    if (this.#isClosed) return
    const { python, root } = this.#config
    const [program, ...first] = python ? [python, '-P', '-m', 'memrepo'] : [findCommand()]
    const missing = () => `its Python side is missing; run: ${installCommand()}`
    if (!program) return this.#stop(undefined, missing())
    const options = { cwd: homedir(), stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true }
    let child
    try {
      child = spawn(program, [...first, 'hook', 'dsh', '--serve', ...(root ? ['--root', root] : [])], options)
    } catch {
      return this.#stop(undefined, missing())
    }
    this.#process = child
    this.#startedAt = Date.now()
    this.#hasAnswered = this.#isSuspect = false
    child.on('error', () => this.#stop(child, missing()))
    child.on('exit', () => this.#stop(child, 'its Python process ended; run `memrepo doctor`'))
    child.stdin?.on('error', () => {})
    if (child.stdout) createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line))
  }

  #stop(child, trouble) {
    if (child !== this.#process) return
    child?.stdin?.destroy()
    child?.kill('SIGKILL')
    this.#process = undefined
    this.#trouble = trouble
    const hadSettled = Date.now() - this.#startedAt > LONGEST_PAUSE_MS && child
    this.#pause = hadSettled ? 100 : Math.min(this.#pause * 4 || 100, LONGEST_PAUSE_MS)
    this.#notBefore = Date.now() + this.#pause
    for (const settle of this.#waiting.values()) settle({ error: trouble })
    this.#waiting.clear()
  }

  /** Until it shows a sign of life no step waits for it again. A slow one may be rebuilding its index. */
  #probe() {
    if (this.#isSuspect) return
    const child = this.#process
    this.#isSuspect = true
    this.#trouble = 'its Python process hangs; run `memrepo doctor`'
    this.call('ping', {}, PING_MS).catch(() => this.#stop(child, this.#trouble))
  }

  async #receive(line) {
    let message
    try {
      message = JSON.parse(line)
    } catch {
      return // something that Python's start-up printed
    }
    this.#hasAnswered = true
    this.#isSuspect = false
    if (!message?.method) {
      this.#waiting.get(message?.id)?.(message)
      return this.#waiting.delete(message?.id)
    }
    const child = this.#process
    const result = await (async () => this.#handlers[message.method](message.params))().catch(() => null)
    if (child === this.#process) this.#send({ id: message.id, result })
  }

  #send(message) {
    this.#process?.stdin?.write(`${JSON.stringify(message)}\n`)
  }
}

/** A desktop app's PATH often lacks the folder where uv and pipx put commands. */
function findCommand() {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute), join(homedir(), '.local', 'bin')]
  return folders.map((folder) => join(folder, process.platform === 'win32' ? 'memrepo.exe' : 'memrepo')).find(existsSync)
}

/** From the address that `dsh plugin add` was given, which the profile's package.json keeps. */
function installCommand() {
  for (let folder = fileURLToPath(import.meta.url); folder !== dirname(folder); folder = dirname(folder)) {
    try {
      const address = JSON.parse(readFileSync(join(folder, 'package.json'))).dependencies['dsh-memrepo']
      const url = address.split('#')[0].replace(/^github:/, 'git+https://github.com/').replace(/^https:/, 'git+https:')
      if (url.startsWith('git+')) return `uv tool install "${url}"`
    } catch {
      // not the profile's folder
    }
  }
  return 'uv tool install . (in a checkout of memrepo), then: memrepo install dsh'
}
