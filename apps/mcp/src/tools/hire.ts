import { hireHere } from '@leeway/client/hire-here';
import { hireRequestSchema, hireSchema } from '@leeway/protocol';
import { ADDS, defineTool } from '../tool.js';

export const hire = defineTool({
  name: 'hire',
  title: 'Hire',
  description:
    'Take a 30-minute seat on the best account, for a worker that you start yourself with the profile folder given. ' +
    'To have Leeway run the work, use delegate.',
  annotations: ADDS,
  input: hireRequestSchema.omit({ attended: true, insteadOf: true }),
  output: hireSchema.pick({ id: true, expiresAt: true, accountChoice: true }),
  answer: (request, { hub, confinement }) => hireHere(hub, { cwd: confinement.folder, ...request }),
});
