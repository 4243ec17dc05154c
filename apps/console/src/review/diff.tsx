import './diff.css';
import { ChevronRight } from 'lucide-react';
import { type CSSProperties, memo, type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { Button } from '../ui/button.js';
import { count, facts } from '../words.js';
import { type DiffFile, diffFiles, type DiffLine } from './diff-files.js';

/** The browser lays out only the blocks near the screen, and can still find text in the rest. */
const LINES_A_BLOCK = 50;
/** Files past this many lines start folded, and a longer file grows by this many on request. */
const LINES_AT_ONCE = 6000;
const FILES_AT_ONCE = 200;
/** A minified file is one line of megabytes. */
const LONGEST_LINE = 2000;

export default function Diff({ patch, isCut }: { patch: string; isCut: boolean }): ReactNode {
  const files = useMemo(() => withFolds(diffFiles(patch, isCut)), [patch, isCut]);
  const [most, setMost] = useState(FILES_AT_ONCE);
  return (
    <>
      {files.slice(0, most).map(({ file, startsOpen }, index) => (
        <FileDiff key={index} file={file} startsOpen={startsOpen} />
      ))}
      {files.length > most && (
        <Button onClick={() => setMost(most + FILES_AT_ONCE)}>{count(files.length - most, 'more file')}</Button>
      )}
    </>
  );
}

function withFolds(files: DiffFile[]): { file: DiffFile; startsOpen: boolean }[] {
  let open = 0;
  return files.map((file) => {
    const startsOpen = open + file.lines.length <= LINES_AT_ONCE;
    if (startsOpen) open += file.lines.length;
    return { file, startsOpen };
  });
}

const FileDiff = memo(function FileDiff({ file, startsOpen }: { file: DiffFile; startsOpen: boolean }): ReactNode {
  const { path, notes, added, removed, lines } = file;
  const [wanted, want] = useState(startsOpen ? LINES_AT_ONCE : 0);
  // Drawn in the background, so that the page answers meanwhile.
  const shown = Math.min(useDeferredValue(wanted, Math.min(wanted, LINES_A_BLOCK)), lines.length);
  const starts = Array.from({ length: Math.ceil(shown / LINES_A_BLOCK) }, (_, block) => block * LINES_A_BLOCK);
  return (
    <details className="card diff-file" open={startsOpen} onToggle={() => want(wanted || LINES_AT_ONCE)}>
      <summary className="list-heading">
        <ChevronRight />
        <code>{path}</code>
        <small>
          {facts(...notes)}{' '}
          {added > 0 && (
            <span className="toned" data-tone="good">
              +{added}
            </span>
          )}{' '}
          {removed > 0 && (
            <span className="toned" data-tone="danger">
              −{removed}
            </span>
          )}
        </small>
      </summary>
      {starts.map((start) => (
        <Block key={start} lines={lines} start={start} />
      ))}
      {wanted > 0 && lines.length > wanted && (
        <Button look="quiet" onClick={() => want(wanted + LINES_AT_ONCE)}>
          {count(lines.length - wanted, 'more line')}
        </Button>
      )}
    </details>
  );
});

const Block = memo(function Block({ lines, start }: { lines: DiffLine[]; start: number }): ReactNode {
  const own = lines.slice(start, start + LINES_A_BLOCK);
  return (
    <div className="diff-block" style={{ '--lines': own.length } as CSSProperties}>
      {own.map((line, index) => (
        <Line key={index} {...line} />
      ))}
    </div>
  );
});

const TAGS = { added: 'ins', removed: 'del', same: 'span', note: 'span' } as const;

/** The numbers and signs come from the style sheet, so that copying gives only the code. */
function Line({ kind, before, after, text }: DiffLine): ReactNode {
  const Text = TAGS[kind];
  const rest = text.length - LONGEST_LINE;
  return (
    <div data-kind={kind} data-before={before} data-after={after}>
      <Text>{rest > 0 ? `${text.slice(0, LONGEST_LINE)}… and ${count(rest, 'more character')}` : text}</Text>
    </div>
  );
}
