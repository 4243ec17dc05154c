import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
let laptop;
afterAll(() => fleet.stop());

const git = (...words) =>
  execFileSync('git', ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.test', ...words], {
    cwd: fleet.workFolder,
    encoding: 'utf8',
  });
function saved(name, content) {
  writeFileSync(join(fleet.folder, name), content);
  return join(fleet.folder, name);
}

beforeAll(async () => {
  git('init', '--quiet');
  git('commit', '--quiet', '--allow-empty', '-m', 'Begin');
  await fleet.addHub();
  fleet.addAccount('work');
  laptop = await fleet.addMachine('laptop', { accounts: ['work'] });
});

it('plans a list, queues only what is new, and stops it by name', async () => {
  const text = '\uFEFF# Tonight\r\n\r\nBe careful.\r\n\r\n- [ ] Fix the café menu\r\n- [x] Old\r\n';
  const run = (...more) => laptop.cli(['run', '--from', file, '--at', '2h', ...more]);
  const file = saved('tonight.md', Buffer.from(text, 'utf16le'));

  const plan = await run('--dry-run');
  expect(plan.stdout).toMatch(/^It fits: 1 task should be done by .*work@laptop +Fix the café menu/s);
  expect(plan.stderr).toMatch(/1 item ticked.*not in a list, at line 3/s);
  expect((await run('--until', '1h')).stdout).toMatch(/^It does not fit: 0 of 1 task.*as asked/s);

  expect((await run()).stderr).toContain('Added 1 task to the backlog tonight.');
  saved('tonight.md', `${text}- Add a test\n`);
  expect(await run()).toMatchObject({ stdout: expect.stringMatching(/^task_\w+\n$/) });
  expect(await run()).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('already has all 2') });
  expect((await laptop.output(['stop', '--backlog', 'tonight'])).match(/^Stopped/gm)).toHaveLength(2);
});

it('refuses a bad file whole, by its line', async () => {
  const file = saved('bad.jsonl', '{"prompt": "Fine"}\n{"prompt": "Bad", "priority": "soon"}\n');
  expect(await laptop.cli(['run', '--from', file])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/bad\.jsonl: Line 2: priority: /),
  });
  expect((await laptop.cli(['run', '--from', `${file}.missing`])).stderr).toMatch(/cannot be read: ENOENT/);
  expect((await fleet.hub.client.taskCounts({ backlog: 'bad' })).total).toBe(0);
});

it('brings a backlog back as branches, and tells of it in the digest', async () => {
  const line = (script) => `${JSON.stringify({ command: ['sh', '-c', script], title: script })}\n`;
  const file = saved('edits.jsonl', ['echo a > a.txt', 'echo b > b.txt', 'exit 3'].map(line).join(''));
  expect((await laptop.cli(['run', '--from', file, '--worktree', '--wait'])).code).toBe(1);

  const { pulled } = await laptop.json(['pull', '--backlog', 'edits']);
  expect(pulled.map(({ branch }) => git('ls-tree', '--name-only', branch))).toEqual(['a.txt\n', 'b.txt\n']);
  const digest = (await laptop.output(['digest', '--since', '1h'])).replace(/\s+/g, ' ');
  expect(digest).toContain('2 done, 1 failed, 2 stopped. Changes in 2 worktrees: 2 files, +2 −0.');
  expect(digest).toMatch(/Needs a decision.* exit 3 · Failed/);
  expect(await laptop.output(['retry', '--backlog', 'edits'])).toMatch(/^Retrying \S+ as \S+: exit 3\n$/);
});
