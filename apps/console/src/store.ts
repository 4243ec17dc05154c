import { useSyncExternalStore } from 'react';

/** A value that lives outside React, so that a socket event or a palette command can change it. */
export interface Store<Value> {
  get: () => Value;
  set: (value: Value) => void;
  subscribe: (listener: () => void) => () => void;
}

export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (value === current) return;
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** Text kept in this browser, and shared between its tabs. */
export function createSavedStore(key: string): Store<string | null> {
  const store = createStore(localStorage.getItem(key));
  addEventListener('storage', () => store.set(localStorage.getItem(key)));
  return {
    ...store,
    set(value) {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      store.set(value);
    },
  };
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}
