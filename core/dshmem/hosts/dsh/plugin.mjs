// The relay that dsh loads. It starts one Python child and passes messages to it; the rules are there.
import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { createInterface } from 'node:readline'

export const name = 'dshmem'
export const inject = ['tools', 'systemPrompt']

const RETRY_AFTER_MS = 5000
const START_MS = 60000
const PATIENCE_MS = 3000
const STALLED_PATIENCE_MS = 100
const TRANSIT_MS = 200

const failure = ({ code, message, details }) => Object.assign(new Error(message), { code, details })

const ownMessage = (text) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'dshmem' } })

/** A child that hangs must not hang the harness. */
function inTime(promise, patience) {
  let timer
  const late = new Promise((_, reject) => (timer = setTimeout(reject, patience, failure({ code: 'LATE', message: 'dshmem does not answer' }))))
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}

/** JSON lines in both directions. `host` holds what the child may ask of the harness. */
function connect(config, host) {
  // -P keeps the working directory, which an agent can write to, off Python's import path.
  const args = ['-P', '-m', 'dshmem.hosts.dsh.bridge', config.home]
  const waiting = new Map()
  let child, last = 0, stillborn, stalled = false, closed = false

  function start() {
    const own = (child = spawn(config.python, args, { windowsHide: true }))
    let complaint = '', answered = false
    stalled = false
    const post = (message) => own.stdin.write(`${JSON.stringify(message)}\n`)
    const ended = (error) => {
      if (child !== own) return
      child = undefined
      const cause = error?.message ?? (complaint.trim().split('\n').pop() || 'its process ended')
      const lost = failure({ code: 'UNAVAILABLE', message: `UNAVAILABLE: dshmem is not running (${cause})` })
      if (!answered) stillborn = { lost, until: Date.now() + RETRY_AFTER_MS }
      for (const { reject } of waiting.values()) reject(lost)
      waiting.clear()
    }
    own.on('error', ended).on('close', () => ended())
    own.stdin.on('error', () => {})
    own.stderr.setEncoding('utf8').on('data', (text) => (complaint = (complaint + text).slice(-2000)))
    createInterface({ input: own.stdout }).on('line', async (line) => {
      if (closed || !line.startsWith('{')) return
      const { id, method, params, result, error } = JSON.parse(line)
      answered = true
      stalled = false
      if (method) {
        try {
          return post({ id, result: await host[method](params) })
        } catch ({ code, message }) {
          return post({ id, error: { code, message } })
        }
      }
      error ? waiting.get(id)?.reject(failure(error)) : waiting.get(id)?.resolve(result)
      waiting.delete(id)
    })
  }

  function send(method, params) {
    if (closed) throw failure({ code: 'UNAVAILABLE', message: 'dshmem has been unloaded' })
    if (!child && stillborn?.until > Date.now()) throw stillborn.lost
    if (!child) start()
    return new Promise((resolve, reject) => {
      waiting.set(++last, { resolve, reject })
      child.stdin.write(`${JSON.stringify({ id: last, method, params })}\n`)
    })
  }

  return {
    /** Asks again once if the child dies. Writes carry a call id, so they apply only once. */
    async ask(method, params = {}) {
      try {
        return await send(method, params)
      } catch (error) {
        if (error.code !== 'UNAVAILABLE') throw error
        return send(method, params)
      }
    },
    /** For what a turn waits on. A child that let one wait run out gets little more until it speaks. */
    async askInTurn(method, params) {
      const patience = stalled ? STALLED_PATIENCE_MS : PATIENCE_MS
      try {
        return await inTime(this.ask(method, { ...params, until: Date.now() + patience - TRANSIT_MS }), patience)
      } catch (error) {
        stalled ||= error.code === 'LATE'
        throw error
      }
    },
    askNow(method, params) {
      const input = JSON.stringify({ method, params })
      const ran = spawnSync(config.python, [...args, '--once'], { input, encoding: 'utf8', maxBuffer: 2 ** 28, windowsHide: true })
      if (ran.status !== 0) throw failure({ code: 'UNAVAILABLE', message: ran.error?.message ?? ran.stderr })
      const { result, error } = JSON.parse(ran.stdout)
      if (error) throw failure(error)
      return result
    },
    close() {
      closed = true
      child?.stdin.end()
    },
  }
}

const presets = new WeakMap()
const titles = new WeakMap()

