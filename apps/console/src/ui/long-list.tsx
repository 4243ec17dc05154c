import { useWindowVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useState } from 'react';

interface LongListProps<Item> {
  label: string;
  items: Item[];
  /** A guess, until each item has been measured. */
  itemHeight: number;
  gap?: number;
  className?: string;
  children: (item: Item, index: number) => ReactNode;
}

/** Each list's measured heights, kept so that Back lands on the item that was left. */
const measured = new Map<string, VirtualItem[]>();

/** Draws only the items near the screen, so ten thousand cost what ten do. */
export function LongList<Item extends { id: string }>(props: LongListProps<Item>): ReactNode {
  const { label, items, itemHeight, gap = 0, className, children } = props;
  const [top, setTop] = useState(0);
  // What is above the list may grow after it is drawn.
  const measureTop = useCallback((list: HTMLElement | null) => {
    if (!list) return;
    const growth = new ResizeObserver(() => setTop(list.offsetTop));
    setTop(list.offsetTop);
    growth.observe(document.body);
    return () => growth.disconnect();
  }, []);
  const virtualiser = useWindowVirtualizer({
    count: items.length,
    estimateSize: () => itemHeight,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    scrollMargin: top,
    initialMeasurementsCache: measured.get(label) ?? [],
    overscan: 2,
    gap,
  });
  useEffect(() => () => void measured.set(label, virtualiser.takeSnapshot()), [label, virtualiser]);

  const shown = virtualiser.getVirtualItems();
  const above = (shown[0]?.start ?? top) - top;
  const below = virtualiser.getTotalSize() - ((shown.at(-1)?.end ?? top) - top);

  return (
    <ul
      ref={measureTop}
      aria-label={label}
      className={className}
      style={{ display: 'grid', gap, paddingTop: above, paddingBottom: below, overflowAnchor: 'none' }}
    >
      {shown.map(({ key, index }) => (
        <li
          key={key}
          ref={virtualiser.measureElement}
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={items.length}
        >
          {children(items[index] as Item, index)}
        </li>
      ))}
    </ul>
  );
}
