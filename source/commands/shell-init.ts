import { CoppiceError } from '../model/errors.ts';
import { oneOf } from './arguments.ts';
import { type Handler, usageError } from './command.ts';

// The shells only relay: `coppice complete` prints a candidate a line, or ":folders" for the shell to list.

const POSIX_FUNCTION = `coppice() {
  if [ "\${1-}" = cd ] && [ "$#" -eq 2 ] && [ "\${2#-?}" = "$2" ]; then
    local folder
    folder=$(command coppice path "$2") && builtin cd -- "$folder"
  else
    command coppice "$@"
  fi
}`;

const SCRIPTS = {
  bash: `${POSIX_FUNCTION}
_coppice_complete() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [ "$candidate" = :folders ]; then
      compopt -o dirnames 2>/dev/null
    else
      printf -v candidate %q "$candidate"
      COMPREPLY+=("$candidate")
    fi
  done < <(command coppice complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _coppice_complete coppice`,

  zsh: `${POSIX_FUNCTION}
_coppice() {
  local -a candidates
  candidates=(\${(f)"$(command coppice complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ "\${candidates[1]-}" == :folders ]]; then _files -/; else compadd -a candidates; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
compdef _coppice coppice`,

  fish: `function coppice
    if test (count $argv) -eq 2; and test "$argv[1]" = cd; and not string match -q -r -- '^-.' $argv[2]
        set -l folder (command coppice path $argv[2]); and cd $folder
    else
        command coppice $argv
    end
end
function __coppice_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    for candidate in (command coppice complete -- $words "$current" 2>/dev/null)
        if test "$candidate" = :folders
            __fish_complete_directories "$current"
        else
            printf '%s\\n' $candidate
        end
    end
end
complete -c coppice -f -a '(__coppice_complete)'`,
};

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

export const shellInit: Handler = async ({ args: [shell = ''] }) => {
  const script = SCRIPTS[oneOf('SHELL', shell, SHELLS)];
  return { json: { script }, text: () => script };
};

/** Reached only when the shell function is not there to catch it. */
export const cd: Handler = async ({ flags }) => {
  if (flags.json) throw usageError('"coppice cd" reports nothing; "coppice path" does.', 'cd');
  const hint =
    'Add eval "$(coppice shell-init bash)" to your shell\'s start-up file; in fish, coppice shell-init fish | source.';
  throw new CoppiceError(
    'refused',
    '"coppice cd" needs a shell function, since no program can change its shell\'s folder.',
    hint,
  );
};
