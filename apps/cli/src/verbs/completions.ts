import { Argument, type Command } from 'commander';
import { print } from '../terminal/output.js';

/** Each asks `leeway complete`, so a saved script stays right across upgrades. */
const SCRIPTS = {
  bash: `_leeway() {
  local IFS=$'\\n'
  COMPREPLY=($(leeway complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _leeway leeway`,
  zsh: `_leeway() {
  local -a found=(\${(f)"$(leeway complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _leeway leeway`,
  fish: `function _leeway
  set -l partial (commandline -ct)
  leeway complete -- (commandline -opc)[2..] "$partial" 2>/dev/null
end
complete -c leeway -f -n '_leeway | string length -q' -a '(_leeway)'`,
};

export const examples = [
  'source <(leeway completions bash)    # in ~/.bashrc',
  'source <(leeway completions zsh)     # in ~/.zshrc, after compinit',
  'leeway completions fish | source     # in ~/.config/fish/config.fish',
];

export function define(command: Command): void {
  command
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => print([SCRIPTS[shell]]));
}
