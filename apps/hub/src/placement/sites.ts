import { shellLine } from '@leeway/home/shell-line';
import { HARNESS_NAMES, hasFeature, type Machine, type Offer } from '@leeway/protocol';
import { posix } from 'node:path';
import type { Need, Requirements } from './need.js';

export interface Site {
  machine: Machine;
  /** The task's folder on this machine. */
  cwd: string;
  objection: SiteObjection | null;
}

export interface SiteObjection {
  words: string;
  /** Waiting will not lift it. The higher, the nearer the machine came to taking the task. */
  lasting: number | null;
  /** What the owner can do about it. */
  fix?: string;
}

type Rule = (need: Requirements, machine: Machine, offer: Offer) => Omit<SiteObjection, 'lasting'> | false;

/** In the order they are asked. */
const offerRules: readonly Rule[] = [hasFolder, allowsCommands, hasEndpoint, hasHarness, isNewEnough];

export function siteOn(machine: Machine, need: Need): Site {
  return { machine, cwd: folderOn(machine.offer, need) ?? '', objection: objectionTo(machine, need) };
}

function objectionTo(machine: Machine, need: Need): SiteObjection | null {
  const { id, name } = machine;
  if (need.tie && need.tie.machineId !== id) return { words: need.tie.why, lasting: 0 };
  const unmet = [need, ...need.companions].map((each) => unmetBy(machine, each)).find((found) => found !== null);
  if (unmet) return unmet;
  const refusal = need.refusals[id];
  if (refusal !== undefined) return { words: `${name} turned it down: ${refusal}`, lasting: offerRules.length + 2 };
  if (!machine.connected) return { words: `${name} is not connected`, lasting: null };
  return machine.draining && !need.tie?.begun ? { words: `${name} is draining`, lasting: null } : null;
}

export function unmetBy(machine: Machine, need: Requirements): SiteObjection | null {
  const { id, name, offer } = machine;
  if (need.machineId !== undefined && need.machineId !== id) return { words: 'Another machine was named', lasting: 0 };
  if (!offer) return { words: `${name} has no agent`, fix: `On ${name}, run: leeway agent`, lasting: 1 };
  for (const [index, rule] of offerRules.entries()) {
    const objection = rule(need, machine, offer);
    if (objection) return { ...objection, lasting: index + 2 };
  }
  return null;
}

function folderOn(offer: Offer | null, { cwd, project, subfolder = '' }: Requirements): string | undefined {
  const folder = offer?.projects.find(({ name }) => name === project)?.folder;
  return cwd ?? (folder && posix.join(folder, subfolder));
}

function hasFolder(need: Requirements, { name }: Machine, offer: Offer): ReturnType<Rule> {
  const { cwd, project = '' } = need;
  if (cwd === undefined) {
    const fix = `On ${name}, run: leeway allow FOLDER --project ${shellLine([project])}`;
    return folderOn(offer, need) === undefined && { words: `${name} has no project called ${project}`, fix };
  }
  const allowed = [...offer.folders, ...(offer.worktrees ? [offer.worktrees] : [])].some(
    (folder) => posix.relative(folder, cwd).split('/')[0] !== '..',
  );
  const andCommands = need.kind === 'command' && !offer.commands ? ' --commands' : '';
  const fix = `On ${name}, run: leeway allow ${shellLine([cwd])}${andCommands}`;
  return !allowed && { words: `${name} does not allow ${cwd}`, fix };
}

function allowsCommands({ kind }: Requirements, { name }: Machine, { commands }: Offer): ReturnType<Rule> {
  const fix = `On ${name}, run: leeway allow --commands`;
  return kind === 'command' && !commands && { words: `${name} does not allow plain commands`, fix };
}

function hasEndpoint({ endpoint }: Requirements, { name }: Machine, { endpoints }: Offer): ReturnType<Rule> {
  if (endpoint === undefined || endpoints.some((each) => each.name === endpoint)) return false;
  return { words: `${name} has no endpoint called ${endpoint}`, fix: `Add it to "endpoints" in ${name}'s config.json` };
}

function hasHarness({ kind, harness }: Requirements, { name }: Machine, { harnesses }: Offer): ReturnType<Rule> {
  if (kind !== 'harness' || harnesses.some((each) => each === (harness ?? each))) return false;
  return {
    words: `${name} does not have ${harness ?? HARNESS_NAMES.join(' or ')}`,
    fix: `Install it on ${name}, and sign in`,
  };
}

function isNewEnough({ features = [] }: Requirements, { name }: Machine, offer: Offer): ReturnType<Rule> {
  const lacking = features.find((feature) => !hasFeature(offer, feature));
  return (
    lacking !== undefined && {
      words: `${name}'s agent is too old for this (${lacking})`,
      fix: `Upgrade Leeway on ${name}`,
    }
  );
}
