import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

/** The hub sends a file's `.gz` twin where there is one. */
const gzippedTwins: Plugin = {
  name: 'gzipped-twins',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle).filter(({ fileName }) => /\.(js|css)$/.test(fileName))) {
        const source = gzipSync(file.type === 'chunk' ? file.code : file.source);
        this.emitFile({ type: 'asset', fileName: `${file.fileName}.gz`, source });
      }
    },
  },
};

export default defineConfig({
  logLevel: 'error',
  plugins: [gzippedTwins],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The hub's content security policy allows no font from a `data:` address.
    assetsInlineLimit: 0,
  },
});
