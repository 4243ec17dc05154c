import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.js';

/** Real git, with none of this machine's config. */
export const GIT_ENV = { PATH: process.env.PATH, HOME: '/nonexistent', GIT_CONFIG_NOSYSTEM: '1' };

/** A repository as a person works in it. */
export class ScratchRepository {
  constructor(readonly folder = join(realpathSync(scratchFolder()), 'shop')) {}

  static create(folder?: string, files: Record<string, string> = { 'README.md': 'A shop\n' }) {
    const repository = new ScratchRepository(folder);
    mkdirSync(repository.folder, { recursive: true });
    repository.git('init', '-q', '-b', 'main');
    if (Object.keys(files).length > 0) repository.commit(files);
    return repository;
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.test'];
    const options = { cwd: this.folder, env: GIT_ENV, stdio: 'pipe', maxBuffer: 2 ** 28 } as const;
    return execFileSync('git', [...identity, '-c', 'protocol.file.allow=always', ...args], options)
      .toString()
      .trimEnd();
  }

  path(name: string) {
    return join(this.folder, name);
  }

  write(files: Record<string, string | Buffer>) {
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), contents);
    }
  }

  commit(files: Record<string, string | Buffer> = {}) {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-qm', 'Change', '--allow-empty');
    return this.head;
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  /** Through git's own transport, so that the clone shares no object with this one. */
  clone(folder?: string, ...options: string[]) {
    const clone = new ScratchRepository(folder);
    this.git('clone', '-q', ...options, `file://${this.folder}`, clone.folder);
    return clone;
  }

  filesAt(revision: string) {
    return this.git('ls-tree', '-rz', '--name-only', revision).split('\0').filter(Boolean);
  }
}
