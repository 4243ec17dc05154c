import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'error',
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The hub's content security policy allows no font from a `data:` address.
    assetsInlineLimit: 0,
    license: { fileName: 'licences.txt' },
  },
});
