import { join } from 'node:path';
import { ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import type { ScriptedStep } from './mocks/model.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';
import { Terminal, trustFolder } from './terminal.fixture.js';

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

describe.each(['claude', 'codex'] as const)(
  'a worktree task through the real %s, under the default permission',
  (harness) => {
    const fleet = new Fleet();
    let laptop: FleetMachine;
    let shop: ScratchRepository;
    let [first, reply] = ['', ''];

    const leeway = async (...args: string[]) => (await laptop.output(args, { cwd: shop.folder })).trim();
    const ended = (id: string) =>
      eventually(async () => {
        const task = await fleet.hub.client.task(id, { waitSeconds: 5 });
        expect(task.endedAt).not.toBeNull();
        return task;
      });
    /** Each CLI's own way to change a file without asking. */
    const write =
      (name: string): ScriptedStep =>
      async () => {
        const [{ cwd }] = (await fleet.hub.client.tasks({ status: 'running' })).tasks;
        return harness === 'claude'
          ? { tool: 'Write', input: { file_path: join(cwd!, name), content: `${name}\n` } }
          : { shell: `echo ${name} >${name}` };
      };

    beforeAll(async () => {
      shop = ScratchRepository.create(join(fleet.folder, 'shop'));
      const accounts = ['first', 'second'].map(
        (label, index) =>
          [label, vendors.account(harness, `${harness}-${label}`, { weekPercent: 10 + 40 * index })] as const,
      );
      await fleet.addHub();
      const rules = { projects: { shop: shop.folder }, worktrees: { shop: { check: 'ls checked' } } };
      laptop = await addRealMachine(fleet, vendors, 'laptop', [...accounts], rules);
    });
    afterAll(() => fleet.stop());

    it('comes back as a commit, after one more turn for a failed check', async () => {
      vendors.model.script(`Fix the login for ${harness}`, write('login'), { say: 'Fixed.' }, write('checked'), {
        say: 'Checked.',
      });
      first = await leeway('run', '--worktree', `Fix the login for ${harness}`);

      expect(await ended(first)).toMatchObject({
        status: 'done',
        result: 'Fixed.\n\nChecked.',
        deniedTools: [],
        accountChoice: { account: 'first' },
        check: { passed: true, runs: 2 },
      });
      expect(vendors.model.requests.at(-1)!.body).toMatch(/Fixed\..*check failed.*No such file/s);
      await leeway('pull', first);
      expect(shop.git('show', `leeway/${first}:login`)).toBe('login');
      expect(shop.git('status', '--porcelain')).toBe('');
    });

    it('takes a reply in the same session and on the same branch, on another account', async () => {
      await fleet.hub.client.hold('first');
      vendors.model.script(`Also add a test for ${harness}`, write('test'), { say: 'Added.' });
      reply = await leeway('reply', first, `Also add a test for ${harness}`);

      const [before, after] = [await ended(first), await ended(reply)];
      expect(after).toMatchObject({ status: 'done', changes: { branch: `leeway/${first}`, base: shop.head } });
      expect(after.attempts).toMatchObject([{ sessionId: before.attempts[0].sessionId }]);
      const { account, body } = vendors.model.requests.at(-1)!;
      expect(account.name).toBe(`${harness}-second`);
      expect(body).toMatch(/Fix the login.*Fixed\..*Also add a test/s);
      expect(body).not.toContain('earlier session');
      await leeway('pull', first);
      expect(shop.filesAt(`leeway/${first}`)).toEqual(['README.md', 'checked', 'login', 'test']);
    });

    it("opens in the harness's own interface, with its conversation, and is not cleaned meanwhile", async () => {
      const { cwd, accountChoice } = await ended(reply);
      for (const folder of harness === 'codex' ? [cwd!, shop.folder] : [cwd!])
        trustFolder(harness, accountChoice!.profile!, folder);
      const own = harness === 'codex' ? ['--', '--model', 'gpt-6-sol'] : [];
      const terminal = new Terminal(laptop.env, shop.folder);
      try {
        terminal.leeway('open', first, ...own);
        await terminal.shows(/Also add a test.*Added\./s);
        expect(await leeway('clean')).toContain('Someone has it open');
      } finally {
        terminal.close();
      }
    });
  },
);
