import { fromMarkdown } from 'mdast-util-from-markdown';
import type { BacklogFile } from './entry.js';

const FRONT_MATTER = /^---\n[\w-]+:[^]*?\n---(?=\n|$)/;
/** Bullets that people type and word processors save, which Markdown would take for prose. */
const LOOSE_BULLET = /^( {0,3})(?:[•◦▪‣·–—][^\S\n]*|-(?=[\p{L}[])|[-*+]\u00a0)/gmu;
const LOOSE_NUMBER = /^(\d{1,3}[.)])(?=\p{L})/gmu;
const MARKER = /^\S+\s*/;
const CHECKBOX = /^\[([ xX✓✔-]?)\](?:\s+|$)/;
const STRUCK_THROUGH = /^~~.*~~$/m;
const SAYS_NOTHING = new Set(['heading', 'thematicBreak', 'definition']);

/** Each item of a top-level list is a prompt, with all that is nested under it. */
export function readMarkdown(written: string): BacklogFile {
  const text = dedent(written.replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, '')))
    .replace(LOOSE_BULLET, '$1- ')
    .replace(LOOSE_NUMBER, '$1 ');
  const file: BacklogFile = { entries: [], finished: 0, leftOutLines: [] };
  for (const block of fromMarkdown(text).children) {
    if (block.type !== 'list') {
      const isComment = block.type === 'html' && block.value.startsWith('<!--');
      if (!SAYS_NOTHING.has(block.type) && !isComment) file.leftOutLines.push(block.position?.start.line ?? 1);
      continue;
    }
    for (const { position } of block.children) {
      const item = text.slice(position?.start.offset, position?.end.offset).trim().replace(MARKER, '');
      const [first = '', ...rest] = item.replace(CHECKBOX, '').split('\n');
      if (CHECKBOX.exec(item)?.[1]?.trim() || STRUCK_THROUGH.test(first)) file.finished += 1;
      else if (first !== '' || rest.length > 0) {
        const prompt = `${first}\n${dedent(rest.join('\n'))}`.trim();
        file.entries.push({ line: position?.start.line ?? 1, fields: { prompt } });
      }
    }
  }
  return file;
}

function dedent(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const shared = indents.reduce((least, { length }) => Math.min(least, length), Infinity);
  return indents.length === 0 ? text : text.replace(new RegExp(`^[ \\t]{0,${shared}}`, 'gm'), '');
}
