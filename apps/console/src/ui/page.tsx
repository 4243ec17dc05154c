import './page.css';
import { HubRefusal } from '@leeway/client';
import type { UseQueryResult } from '@tanstack/react-query';
import { ChevronLeft, type LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Link } from 'wouter';
import { Refusal } from './refusal.js';

interface PageProps {
  title: string;
  summary?: ReactNode;
  parent?: { title: string; path: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, summary, parent, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Leeway`}</title>
      {parent && (
        <Link href={parent.path} className="page-parent">
          <ChevronLeft />
          {parent.title}
        </Link>
      )}
      <header className="page-header">
        <h1>{title}</h1>
        <div className="actions">{actions}</div>
        <div className="page-summary">{summary}</div>
      </header>
      {children}
    </>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Says what would be here, and how to get it. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty card">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading(): ReactNode {
  return <div className="loading" role="status" aria-label="Loading" />;
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'>;
  children: (data: Data) => ReactNode;
}

/** Keeps showing the last answer when a later one fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error } = query;
  if (data === undefined) {
    return error ? <Refusal sentence={error.message} /> : <Loading />;
  }
  // A hub that is out of reach has its own banner.
  return (
    <>
      {error instanceof HubRefusal && (
        <div className="outdated">
          <Refusal sentence={`This may be out of date. ${error.message}`} />
        </div>
      )}
      {children(data)}
    </>
  );
}
