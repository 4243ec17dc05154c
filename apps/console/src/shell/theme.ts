import { createSavedStore, createStore } from '../store.js';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export const chosenTheme = createSavedStore('leeway.theme');
export const theme = createStore('light');

function applyTheme(): void {
  const chosen = chosenTheme.get() ?? 'system';
  const ofSystem = prefersDark.matches ? 'dark' : 'light';
  const name = chosen === 'system' ? ofSystem : chosen;
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

chosenTheme.subscribe(applyTheme);
prefersDark.addEventListener('change', applyTheme);
applyTheme();