function describeSession(ctx, session) {
  if (!session?.header) return undefined
  if (!presets.has(session)) {
    const last = (wanted) => (session.snapshotEvents?.() ?? []).findLast(({ type }) => type === wanted)
    const chosen = last('agent-preset/selected')
    titles.set(session, last('session/title')?.data.title)
    presets.set(session, chosen?.data.agentPreset ?? session.header.agentPreset)
  }
  const { id, parentSession, isSeeded } = session.header
  // The header keeps the folder that the session started in.
  const cwd = ctx.get('workingDirectory')?.get(session) ?? session.header.cwd
  const moved = cwd !== session.header.cwd
  return { id: id ?? session.id, cwd, moved, preset: presets.get(session), title: titles.get(session), parent: parentSession, fork: isSeeded }
}

const isPath = (key) => /(path|workdir)$/.test(key)

/** Follows links as far as the path exists. */
function real(path) {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path))
  }
}

/** Stands in for guard.py while there is no child to ask. */
function trespasses(config, { tool, args, session }) {
  const guarded = [config.store, join(config.home, 'dshmem')].map((folder) => real(folder) + sep)
  const paths = Object.keys(args).filter(isPath).map((key) => args[key].replace(/^~(?=$|[\\/])/, homedir))
  if (!paths.length && ['grep', 'glob', 'bash', 'pwsh'].includes(tool)) paths.push('.')
  return paths.some((path) => guarded.some((folder) => (real(resolve(session?.cwd ?? '', path)) + sep).startsWith(folder)))
}

