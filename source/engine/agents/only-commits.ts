const MAX_COMMAND = 100_000;

/** `"$(cat <<'EOF' … EOF)"`, in which nothing is expanded. It must close at the first line that ends it. */
const HEREDOC = String.raw`"\$\(cat <<'(?<end>\w+)'\n(?:(?!\k<end>)[^\n]*\n)*\k<end>\n\s*\)"`;
const PIECE = new RegExp(
  String.raw`(?<gap>[ \t]+|\\\n)|(?<and>&&\s*)|(?<heredoc>${HEREDOC})|'(?<single>[^']*)'|"(?<double>(?:[^"\\$\x60]|\\[^])*)"|\\(?<escaped>.)|(?<bare>[^\s'"\\$\x60;&|<>(){}#]+)`,
  'y',
);
const SHELL = /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?(ba|z|da)?sh$/;

/** Whether a shell command is nothing but `git add` and `git commit`, perhaps chained by `&&`. In doubt, no. */
export function onlyCommits(command: string): boolean {
  const chain = command.length > MAX_COMMAND ? undefined : parseChain(command.trim());
  return (
    chain?.every(([program = '', verb = '', ...rest]) =>
      SHELL.test(program)
        ? /^-l?c$/.test(verb) && rest.length === 1 && rest.every(onlyCommits)
        : program === 'git' && (verb === 'add' || verb === 'commit'),
    ) ?? false
  );
}

/** The words of each command. Undefined if the shell would do anything but run them in turn. */
function parseChain(text: string): string[][] | undefined {
  let words: string[] = [];
  const chain = [words];
  let isInWord = false;
  PIECE.lastIndex = 0;
  while (PIECE.lastIndex < text.length) {
    const piece = PIECE.exec(text)?.groups;
    if (!piece) return undefined;
    const { gap, and, heredoc, single, double, escaped, bare } = piece;
    if (and) {
      words = [];
      chain.push(words);
    } else if (!gap) {
      // A heredoc's text is unknown here, so it stands as what no shell would be trusted with.
      const part = heredoc ? '$' : (single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare);
      words.push(`${isInWord ? words.pop() : ''}${part}`);
    }
    isInWord = !gap && !and;
  }
  return chain;
}
