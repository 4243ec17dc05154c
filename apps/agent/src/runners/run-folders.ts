import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { Injectable } from '@nestjs/common';
import type { Running } from '../journal/entry.js';
import { fileNameOf } from '../journal/entry-files.js';
import { AgentOptions } from '../platform/agent-options.js';
import { MachineConfig } from '../platform/machine-config.js';
import { RunFolder, type SupervisorHost } from './run-folder.js';
import { keepAwake, scopePrefix } from './system-support.js';

@Injectable()
export class RunFolders {
  private readonly root: string;
  private readonly host: SupervisorHost;

  constructor({ env }: AgentOptions, config: MachineConfig) {
    this.root = join(homePaths(env).agentFolder, 'runs');
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    this.host = {
      shell: [...scopePrefix(env), '/bin/sh'],
      onStart: (pid) => {
        if (config.current.keepAwake) keepAwake(pid, env);
      },
    };
  }

  get attemptIds(): string[] {
    const folders = readdirSync(this.root, { withFileTypes: true }).filter((each) => each.isDirectory());
    return folders.map(({ name }) => decodeURIComponent(name));
  }

  of(attemptId: string): RunFolder {
    return new RunFolder(join(this.root, fileNameOf(attemptId)), this.host);
  }

  /** The task's own run has the attempt's folder, and any other step one inside it. */
  ofStep({ attemptId, step }: Running): RunFolder {
    const path = join(this.root, fileNameOf(attemptId), !step || step.name === 'run' ? '' : step.name);
    return new RunFolder(path, this.host, { file: this.of(attemptId).log.file, offset: step?.logOffset ?? 0 });
  }
}
