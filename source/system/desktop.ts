import { isMacOS } from './platform.ts';
import type { Command, Environment } from './process.ts';

const APPLESCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

/** Shows a notification on the desktop. The text is only ever an argument. */
export function desktopNotification(title: string, text: string, env: Environment): Command {
  if (isMacOS())
    return {
      program: 'osascript',
      args: [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, text],
      env,
    };
  // Notification servers read the body as markup.
  const body = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { program: 'notify-send', args: ['--app-name=Coppice', '--', title, body], env };
}
