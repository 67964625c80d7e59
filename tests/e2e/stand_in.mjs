// Stands in for the web UI's approval prompt, for a person typing commands, and for other plugins.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'

export const name = 'stand-in'
export const inject = ['tools']

export function apply(ctx, { prompt }) {
  if (prompt) {
    ctx.on('approval/request', (req) => new Promise((resolve) => {
      writeFileSync(`${prompt}.shown`, req.reason)
      const poll = setInterval(() => {
        const answer = existsSync(prompt) && readFileSync(prompt, 'utf8')
        if (!answer && !req.signal.aborted) return
        clearInterval(poll)
        if (!answer) writeFileSync(`${prompt}.withdrawn`, '')
        resolve(answer || 'cancelled')
      }, 5)
    }))
  }

  const actions = {
    command: async ({ line }, { agent, signal }) => (await ctx.get('commands').execute(agent, line, [], signal)).result,
    service: ({ service, method, args, anonymous }, { agent }) =>
      ctx.get(service)[method](...args, ...(anonymous ? [] : [{ agent }])),
    preset: ({ preset }, { agent }) => agent.session.append('agent-preset/selected', { agentPreset: preset }) && 'selected',
    register: () => typeof ctx.get('memoryAdapters').register({
      id: 'lines', name: 'Lines', description: 'One fact on each line', version: '1', importFormats: ['txt'], exportFormat: 'txt',
      adapt: (text) => ({ entries: text.trim().split('\n').map((line) => ({ track: 'agent', scope: 'workspace', text: line })) }),
      export: (entries) => entries.map(({ text }) => text).join(' | '),
    }),
  }
  ctx.tools.register({
    name: 'stand_in',
    description: 'For tests.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    async execute(args, exec) {
      try {
        return JSON.stringify({ value: await actions[args.do](args, exec) })
      } catch ({ code, message, details }) {
        return JSON.stringify({ code, message, details })
      }
    },
  })
}
