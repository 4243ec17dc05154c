import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.js';

const MORE_AT_ONCE = 20;

interface ShortListProps<Item> {
  items: Item[];
  first: number;
  /** Draws one `li`, with its key. */
  children: (item: Item) => ReactNode;
}

/** The first few items in a card, and more on request. */
export function ShortList<Item>({ items, first, children }: ShortListProps<Item>): ReactNode {
  const [shown, setShown] = useState(first);
  return (
    <ul className="card">
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li className="row more">
          <Button look="quiet" icon={ChevronDown} onClick={() => setShown(shown + MORE_AT_ONCE)}>
            {items.length - shown} more
          </Button>
        </li>
      )}
    </ul>
  );
}
