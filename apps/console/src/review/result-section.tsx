import type { TaskDetail } from '@leeway/protocol';
import { lazy, type ReactNode } from 'react';
import { Late } from '../ui/late.js';
import { Section } from '../ui/page.js';

const Markdown = lazy(() => import('./markdown.js'));

/** A model answers in Markdown. A command's output is shown as it is. */
export function ResultSection({ task: { result, command } }: { task: TaskDetail }): ReactNode {
  if (!result) return null;
  const plain = <pre>{result}</pre>;
  return (
    <Section title="Result">
      <div className="card padded">
        {command ? (
          plain
        ) : (
          <Late meanwhile={plain}>
            <Markdown text={result} />
          </Late>
        )}
      </div>
    </Section>
  );
}
