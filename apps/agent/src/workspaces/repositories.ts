import { Repository } from '@leeway/git';
import { Injectable } from '@nestjs/common';
import { AgentOptions } from '../platform/agent-options.js';

/** The owner's checkouts, opened so that git runs no program that a task could choose. */
@Injectable()
export class Repositories {
  private readonly opened = new Map<string, Repository>();

  constructor(private readonly options: AgentOptions) {}

  /** With its config as it is now, since that names the programs to keep from running. */
  async open(folder: string): Promise<Repository> {
    const repository = await Repository.at(folder, this.options.env, 'task');
    this.opened.set(repository.top, repository);
    return repository;
  }

  /** As it was last opened. That will do for reading commits, which runs none of those programs. */
  async forReading(top: string): Promise<Repository> {
    return this.opened.get(top) ?? this.open(top);
  }
}