export async function apply(ctx, config) {
  const describe = (session) => describeSession(ctx, session)
  const adapters = new Map()
  const adapter = (id) => adapters.get(id)
  const link = connect(config, {
    manifest: (manifest) => mount(manifest),
    sessions: (filters) => ctx.get('sessionQuery')?.filterSessions(filters),
    async log({ id, text, types }) {
      const hits = await ctx.get('sessionQuery').filterEvents(id, [{ kind: 'text', text }])
      const { events = [], inheritedEventCount = 0 } = hits.length ? await ctx.get('sessionQuery').readSession(id) : {}
      return { hits, inherited: inheritedEventCount, events: events.filter(({ type }) => types.includes(type)) }
    },
    adapters: () => ownAdapters(),
    adapt: ({ id, payload }) => adapter(id).adapt(payload),
    export: ({ id, entries }) => adapter(id).export(entries),
  })
  const ownAdapters = () => [...adapters.values()].map(({ adapt, export: _, ...facts }) => facts)
  ctx.effect(() => () => link.close())

  // A write: the child may queue it, and then the harness is asked too. The first answer wins.
  const answerers = new Map()
  ctx.on('approval/request', (req, next) => answerers.get(req.reason)?.(next) ?? next(), { prepend: true })

  async function write(method, params, { agent, signal, callId, name: toolName = 'memory' }) {
    const approval = ctx.get('approval')
    const session = describe(agent?.session)
    const policy = session && approval?.overrideOf(agent.session)
    const call = { ...params, session, call: randomUUID() }
    let reply = await link.ask(method, { ...call, policy })
    if (!reply.ask) return reply
    const { reason, ...request } = reply.ask
    const about = { ...request, ...call }
    const settled = new AbortController()
    const cancel = () => link.ask('answer', { ...about, outcome: 'aborted' }).catch(() => {})
    let decision
    answerers.set(reason, async (next) => {
      decision = link.ask('settle', about)
      const tell = (outcome) => settled.signal.aborted || link.ask('answer', { ...about, outcome })
      Promise.resolve().then(next).catch(() => 'unavailable').then(tell).catch(() => {})
      return (await decision).outcome
    })
    signal?.addEventListener('abort', cancel)
    try {
      const signals = AbortSignal.any([settled.signal, ...(signal ? [signal] : [])])
      await approval.request({ agent, toolName, callId, reason, signal: signals })
    } catch {
      decision ??= link.ask('settle', { ...about, alone: true }) // no open turn, so no prompt
    } finally {
      answerers.delete(reason)
      settled.abort()
    }
    reply = (await decision?.finally(() => signal?.removeEventListener('abort', cancel))) ?? reply
    if (reply.error) throw failure(reply.error)
    return reply
  }

  async function serve(action, input, context = {}) {
    const { value, refusal } = await write('service', { action, input }, context ?? {})
    if (refusal) throw failure(refusal)
    return value
  }

  function services(scope, manifest) {
    const writes = Object.fromEntries(manifest.writes.map((action) => [action, (...given) => serve(action, ...given)]))
    scope.provide('memory', {
      ...writes,
      query: (filter, { session, ...options } = {}) => link.askNow('query', { filter, options, session: describe(session) }),
      budgets: () => link.askNow('budgets', {}),
    })
    const convert = (method, key) => (id, value) => {
      if (!adapter(id)) return link.askNow(method, { id, [key]: value })
      try {
        return adapter(id)[method](value)
      } catch (error) {
        throw error.code ? error : failure({ code: 'ADAPTER_PAYLOAD', message: error.message, details: { adapterId: id } })
      }
    }
    const list = () => [...manifest.adapters, ...ownAdapters()].sort((a, b) => a.id.localeCompare(b.id))
    scope.provide('memoryAdapters', {
      list,
      adapt: convert('adapt', 'payload'),
      export: convert('export', 'entries'),
      register(added) {
        const usable = typeof added?.id === 'string' && typeof added.adapt === 'function' && typeof added.export === 'function'
        if (!usable || list().some(({ id }) => id === added.id)) throw failure(manifest.badAdapter)
        adapters.set(added.id, added)
        return () => adapter(added.id) === added && adapters.delete(added.id)
      },
    })
  }

  // All that depends on settings is mounted together, and again whenever they change.
  let mounted, fiber, mounting = Promise.resolve()
  function mount(manifest) {
    if (JSON.stringify(manifest) === mounted) return mounting
    mounted = JSON.stringify(manifest)
    const register = (scope) => {
      const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
      for (const tool of manifest.tools) {
        const execute = async (args, exec) => (await write('call', { tool: tool.name, args }, exec)).text
        scope.tools.register({ ...tool, output, execute })
      }
      scope.systemPrompt.section({ name: 'dshmem:memory', order: manifest.order, text: '{{dshmem_block}}' })
      services(scope, manifest)
      const handler = ({ rawInput, agent }) =>
        link.ask('command', { line: rawInput, session: describe(agent?.session), call: randomUUID() })
          .then(({ text, task }) => {
            if (task) agent.followup(ownMessage(task))
            return { kind: 'success', text }
          })
          .catch(({ message }) => ({ kind: 'error', text: message }))
      scope.inject(['commands'], (inner) => inner.commands.register({ ...manifest.command, handler }))
    }
    return (mounting = mounting.catch(() => {}).then(async () => {
      await fiber?.dispose()
      fiber = manifest.tools.length ? ctx.plugin({ name: 'dshmem-mounted', inject, apply: register }) : undefined
      await fiber
    }))
  }

  const complain = ({ message }) => console.error(`dshmem: ${message}. Run \`dshmem doctor\`.`)
  const hello = await inTime(link.ask('hello'), START_MS).catch(complain)
  if (hello?.newer) {
    link.close()
    return (await import(hello.newer)).apply(ctx, config)
  }
  if (hello) await mount(hello.manifest)

  // Stored text travels in variables, whose values the harness never scans for `{{`.
  ctx.systemPrompt.variable('dshmem_block', () => '')
  ctx.systemPrompt.variable('dshmem_update', () => '')
  ctx.systemPrompt.context({ name: 'dshmem:update', order: 200, text: '{{dshmem_update}}' })
  const contexts = new WeakMap()
  ctx.on('system-prompt/assemble', async (assembly, context, next) => {
    const session = context?.agent?.session
    if (!session) return next()
    const before = contexts.get(session)
    const { block, update } = await link.askInTurn('step', { session: describe(session) }).then(
      (now) => contexts.set(session, now).get(session),
      // A child that is only late will bring the news on a later step.
      ({ code, message }) => (code === 'LATE' && before) || { block: before?.block ?? '', update: config.unavailable.replace('CAUSE', () => message) },
    )
    Object.assign(assembly.variables, { dshmem_block: block, dshmem_update: update })
    return next()
  })

  // Recalled notes follow the person's message in the history, which leaves all before it cached.
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    const typed = decision.kind === 'enter' ? decision.messages.filter(({ source }) => source?.kind === 'user') : []
    if (!typed.length) return decision
    const said = typed.flatMap(({ content }) => content).map(({ text }) => text ?? '').join('\n')
    const text = await link.askInTurn('message', { session: describe(agent.session), text: said }).catch(() => '')
    if (!text) return decision
    return { ...decision, messages: [...decision.messages, ownMessage(text)] }
  })

  ctx.on('tools/pre-execute', async (exec, next) => {
    const texts = Object.entries(exec.arguments ?? {}).filter(([key, value]) => typeof value === 'string' && isPath(key))
    const params = { tool: exec.name, args: Object.fromEntries(texts), session: describe(exec.agent?.session) }
    const reason = await link.askInTurn('guard', params).catch(({ message }) => trespasses(config, params) && message)
    return reason ? { kind: 'deny', reason } : next()
  })

  const summaries = new WeakMap()
  ctx.on('session/event', (session, { type, data }) => {
    if (type === 'agent-preset/selected') presets.set(session, data.agentPreset)
    if (type === 'session/title') titles.set(session, data.title)
    if (type === 'compaction/summary') summaries.set(session, data.summary)
    if (type !== 'compaction/end') return
    link.ask('compacted', { session: describe(session), summary: summaries.get(session), error: data.error }).catch(complain)
    summaries.delete(session)
  })
}
