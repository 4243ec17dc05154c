import type { Outcome } from '@leeway/protocol';
import { z } from 'zod';
import type { RunEvent, RunExit, RunInterpreter } from '../harness.js';
import { logged, loggedToolCall, loggedToolOutput, loggedUnlessJson, RunRecord } from '../run-record.js';
import { parseJson } from '../text.js';
import { CODEX } from './codex-vendor.js';
import { slowDownIn, verdictFromWords } from './failures.js';
import { tokensSchema } from './tokens.js';

const messageSchema = z.object({ message: z.string() });

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().catch(''),
    status: z.string().catch(''),
  }),
  z.object({ type: z.literal('mcp_tool_call'), server: z.string(), tool: z.string(), error: messageSchema.nullish() }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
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

  read(text: string): RunEvent[] {
    const line = parseJson(text, lineSchema);
    switch (line?.type) {
      case undefined:
        return loggedUnlessJson(text);
      case 'thread.started':
        this.record.began(line.thread_id);
        return [];
      case 'item.started':
        return loggedStart(line.item);
      case 'item.completed':
        return this.readItem(line.item);
      case 'error': {
        // Often only a retry. A run has failed when its turn has.
        const slowDown = slowDownIn(line.message);
        return slowDown ? [...logged(line.message), { type: 'slow-down', ...slowDown }] : logged(line.message);
      }
      case 'turn.completed':
        this.record.verdict = { kind: 'done' };
        if (line.usage) this.record.tokens = line.usage;
        return [{ type: 'finished' }];
      case 'turn.failed':
        this.record.verdict = verdictFromWords(line.error.message);
        return [{ type: 'finished' }];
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
        if (item.status === 'declined') this.record.denied('shell');
        return loggedToolOutput(item.aggregated_output);
      case 'mcp_tool_call':
        if (item.error?.message.includes('requires approval')) this.record.denied(`${item.server}.${item.tool}`);
        return loggedToolOutput(item.error?.message ?? '');
      case 'file_change':
        return loggedToolCall('edit', item.changes.map(({ path }) => path).join(', '));
      case 'web_search':
        return loggedToolCall('search', item.query);
      case 'error':
        return logged(item.message);
    }
  }
}

function loggedStart(item: Item): RunEvent[] {
  if (item.type === 'command_execution') return loggedToolCall('shell', item.command);
  return item.type === 'mcp_tool_call' ? loggedToolCall(`${item.server}.${item.tool}`, '') : [];
}
