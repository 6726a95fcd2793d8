import { main } from './commands/main.ts';

main(process.argv.slice(2), process.env).then((exitCode) => {
  process.exitCode ??= exitCode;
});
