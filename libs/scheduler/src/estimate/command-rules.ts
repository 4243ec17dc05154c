import { combined, type Demand, demand, wordSet } from './demand.js';

const SHELLS = wordSet('sh bash zsh dash fish');
const WRAPPERS = wordSet('env sudo time timeout nice nohup exec npx bunx uvx xargs');
/** What these do is in their arguments. */
const RUNNERS = wordSet(`npm pnpm yarn bun deno cargo go dotnet swift mix pip pip3 uv poetry bundle composer
  turbo nx lerna just task rake rails vite next nuxt astro ng flutter zig`);
const COMPILES = /^(build|compile|test|t|bench|check|clippy|vet|typecheck|lint|e2e|coverage|nextest|--release)(:|$)/;
const INSTALLS = /^(install|i|ci|add|update|upgrade|sync|fetch|get|restore)$/;

const BY_PROGRAM: readonly [ReadonlySet<string>, Demand][] = [
  [
    wordSet('gradle gradlew mvn mvnw sbt bazel xcodebuild webpack playwright cypress'),
    demand('heavy', 'cpu', 'memory'),
  ],
  [
    wordSet(`make cmake ninja gcc g++ clang rustc javac tsc eslint jest vitest mocha pytest tox mypy pyright rspec
      phpunit golangci-lint ctest ffmpeg`),
    demand('heavy', 'cpu'),
  ],
  [wordSet('tar zip unzip gzip xz zstd cp dd du find'), demand('medium', 'disk')],
  [wordSet('rsync scp wget apt apt-get brew'), demand('medium', 'network', 'disk')],
  [wordSet('curl ping dig gh ssh'), demand('light', 'network')],
  [
    wordSet(`echo printf true false sleep exit cd pwd ls cat head tail wc date test [ touch mkdir rm mv ln
      grep rg sed awk jq diff tee sort seq which whoami hostname uname printenv export set`),
    demand('light'),
  ],
];

/** What a command line asks of the machine, or null if its program is not one we know. */
export function knownCommandDemand(argv: readonly string[]): Demand | null {
  const start = argv.findIndex((word) => !WRAPPERS.has(programName(word)) && !/^(-|\w+=|\d+\w?$)/.test(word));
  if (start < 0) return null;
  const program = programName(argv[start] ?? '');
  const rest = argv.slice(start + 1);
  const says = (pattern: RegExp): boolean => rest.some((word) => pattern.test(word));

  if (rest.length === 1 && says(/^--(version|help)$/)) return demand('light');
  if (program === 'git')
    return says(/^(clone|fetch|pull|push)$/) ? demand('light', 'network', 'disk') : demand('light');
  if (program === 'docker' || program === 'podman') {
    return says(/^(build|buildx|run|up)$/) ? demand('heavy', 'cpu', 'memory') : null;
  }
  if (RUNNERS.has(program)) {
    if (says(COMPILES)) return demand('heavy', 'cpu');
    if (says(INSTALLS)) return demand('medium', 'network', 'disk');
    // `yarn jest`, `bundle exec rspec`.
    return rest.map(demandOf).find((inner) => inner?.weight === 'heavy') ?? null;
  }
  if (/^(python[\d.]*|node)$/.test(program) && says(/^(pytest|unittest|mypy|--test)$/)) return demand('heavy', 'cpu');
  return demandOf(program);
}

function demandOf(program: string): Demand | null {
  return BY_PROGRAM.find(([programs]) => programs.has(program))?.[1] ?? null;
}

/** A shell script weighs as much as its heaviest command. An unknown program is medium. */
export function commandDemand(argv: readonly string[]): Demand {
  const scriptAt = argv.findIndex((word) => /^-[a-z]{0,4}c$/.test(word)) + 1;
  const isScript = argv.slice(0, scriptAt).some((word) => SHELLS.has(programName(word)));
  const commands = isScript ? commandsOf(argv[scriptAt] ?? '') : [argv];
  return combined(commands.map((command) => knownCommandDemand(command) ?? demand('medium')));
}

function commandsOf(script: string): string[][] {
  return script
    .replace(/'[^']*'|"[^"]*"/g, 'quoted')
    .replace(/>&\d/g, ' ')
    .split(/[;&|()\n]|\b(?:if|then|else|fi|while|do|done)\b/)
    .map((command) => command.split(/\s+/).filter(Boolean))
    .filter(([first]) => first !== undefined && first !== 'for');
}

function programName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
