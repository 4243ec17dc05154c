import './styles/theme.css';
import './styles/base.css';
import './styles/layout.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './hub/queries.js';
import { signInFromLink } from './hub/sign-in.js';
import { App } from './shell/app.js';
import { keepFocus } from './shell/keep-focus.js';

addEventListener('hashchange', () => void signInFromLink());
void signInFromLink();
keepFocus();

createRoot(document.getElementById('console') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
