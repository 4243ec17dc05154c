import { wordSet } from './demand.js';

/** A run of words with at most one verb, which comes first: "fix auth.ts", "run the tests", "main.c". */
export interface Clause {
  verb: string | null;
  /** What follows the verb, as written. */
  words: string[];
  negated: boolean;
}

const JOINERS = wordSet('and then but or before after while so');
const FILLERS = wordSet(`please also first next finally now just carefully quickly always do you we i
  can could would should must need want to help me let's lets`);
const NEGATIONS = wordSet("not don't don’t never without avoid");
/** The word before one of these is no verb: "the race and build errors". */
const COMPOUND_ENDINGS = wordSet('error errors failure failures warnings script step output cases coverage time page');
const LONGEST_WORD = 300;

/** Each sentence as its clauses. A list continues its sentence, and a fenced block is only pasted material. */
export function sentencesOf(text: string, isVerb: (word: string) => boolean): Clause[][] {
  const prose = text.split('```').filter((_, index) => index % 2 === 0);
  return prose
    .map((part) => part.replace(/\n[ \t]{0,8}(?:[-*•]|\d{1,3}[.)]) /g, ' and '))
    .flatMap((part) => part.split(/(?<=[.!?;])\s|\n/))
    .map((sentence) => clausesOf(sentence, isVerb));
}

function clausesOf(sentence: string, isVerb: (word: string) => boolean): Clause[] {
  const clauses: Clause[] = [];
  const begin = (negated = false): Clause => {
    const next: Clause = { verb: null, words: [], negated };
    clauses.push(next);
    return next;
  };

  let clause = begin();
  const writtenWords = sentence.split(/\s+/);
  for (const [index, written] of writtenWords.entries()) {
    const word = bare(written);
    const lower = word.toLowerCase();
    const opensClause = clause.verb === null && clause.words.length === 0;
    const joinsInfinitive = lower === 'and' && clause.words.at(-3) === 'how' && clause.words.at(-2) === 'to';
    const isNoun =
      COMPOUND_ENDINGS.has(bare(writtenWords[index + 1] ?? '')) &&
      /^(build|test|compile|index|profile|lint)$/.test(lower);

    // "Your task is to fix it", "take care not to edit it".
    const isOrder = clause.verb === null && clause.words.at(-1) === 'to' && isVerb(lower) && !isNoun;
    if (isOrder) clause = begin(clause.negated || clause.words.some((earlier) => NEGATIONS.has(earlier)));

    if (JOINERS.has(lower) && !joinsInfinitive) clause = begin(lower === 'or' && clause.negated);
    else if (NEGATIONS.has(lower) && (opensClause || lower === 'without')) clause = begin(true);
    else if (isOrder || (opensClause && isVerb(lower) && !isNoun)) clause.verb = lower;
    else if (word && !(opensClause && FILLERS.has(lower))) clause.words.push(word);

    if (/[,:]$/.test(written)) clause = begin();
  }
  return clauses.filter(({ verb, words }) => verb !== null || words.length > 0);
}

/** Without its quotes, emphasis and punctuation. A Markdown link stands for its target. */
function bare(written: string): string {
  if (written.length > LONGEST_WORD) return '';
  return written.replace(/^.*\]\(/, '').replace(/^["'`“‘(]+|^\*\*|^(?:[-*•]|\d+\))$|(?:["'`”’),.:;!?]|\*\*)+$/g, '');
}
