import { knownCommandDemand } from './command-rules.js';
import { type Demand, demand, wordSet } from './demand.js';

/** Something a task can be told to do. */
export interface Activity {
  verbs: ReadonlySet<string>;
  /** When set, the words after the verb must match. */
  object?: RegExp;
  demand: Demand;
  changesFiles?: true;
}

const RUNS = wordSet('run rerun re-run running execute launch start');
const CHECKS = /\b(tests?|specs?|suite|build|benchmarks?|e2e|ci|coverage|linter|type-?check\w*|compiler|fuzzer)\b/;
const FAILED_CHECKS =
  /\b((failing|flaky|broken) (\w+ )?(tests?|specs?|build)|(type|compiler?|lint|test) (errors|failures))\b/;
const LARGE_DATA = /\b(data ?sets?|corpus|weights|models?|dumps?|archives?|backups?|database|videos?|\d+ ?[gt]i?b)\b/;
const THE_WEB = /\b(web|online|internet|website|latest|https?|changelogs|release notes)\b/;

/** The first that matches a clause decides it, so the narrower come first. */
const ACTIVITIES: readonly Activity[] = [
  {
    verbs: wordSet('build rebuild run start launch'),
    object: /\b(docker|podman|containers?|emulator|simulator|vm|android|ios)\b|\bimages?$/,
    demand: demand('heavy', 'cpu', 'memory'),
  },
  { verbs: wordSet('train retrain fine-tune finetune'), demand: demand('heavy', 'cpu', 'memory') },
  // "Build a login page" writes code, and "compile a list" reads.
  { verbs: wordSet('build'), object: /^(an?|out|me)\b/, demand: demand('medium', 'model'), changesFiles: true },
  { verbs: wordSet('compile'), object: /^an? (list|summary|report)\b/, demand: demand('light', 'model') },
  { verbs: wordSet('test'), object: /^(if|whether)\b/, demand: demand('medium', 'model') },
  {
    verbs: wordSet(`build rebuild compile recompile bundle test benchmark profile fuzz bisect transcode encode
      lint typecheck type-check`),
    demand: demand('heavy', 'cpu'),
  },
  { verbs: RUNS, object: CHECKS, demand: demand('heavy', 'cpu') },
  {
    verbs: wordSet('make get ensure verify check confirm'),
    object: /\b(tests?|suite|build|ci)\b.{0,30}\b(pass\w*|green|succeeds?)\b|\b(compiles|builds|pass|passes)$/,
    demand: demand('heavy', 'cpu'),
  },
  // Nobody mends a check without running it.
  { verbs: wordSet('fix repair resolve'), object: FAILED_CHECKS, demand: demand('heavy', 'cpu'), changesFiles: true },
  { verbs: wordSet('find figure work'), object: /^out\b/, demand: demand('medium', 'model') },
  { verbs: wordSet('index reindex re-index'), demand: demand('heavy', 'disk', 'memory') },
  { verbs: wordSet('download fetch upload mirror'), object: LARGE_DATA, demand: demand('heavy', 'network', 'disk') },
  { verbs: wordSet('load import process'), object: LARGE_DATA, demand: demand('heavy', 'disk', 'memory') },
  { verbs: wordSet('download upload clone install reinstall deploy'), demand: demand('medium', 'network', 'disk') },
  { verbs: wordSet('compress unpack unzip archive'), demand: demand('medium', 'disk') },
  { verbs: wordSet('look'), object: /^(\w+ )?up\b/, demand: demand('light', 'network') },
  { verbs: wordSet('search find check read look get'), object: THE_WEB, demand: demand('light', 'network') },
  { verbs: wordSet('fetch browse google research lookup'), demand: demand('light', 'network') },
  {
    verbs: wordSet(`fix update edit change modify rename refactor rewrite write add remove delete create implement
      replace move migrate port convert patch correct improve simplify clean tidy format document translate extract
      split merge bump upgrade make set append insert generate optimise optimize revert resolve repair touch save
      enable disable drop copy put introduce swap switch wire handle support configure extend adjust inline
      restructure reorganise reorganize rework trim reduce increase deduplicate annotate
      changing editing modifying touching`),
    demand: demand('medium', 'model'),
    changesFiles: true,
  },
  { verbs: new Set([...RUNS, ...wordSet('debug investigate audit design')]), demand: demand('medium', 'model') },
  {
    verbs: wordSet(`read summarise summarize explain describe list review compare check look search find get tell show
      count answer say reply outline suggest inspect see analyse analyze what why how where which who`),
    demand: demand('light', 'model'),
  },
];

const VERBS = new Set(['use', ...ACTIVITIES.flatMap(({ verbs }) => [...verbs])]);

export function isVerb(word: string): boolean {
  return VERBS.has(word);
}

export function activityOf(verb: string, words: readonly string[]): Activity | undefined {
  const namedCommand = RUNS.has(verb) || verb === 'use' ? knownCommandDemand(words) : null;
  if (namedCommand) return { verbs: RUNS, demand: namedCommand };
  const text = words.join(' ').toLowerCase();
  return ACTIVITIES.find(({ verbs, object }) => verbs.has(verb) && (object?.test(text) ?? true));
}
