import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { createBundle, isDirty, NotARepository, Repository, shortId, snapshot, type Trust } from '@leeway/git';
import { readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import { innerPath, type Project, projectAround, readProjects } from '@leeway/home/projects';
import { UserError } from '@leeway/home/user-error';
import { isInTaskWorktree } from '@leeway/home/worktree-paths';
import type { Base, TaskRequest } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { uploadArtifact } from './artifacts.js';
import type { HubClient } from './hub-client.js';

type Part = Pick<TaskRequest, 'worktree' | 'base' | 'cwd' | 'project' | 'subfolder' | 'machine'>;

export interface BaseChoice {
  /** A branch, tag or commit, in place of HEAD. */
  ref?: string | undefined;
  withChanges?: boolean | undefined;
}

export interface Submitter {
  hub: HubClient;
  env: NodeJS.ProcessEnv;
  /** Where the person or session is. */
  folder: string;
  trust: Trust;
  /** Nothing is uploaded. */
  dryRun?: boolean | undefined;
}

/** Gives worktree requests their project and base, from this machine's checkout, and uploads what no remote has. */
export class WorktreeBases {
  /** What the submitter should be told. */
  readonly remarks = new Set<string>();
  private readonly bases = new Map<string, Promise<Base>>();
  private readonly repositories = new Map<string, Promise<Repository>>();

  constructor(private readonly submitter: Submitter) {}

  /** Requests from one checkout get the same base, which is sent once. */
  async add<Request extends Part>(request: Request, choice: BaseChoice = {}): Promise<Request> {
    if (!request.worktree && (choice.ref !== undefined || choice.withChanges)) {
      throw new UserError('A base, or uncommitted changes, can be given only to a task in a worktree.');
    }
    if (!request.worktree || request.base) return request;
    if (choice.ref !== undefined && choice.withChanges) {
      throw new UserError('Uncommitted changes go on top of HEAD, so they cannot go with another base.');
    }
    const here = await this.checkoutFor(request, choice);
    if (!here) {
      this.remarks.add("There is no checkout of it here, so it starts from its machine's own HEAD.");
      return request;
    }
    const { repository, project, place } = here;
    const key = JSON.stringify([repository.top, project?.name, choice.ref, choice.withChanges]);
    const base = this.bases.get(key) ?? this.baseIn(repository, project, choice);
    this.bases.set(key, base);
    if (request.project !== undefined) return { ...request, base: await base };
    const where = project
      ? { cwd: undefined, project: project.name, subfolder: relative(project.folder, place) || undefined }
      : isInTaskWorktree(this.submitter.env, repository.top) && { cwd: place };
    return { ...request, ...where, base: await base };
  }

  /** `place` is the folder as it lies in the main checkout, for one that is in a linked worktree. */
  private async checkoutFor(
    { cwd, project: named, machine }: Part,
    { ref, withChanges }: BaseChoice,
  ): Promise<{ repository: Repository; project: Project | undefined; place: string } | null> {
    const { env, trust } = this.submitter;
    const config = readProjects(env);
    const isNeeded = ref !== undefined || withChanges === true;
    const written = cwd ?? config.projects[named ?? ''] ?? (isNeeded ? this.submitter.folder : undefined);
    if (written === undefined || !existsSync(written)) {
      if (isNeeded) throw new UserError(`There is no ${written ?? ''} on this machine to take the base from.`);
      return null;
    }
    const folder = realpathSync.native(written);
    const opening = this.repositories.get(folder) ?? Repository.at(folder, env, trust);
    this.repositories.set(folder, opening);
    const repository = await opening.catch((error: unknown) => {
      // The same path may well be a repository on the machine that was named.
      if (error instanceof NotARepository && machine !== undefined && !isNeeded) return null;
      throw error;
    });
    if (!repository) return null;

    const { top, commonDir } = repository;
    const main = basename(commonDir) === '.git' ? dirname(commonDir) : top;
    const inMain = join(main, relative(top, folder));
    const projectIn = (root: string, place: string): Project | undefined => {
      const project = projectAround(place, config, (name) => name === (named ?? name));
      return project && innerPath(root, project.folder) !== null ? project : undefined;
    };
    const own = projectIn(top, folder);
    if (own) return { repository, project: own, place: folder };
    return { repository, project: projectIn(main, inMain), place: inMain };
  }

  private async baseIn(repository: Repository, project: Project | undefined, choice: BaseChoice): Promise<Base> {
    const named = await repository.commitOf(choice.ref ?? 'HEAD');
    if (named === null) {
      throw new UserError(
        choice.ref === undefined
          ? `${repository.top} has no commit yet. Make one first.`
          : `There is no branch, tag or commit called ${choice.ref} in ${repository.top}.`,
      );
    }
    if (repository.shallow) {
      this.remarks.add('This is a shallow clone, so a machine that lacks older commits gets them from its own remote.');
    }
    const copied = this.copiedPaths(repository, project);
    const commit = choice.withChanges ? await this.withChangesOn(named, repository, copied) : named;
    const checksTree = choice.ref === undefined && !choice.withChanges;
    const [bundle, dirty] = await Promise.all([
      this.send(repository, commit, project),
      checksTree && isDirty(repository, copied),
    ]);
    if (dirty) {
      this.remarks.add(
        `It starts from ${shortId(commit)}, without your uncommitted changes: --with-changes adds them.`,
      );
    }
    return { commit, bundle };
  }

  /** What the project copies into its worktrees is never committed, even where git does not ignore it. */
  private copiedPaths({ top, commonDir }: Repository, project: Project | undefined): string[] {
    if (!project) return [];
    const within = innerPath(top, project.folder) ?? relative(dirname(commonDir), project.folder);
    return (readProjects(this.submitter.env).worktrees[project.name]?.copy ?? []).map((path) => join(within, path));
  }

  private async withChangesOn(head: string, repository: Repository, copied: string[]): Promise<string> {
    const [{ tree, refused }, shown] = await Promise.all([
      snapshot(repository, copied),
      repository.text(['rev-list', '-1', '--format=%T %ct', head]),
    ]);
    if (refused.length > 0) this.remarks.add(`Git cannot commit ${refused.join(', ')}, so the task goes without.`);
    const [, , headTree, seconds = '0'] = shown.split(/\s/);
    if (tree === headTree) return head;
    // Dated as HEAD is, so that the same changes always make the same commit, and two tasks' branches merge.
    const env = { GIT_AUTHOR_DATE: `@${seconds} +0000`, GIT_COMMITTER_DATE: `@${seconds} +0000` };
    return repository.text(['commit-tree', '--no-gpg-sign', '-p', head, '-m', 'Uncommitted changes', tree], { env });
  }

  private async send(
    repository: Repository,
    commit: string,
    project: Project | undefined,
  ): Promise<string | undefined> {
    if (this.submitter.dryRun || (await this.isOnlyHere(repository, project))) return undefined;
    const bundle = await createBundle(repository, commit, ['--remotes'], LIMITS.bundleBytes);
    if (bundle === 'too-large') {
      const limit = `${LIMITS.bundleBytes / 2 ** 20} MiB`;
      this.remarks.add(
        `What no remote has passes the limit of ${limit}, so only a machine that has ${shortId(commit)} can run it.`,
      );
    }
    return typeof bundle === 'string' ? undefined : uploadArtifact(this.submitter.hub, bundle);
  }

  /** With no remote the bundle is the whole history, which is not worth sending if no other machine could use it. */
  private async isOnlyHere(repository: Repository, project: Project | undefined): Promise<boolean> {
    const own = readMachineLink(homePaths(this.submitter.env).link)?.machineId;
    if (own === undefined || repository.named('remote').length > 0) return false;
    const { machines, nextCursor } = await this.submitter.hub.machines();
    const others = machines.flatMap(({ id, offer, status }) =>
      id === own || status === 'revoked' ? [] : (offer ?? []),
    );
    const overlaps = (folder: string): boolean =>
      (innerPath(folder, repository.top) ?? innerPath(repository.top, folder)) !== null;
    const couldRunIt = others.some(({ projects, folders }) =>
      project ? projects.some(({ name }) => name === project.name) : folders.some(overlaps),
    );
    return nextCursor === null && !couldRunIt;
  }
}
