import { Injectable } from '@nestjs/common';
import { MachineDirectory } from '../machines/machine-directory.js';
import { COPY_REFUSED } from '../machines/machine-signals.js';
import { copyWords } from '../machines/machine-record.js';
import { Signals } from '../platform/signals.js';
import { Wakes } from './wakes.service.js';

/** Tells the owner's webhooks of a copied home, once for each agent that is refused. */
@Injectable()
export class CopyWarnings {
  constructor(wakes: Wakes, machines: MachineDirectory, signals: Signals) {
    signals.on(COPY_REFUSED, ({ machineId, agentId }) => {
      const text = copyWords(machines.get(machineId)?.name ?? machineId);
      return wakes.send([
        { key: `machine-copied:${machineId}:${agentId}`, kind: 'machine-copied', leadId: null, text },
      ]);
    });
  }
}
