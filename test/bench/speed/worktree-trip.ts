import { execFile, execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { GIT_ENV, ScratchRepository } from '../../../libs/git/src/scratch-repository.fixture.js';
import type { Fleet } from '../../support/fleet.js';
import { median, rounded } from './figures.js';
import type { Row } from './row.js';

const FILES = Number(process.env.LEEWAY_BENCH_FILES ?? 10_000);
const COMMITS = Number(process.env.LEEWAY_BENCH_COMMITS ?? 10_000);
const SHORT_HISTORY = 10;
const WARM_UPS = 1;
const RUNS = 15;
/** For the disk to settle after thousands of files were written or deleted. */
const PAUSE_MS = 1500;

const pathOf = (file: number) => `src/${file % 20}/${file % 500}/file-${file}.js`;
const contentsOf = (file: number, version: number) =>
  Array.from({ length: 40 }, (_, line) => `export const value${line} = ${file * 7919 + line * version};\n`).join('');

/** The first commit adds every file, and each later one changes one. */
function repositoryOf(folder: string, commits: number): ScratchRepository {
  const repository = ScratchRepository.create(folder, {});
  const change = (file: number, version: number) =>
    `M 100644 inline ${pathOf(file)}\ndata <<END\n${contentsOf(file, version)}END\n`;
  const stream = Array.from({ length: commits }, (_, commit) => {
    const files = commit === 0 ? Array.from({ length: FILES }, (_, file) => file) : [commit % FILES];
    const header = `commit refs/heads/main\ncommitter O <o@example.test> ${1_700_000_000 + commit} +0000\ndata 1\nc\n`;
    return header + files.map((file) => change(file, commit + 1)).join('');
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: folder, env: GIT_ENV, input: stream.join('') });
  return repository;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  await sleep(PAUSE_MS);
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}

/** A laptop that only submits and pulls, and a machine with a clone of its own. */
async function projectOf(fleet: Fleet, name: string, commits: number) {
  const origin = repositoryOf(join(fleet.folder, `${name}-origin`), commits);
  const [laptop, clone] = ['laptop', 'clone'].map((place) => origin.clone(join(fleet.folder, `${name}-${place}`)));
  const { hub } = fleet;
  await hub.output(['allow', laptop.folder, '--project', name]);
  await fleet.addMachine(name, { config: { projects: { [name]: clone.folder } } });

  /** From starting `leeway run` on an unpushed commit, to `leeway pull` having made the branch. */
  async function trip(run: number) {
    laptop.commit({ [pathOf(1)]: contentsOf(1, -run - 1) });
    let id = '';
    const tookMs = await timed(async () => {
      const edit = ['sh', '-c', `echo changed >>${pathOf(2)}`];
      id = (await hub.output(['run', '--worktree', '--', ...edit], { cwd: laptop.folder })).trim();
      await hub.client.task(id, { waitSeconds: 60 });
      await hub.output(['pull', id], { cwd: laptop.folder });
    });
    if (!laptop.git('show', `leeway/${id}:${pathOf(2)}`).endsWith('changed'))
      throw new Error('The change did not come back.');
    const { bundles, patch } = (await hub.client.task(id)).changes!;
    const sizes = await Promise.all([...bundles!, patch!.id].map((each) => hub.client.artifact(each, { offset: 0 })));
    await hub.client.cleanWorktrees();
    return { tookMs, bytes: sizes.reduce((sum, { bytes }) => sum + bytes, 0) };
  }
  return { clone, trip };
}

export const worktreeTrip: Row = {
  needs: [],
  async *measure({ fleet }) {
    await fleet.addHub();
    const { clone, trip } = await projectOf(fleet, 'long', COMMITS);
    const [trips, gitMs] = [[], []];
    for (let run = 0; run < WARM_UPS + RUNS; run++) {
      trips.push(await trip(run));
      const folder = join(fleet.folder, `by-git-${run}`);
      const add = ['worktree', 'add', '--quiet', '-b', `by-git-${run}`, folder];
      gitMs.push(await timed(() => promisify(execFile)('git', add, { cwd: clone.folder, env: GIT_ENV })));
      rmSync(folder, { recursive: true });
    }
    const [leewayMs, addMs] = [trips.map(({ tookMs }) => tookMs), gitMs].map((all) => median(all.slice(WARM_UPS)));
    yield {
      measure: `A one-file change out and back, against git worktree add, with ${rounded(FILES)} files and ${rounded(COMMITS)} commits`,
      value: leewayMs / addMs,
      unit: '×',
      must: 2,
      beside: `leeway run to the end of leeway pull ${rounded(leewayMs)} ms, git worktree add ${rounded(addMs)} ms`,
    };

    const short = await (await projectOf(fleet, 'short', SHORT_HISTORY)).trip(0);
    yield {
      measure: `The bundles and patch of that trip, against the same with ${SHORT_HISTORY} commits`,
      value: trips[0].bytes / short.bytes,
      unit: '×',
      must: 1.1,
      beside: `${rounded(trips[0].bytes)} bytes and ${rounded(short.bytes)} bytes`,
    };
  },
};
