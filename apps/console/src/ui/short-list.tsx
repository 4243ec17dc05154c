import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.js';

const MORE_AT_ONCE = 20;

interface ShortListProps<Item> {
  items: Item[];
  first: number;
  /** Draws one `li`, with its key. */
  children: (item: Item, index: number) => ReactNode;
}

/** The first few items in a card, and more on request. */
export function ShortList<Item>({ items, first, children }: ShortListProps<Item>): ReactNode {
  const [more, setMore] = useState(0);
  const shown = first + more;
  return (
    <ul className="card">
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li className="row more">
          <Button look="quiet" icon={ChevronDown} onClick={() => setMore(more + MORE_AT_ONCE)}>
            {items.length - shown} more
          </Button>
        </li>
      )}
    </ul>
  );
}
