import { activityOf, isVerb } from './activities.js';
import { type Clause, sentencesOf } from './clauses.js';
import { knownCommandDemand } from './command-rules.js';
import { combined, type Demand, demand, wordSet } from './demand.js';
import { fileNamed } from './file-names.js';

/** After one of these, a file is something to go by: "update api.ts to match README.md". */
const REFERENCES = wordSet(`match matches matching according based like using following per against see what
  described documented specified shown about`);
const DOCUMENT = /\.(md|rst|txt)$/i;
const PRONOUNS = wordSet('it them there');

interface PromptReading {
  demands: Demand[];
  changed: string[];
  /** Named so far without being changed, for a later "fix it". */
  mentioned: string[];
}

/** What a prompt's own verbs ask of the machine, and the files that its changing verbs name. */
export function readPrompt(text: string): Demand & { touches: string[] } {
  const reading: PromptReading = { demands: [], changed: [], mentioned: [] };
  for (const sentence of sentencesOf(text, isVerb)) readSentence(sentence, reading);

  const { weight, uses } = combined(reading.demands.length > 0 ? reading.demands : [demand('medium', 'model')]);
  // Every prompt uses a model; it is named only when nothing on this machine matters more.
  const worksLocally = uses.some((resource) => resource !== 'model' && resource !== 'network');
  return { weight, uses: worksLocally ? uses.filter((use) => use !== 'model') : uses, touches: reading.changed };
}

function readSentence(clauses: readonly Clause[], reading: PromptReading): void {
  // A clause without a verb continues the one before it: "rename it in Makefile and main.c".
  let changing = false;
  let verbSeen = false;

  // "`npm test` must pass."
  const subject = clauses[0]?.verb === null && !clauses[0].negated ? knownCommandDemand(clauses[0].words) : null;
  if (subject?.weight === 'heavy') reading.demands.push(subject);

  for (const { verb, words, negated } of clauses) {
    if (negated) {
      changing = false;
      continue;
    }
    const activity = verb === null ? undefined : activityOf(verb, words);
    if (activity) {
      reading.demands.push(activity.demand);
      changing = activity.changesFiles ?? false;
      const pointsBack = !verbSeen || words.some((word) => PRONOUNS.has(word));
      if (changing && pointsBack && !words.some(fileNamed)) reading.changed.push(...reading.mentioned.splice(0));
      verbSeen = true;
    }
    for (const word of words) {
      if (REFERENCES.has(word.toLowerCase())) changing = false;
      const file = fileNamed(word);
      // "Implement step 2 of PLAN.md" changes code, and many tasks may follow one plan.
      const isBrief = verb === 'implement' && DOCUMENT.test(file ?? '');
      if (file) (changing && !isBrief ? reading.changed : reading.mentioned).push(file);
    }
  }
  // "Read the spec. Fix the bug." changes no spec, but "auth.ts is broken. Fix it." changes auth.ts.
  if (verbSeen) reading.mentioned = [];
}
