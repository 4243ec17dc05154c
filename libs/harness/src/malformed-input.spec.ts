import { readingSchema } from '@leeway/protocol';
import fc from 'fast-check';
import { ClaudeInterpreter } from './claude/interpreter.js';
import * as claudeUsage from './claude/usage.js';
import { CodexInterpreter } from './codex/interpreter.js';
import * as codexUsage from './codex/usage.js';
import { interpret } from './fake-cli.fixture.js';
import { claude, codex, RESET, RESET_SECONDS } from './samples.fixture.js';

const SEEDED = { seed: 20_270_104, numRuns: 500 };

const awkward = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
  fc.constantFrom(null, -1, 1e308, 1e13, '', ' ', '\0', '\ud83d', 'x'.repeat(70_000), '😀'.repeat(40_000), [], {}),
);

/** The sample with some of its values, at any depth, replaced. */
function corrupted(sample: unknown): fc.Arbitrary<unknown> {
  let intact: fc.Arbitrary<unknown> = fc.constant(sample);
  if (Array.isArray(sample)) intact = fc.tuple(...sample.map(corrupted));
  else if (sample && typeof sample === 'object') {
    intact = fc.record(Object.fromEntries(Object.entries(sample).map(([key, value]) => [key, corrupted(value)])));
  }
  return fc.oneof({ arbitrary: intact, weight: 9 }, { arbitrary: awkward, weight: 1 });
}

const window = { utilization: 1, resetsAt: RESET_SECONDS };
const streams = [
  {
    Interpreter: ClaudeInterpreter,
    last: claude.result(),
    others: [
      claude.init,
      claude.says('Hello'),
      claude.calls('Bash', { command: 'ls' }),
      claude.gets([{ type: 'text', text: 'out' }]),
      claude.retry(429),
      claude.rateLimit({
        status: 'rejected',
        rateLimitType: 'seven_day_opus',
        ...window,
        unifiedWindows: { five_hour: window },
      }),
      claude.result({ is_error: true, errors: ['No'], permission_denials: [{ tool_name: 'Bash' }] }),
    ],
  },
  {
    Interpreter: CodexInterpreter,
    last: codex.completed,
    others: [
      codex.started,
      codex.item({ type: 'agent_message', text: 'Hello' }),
      codex.item({ type: 'command_execution', command: 'ls', aggregated_output: 'out' }),
      codex.item({ type: 'mcp_tool_call', server: 'db', tool: 'drop', error: { message: 'requires approval' } }),
      codex.failed('You’ve hit your usage limit for Spark. Sorry.'),
    ],
  },
];

describe.each(streams)('$Interpreter.name', ({ Interpreter, last, others }) => {
  it('gives only what the hub accepts, and the same on a second reading, whatever the lines', () => {
    const whole = fc.oneof(...[last, ...others].map(corrupted)).map((value) => JSON.stringify(value));
    const truncated = fc.tuple(whole, fc.nat(200)).map(([line, length]) => line.slice(0, length));
    const lines = fc.array(fc.oneof(whole, whole, truncated, fc.string({ unit: 'binary' })));

    fc.assert(
      fc.property(lines, (lines) => {
        const run = interpret(new Interpreter(), lines);
        expect(run.log).not.toMatch(/[\0\p{Surrogate}]/u);
        for (const event of run.events) if (event.type === 'reading') readingSchema.parse(event.reading);
        expect(interpret(new Interpreter(), lines)).toEqual(run);
      }),
      SEEDED,
    );
  });

  it('never takes a truncated last line for success', () => {
    const line = JSON.stringify(last);
    const kinds = Array.from(line, (_, length) => interpret(new Interpreter(), [line.slice(0, length)]).outcome.kind);

    expect(new Set(kinds)).toEqual(new Set(['failed']));
  });
});

it.each([
  ['claude', claudeUsage, claude.rateLimits],
  ['codex', codexUsage, codex.rateLimits],
])('a corrupted usage reply from %s is refused, or gives a valid reading', (_, parser, sample) => {
  let accepted = 0;
  fc.assert(
    fc.property(corrupted(sample), (reply) => {
      const { data } = parser.rateLimitsSchema.safeParse(reply);
      if (data) accepted += readingSchema.parse(parser.readingOf(data as never, RESET)).windows.length;
    }),
    SEEDED,
  );
  expect(accepted).toBeGreaterThan(100);
});
