import './filters.css';
import { Search } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useSearchParams } from 'wouter';
import { Empty } from './page.js';

/** A filter lives in the address, so that Back returns to it and a link can carry it. */
export function useFilter(name: string, unset = ''): [string, (value: string) => void] {
  const [address, setAddress] = useSearchParams();
  function change(value: string): void {
    const changed = new URLSearchParams(address);
    if (value === unset) changed.delete(name);
    else changed.set(name, value);
    setAddress(changed, { replace: true });
  }
  return [address.get(name) ?? unset, change];
}

interface SegmentsProps<Value extends string> {
  label: string;
  options: { value: Value; label: string; total?: number }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** Radio buttons underneath, so the arrow keys work. */
export function Segments<Value extends string>({ label, options, value, onChange }: SegmentsProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
          {option.total !== undefined && <small>{option.total.toLocaleString('en')}</small>}
        </label>
      ))}
    </div>
  );
}

interface SearchBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export function NothingMatches(): ReactNode {
  return (
    <Empty icon={Search} title="Nothing matches">
      <p>Try fewer words, or another filter.</p>
    </Empty>
  );
}
