import type { Outcome } from '@leeway/protocol';
import { z } from 'zod';
import type { RunEvent, RunExit, RunInterpreter } from '../harness.js';
import { logged, loggedToolCall, loggedToolOutput, loggedUnlessJson, neverAsked, RunRecord } from '../run-record.js';
import { inQuotes, listWords, parseJson } from '../text.js';
import { CODEX } from './codex-vendor.js';
import { slowDownIn, failureFromWords } from './failures.js';
import { tokensSchema } from './rollout.js';

const AT_WORK = ['pending_init', 'running'];

const messageSchema = z.object({ message: z.string() });

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    id: z.string().catch(''),
    command: z.string(),
    exit_code: z.number().nullish().catch(null),
    aggregated_output: z.string().catch(''),
    status: z.string().catch(''),
  }),
  z.object({ type: z.literal('mcp_tool_call'), server: z.string(), tool: z.string(), error: messageSchema.nullish() }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  z.object({
    type: z.literal('collab_tool_call'),
    tool: z.string(),
    prompt: z.string().nullish(),
    agents_states: z.record(z.string(), z.object({ status: z.string() })),
  }),
  messageSchema.extend({ type: z.literal('error') }),
]);
type Item = z.infer<typeof itemSchema>;

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.started'), item: itemSchema }),
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  messageSchema.extend({ type: z.literal('error') }),
  z.object({ type: z.literal('turn.completed'), usage: tokensSchema.nullish().catch(null) }),
  z.object({ type: z.literal('turn.failed'), error: messageSchema.catch({ message: 'The Codex turn failed.' }) }),
]);

export class CodexInterpreter implements RunInterpreter {
  private readonly record = new RunRecord(CODEX.title);
  /** Commands and subagents that have started and not ended, by id. Codex kills them when it exits. */
  private readonly running = new Map<string, string>();
  private readonly denied: string[] = [];

  read(text: string): RunEvent[] {
    const line = parseJson(text, lineSchema);
    switch (line?.type) {
      case undefined:
        return loggedUnlessJson(text);
      case 'thread.started':
        this.record.began(line.thread_id);
        return [];
      case 'item.started':
        if (line.item.type === 'command_execution') this.running.set(line.item.id, shown(line.item.command));
        return loggedStart(line.item);
      case 'item.completed':
        return this.readItem(line.item);
      case 'error': {
        // Often only a retry. A run has failed when its turn has.
        const slowDown = slowDownIn(line.message);
        return slowDown ? [...logged(line.message), { type: 'slow-down', ...slowDown }] : logged(line.message);
      }
      case 'turn.completed': {
        if (line.usage) this.record.tokens = line.usage;
        if (line.usage?.output === 0 && !this.record.lastSaid) return this.record.turnEnded(neverAsked());
        const reason = this.denied.length > 0 ? `It was not allowed to ${listWords(this.denied, 'or')}.` : undefined;
        return this.record.turnEnded({ kind: 'done', reason }, { unfinished: [...this.running.values()] });
      }
      case 'turn.failed':
        return this.record.turnEnded(failureFromWords(line.error.message));
    }
  }

  outcome(exit: RunExit): Outcome {
    return this.record.outcome(exit);
  }

  private readItem(item: Item): RunEvent[] {
    switch (item.type) {
      case 'agent_message':
        this.record.lastSaid = item.text;
        return logged(item.text);
      case 'command_execution':
        if (item.status === 'declined') this.deny('shell', `run ${shown(item.command)}`);
        return [
          ...(this.running.delete(item.id) ? [] : loggedStart(item)),
          ...loggedToolOutput(item.aggregated_output),
          ...loggedToolOutput(item.exit_code ? `Exit code ${item.exit_code}` : ''),
        ];
      case 'mcp_tool_call': {
        const tool = `${item.server}.${item.tool}`;
        if (item.error?.message.includes('requires approval')) this.deny(tool, `use ${tool}`);
        return loggedToolOutput(item.error?.message ?? '');
      }
      case 'collab_tool_call':
        for (const [id, { status }] of Object.entries(item.agents_states)) {
          if (!AT_WORK.includes(status)) this.running.delete(id);
          else if (item.prompt) this.running.set(id, `the subagent ${inQuotes(item.prompt)}`);
        }
        return loggedToolCall(item.tool, item.prompt ?? '');
      case 'file_change':
        return loggedToolCall('edit', item.changes.map(({ path }) => path).join(', '));
      case 'web_search':
        return loggedToolCall('search', item.query);
      case 'error':
        return logged(item.message);
    }
  }

  private deny(tool: string, action: string): void {
    this.record.denied(tool);
    this.denied.push(action);
  }
}

/** Without the shell that Codex wraps it in. */
function shown(command: string): string {
  return inQuotes(command.replace(/^\S+ -l?c (['"]?)(.*)\1$/s, '$2'));
}

function loggedStart(item: Item): RunEvent[] {
  if (item.type === 'command_execution') return loggedToolCall('shell', item.command);
  return item.type === 'mcp_tool_call' ? loggedToolCall(`${item.server}.${item.tool}`, '') : [];
}
