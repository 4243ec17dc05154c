import { itemsOf, readBacklog } from './index.js';

const prompts = (text) => readBacklog(text).entries.map(({ fields }) => fields.prompt);
const items = (text) =>
  itemsOf(readBacklog(text).entries.map(({ line, fields }) => ({ line, fields: { cwd: '/work', ...fields } })));

it.each([
  ['dashes', '- Fix A\n- Fix B\n'],
  ['mixed bullets', '* Fix A\n+ Fix B'],
  ['numbers', '1. Fix A\n2) Fix B'],
  ['checkboxes', '- [ ] Fix A\n- [x] Old\n- [] Fix B\n- ~~Dropped~~\n- \n- [ ]'],
  ['no space after the marker', '-Fix A\n2.Fix B'],
  ["a word processor's bullets", '•\tFix A\n– Fix B'],
  ['Windows line ends and a byte-order mark', '\uFEFF- Fix A\r\n- Fix B\r\n'],
  ['old Mac line ends', '- Fix A\r- Fix B'],
  ['an indented list', '\t- Fix A\n\t- Fix B'],
  ['headings and comments', '# Tonight\n- Fix A\n\n<!--\n- Not yet\n-->\n\n## Later\n\n- Fix B\n\n---'],
  ['front matter', '---\ntags:\n- shop\n---\n- Fix A\n- Fix B'],
  ['a quotation first', '# "Big" night\n"Soon"\n\n- Fix A\n- Fix B'],
  ['JSON Lines', '{"prompt":"Fix A"}\n\n{"prompt":"Fix B","model":null}\n'],
  ['JSON strings', '"Fix A"\n"Fix B"'],
  ['JSON with commas and comments', '// tonight\n{"prompt":"Fix A",},\n{"prompt":"Fix B"},'],
  ['a printed array', '[\n  {\n    "prompt": "Fix A"\n  },\n  "Fix B"\n]'],
])('reads %s', (_, text) => {
  expect(prompts(text)).toEqual(['Fix A', 'Fix B']);
});

it('keeps what is nested under an item in its prompt', () => {
  const text = '1. Fix the login\n   - keep `-rf` out\n     - really\n\n   ```sh\n   - not a task\n   ```\n2. Next';
  expect(prompts(text)).toEqual(['Fix the login\n- keep `-rf` out\n  - really\n\n```sh\n- not a task\n```', 'Next']);
});

it('says what it left out', () => {
  expect(readBacklog('# Night\n\nUse tabs.\n\n- [x] Old\n- New\n\n> - Quoted')).toEqual({
    entries: [{ line: 6, fields: { prompt: 'New' } }],
    finished: 1,
    leftOutLines: [3, 8],
  });
});

it('turns the keys in `after` into indexes, and leaves task ids alone', () => {
  const text = '{"key":7,"prompt":"A"}\n{"prompt":"B","after":7}\n{"prompt":"C","after":["7","task_x"]}';
  expect(items(text).map(({ after }) => after)).toEqual([undefined, [0], [0, 'task_x']]);
});

it.each([
  ['Fix A\nFix B', /no tasks. Start each with "- "/],
  ['', /no tasks/],
  ['- A\n'.repeat(501), /501 tasks, and can have at most 500/],
  ['- A'.padEnd(2 ** 20 + 1), /at most 1 MiB/],
  ['{"prompt":"A"}\n{"prompt":"B"\n{"prompt":"C"}', /^Line 2: this is not JSON/],
  ['{"prompt":"A"}\n\n{prompt: "B"}', /^Line 3: this is not JSON/],
  ['{"prompt":"A"}\nFix B', /^Line 2: this is not JSON/],
  ['{"prompt":"A"}\n7', /^Line 2: give a prompt/],
  ['{"prompt":"A"}\n{"promt":"B"}', /^Line 2: .*promt/],
  ['{"prompt":"A","priority":"urgent"}', /^Line 1: priority: /],
  ['{"key":"a","prompt":"A"}\n{"key":"a","prompt":"B"}', /^Line 2: line 1 has the same key/],
  ['{"prompt":"A","after":"b"}\n{"key":"b","prompt":"B"}', /^Line 1: after may name only/],
])('refuses bad input %#, with its cause', (text, words) => {
  expect(() => items(text)).toThrow(words);
});
