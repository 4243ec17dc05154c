import type { ReplyRequest, Retry, Task } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { admit, presentAdmitted } from './admission.js';
import { findOwn } from './own-task.js';
import { joinReply } from './replies.js';
import { joinRetries } from './retries.js';

/** Retries and replies. Each is a new task, and the one that it continues keeps its record. */
@Injectable()
export class Continuations {
  constructor(private readonly lifecycle: Lifecycle) {}

  retry(id: string, caller: Caller, remember: Remember<Retry>): Promise<Retry> {
    return this.lifecycle.change(async (change) => {
      const retries = await joinRetries(change, await findOwn(change, id, caller), caller);
      await admit(change, retries);
      const [task, ...broughtBack] = (await presentAdmitted(change, retries)) as [Task, ...Task[]];
      return remember(change.tx, { ...task, broughtBack });
    });
  }

  reply(id: string, request: ReplyRequest, caller: Caller, remember: Remember<Task>): Promise<Task> {
    return this.lifecycle.change(async (change) => {
      const reply = await joinReply(change, await findOwn(change, id, caller), request, caller);
      await admit(change, [reply]);
      const [task] = (await presentAdmitted(change, [reply])) as [Task];
      return remember(change.tx, task);
    });
  }
}
