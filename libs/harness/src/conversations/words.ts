/** How a CLI's options take their values. Any other takes the next word, unless that is itself an option. */
export interface Grammar {
  switches: ReadonlySet<string>;
  /** These take every word up to the next option. */
  lists: ReadonlySet<string>;
}

export interface GivenOption {
  name: string;
  value: string | undefined;
  /** As they were typed. */
  words: string[];
}

export class Words {
  readonly options: GivenOption[] = [];
  readonly operands: string[] = [];
  /** The first operand, unless `--` came before it. */
  readonly verb: string | undefined;

  constructor(args: readonly string[], { switches, lists }: Grammar) {
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    const rest = args.slice(0, end);
    const isValue = (word: string | undefined): boolean => word !== undefined && !/^--?[a-z]/i.test(word);
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (isValue(word)) {
        this.operands.push(word);
        continue;
      }
      const [, name = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
      const most = attached !== undefined || switches.has(name) ? 0 : lists.has(name) ? Infinity : 1;
      const values: string[] = [];
      while (values.length < most && isValue(rest[0])) values.push(...rest.splice(0, 1));
      this.options.push({ name, value: attached ?? values[0], words: [word, ...values] });
    }
    this.verb = this.operands[0];
    this.operands.push(...args.slice(end + 1));
  }

  find(...names: string[]): GivenOption | undefined {
    return this.options.findLast(({ name }) => names.includes(name));
  }

  only(names: readonly string[]): string[] {
    return this.options.flatMap(({ name, words }) => (names.includes(name) ? words : []));
  }

  without(names: readonly string[]): string[] {
    return this.options.flatMap(({ name, words }) => (names.includes(name) ? [] : words));
  }
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
