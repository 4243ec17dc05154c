import './markdown.css';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** Any other address is a file on the task's machine, or worse. */
const WEB_ADDRESS = /^https?:\/\//i;

function Address({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!WEB_ADDRESS.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Address,
  // Loading an image would tell its host that this page was opened.
  img: ({ src, alt }) => <Address href={src}>{alt || 'An image'}</Address>,
  h1: 'h3',
  h2: 'h3',
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

/** Another program's words. HTML in them stays text, and nothing in them is fetched or run. */
export default function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
