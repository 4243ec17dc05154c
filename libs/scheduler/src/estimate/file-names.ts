import { wordSet } from './demand.js';

/** A bare `user.name` is code and `example.com` is a host, so a name without a folder needs a known ending. */
const EXTENSIONS = wordSet(`
  ts tsx mts cts js jsx mjs cjs json jsonc vue svelte astro html css scss less svg md mdx rst txt tex csv
  py pyi ipynb rb php go rs c h cc cpp hpp cs java kt kts scala swift m mm dart ex exs erl hs lua r jl zig pl
  sh bash zsh ps1 sql prisma proto graphql tf nix gradle cmake mk mod yml yaml toml ini cfg conf xml lock`);
const WELL_KNOWN_FILES = wordSet(
  'Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile Justfile LICENSE CODEOWNERS',
);
const MARKDOWN_BY_CUSTOM = wordSet('README CHANGELOG CONTRIBUTING');
const USUAL_FOLDERS = wordSet('. src lib libs app apps packages test tests docs scripts bin cmd internal pkg config');
const PRODUCT_NAME = /^(node|next|nuxt|vue|react|nest|express|three|d3|chart|ember)\.js$/i;

/** The path that a word names, or null if it is an ordinary word. */
export function fileNamed(word: string): string | null {
  const path = word.replace(/(:\d+){1,2}$|['’]s$/, '').replace(/^@/, '');
  if (!/^[\p{L}\p{N}_.*@~/[\]()$+-]+$/u.test(path) || !/\p{L}/u.test(path) || PRODUCT_NAME.test(path)) return null;
  if (MARKDOWN_BY_CUSTOM.has(path)) return `${path}.md`;

  const [first = '', ...rest] = path.split('/');
  const name = rest.at(-1) ?? first;
  if (WELL_KNOWN_FILES.has(name)) return path;
  if (rest.length > 0) return name === '' || /\.[a-z]\w*$/i.test(name) || USUAL_FOLDERS.has(first) ? path : null;

  const dot = name.lastIndexOf('.');
  const knownEnding = dot >= 0 && EXTENSIONS.has(name.slice(dot + 1).toLowerCase());
  const isDotfile = /^\.[a-z]{3}/.test(name) && !(dot === 0 && knownEnding);
  return isDotfile || (dot > 0 && knownEnding) ? path : null;
}
