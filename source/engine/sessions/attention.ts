import { type Attention, headlineOf } from '../../model/events.ts';
import type { Session } from '../../model/session.ts';
import { printableLine } from '../../model/text.ts';
import { attentionLog } from '../../store/attention-log.ts';
import type { Layout } from '../../store/layout.ts';
import { desktopNotification } from '../../system/desktop.ts';
import { expandHome } from '../../system/files.ts';
import { startInBackground } from '../../system/process.ts';
import type { Context } from '../core/context.ts';
import { isUiOpen } from './ui-inbox.ts';

const MAX_TEXT = 200;

/** Tells a person, wherever they are. It never throws, and the caller sees to it that it is called once. */
export function tell(context: Context, news: Attention): void {
  tellUis(context.layout, news);
  tellOutside(context, news);
}

export const nameOf = ({ id, worktree, label }: Session) => worktree?.name ?? label ?? id;

export function newsOf(session: Session, event: Attention['event'], text?: string): Attention {
  const { id: key, worktree } = session;
  return { event, key, name: nameOf(session), worktreeId: worktree?.id, text: text?.slice(0, MAX_TEXT) };
}

export function tellUis(layout: Layout, news: Attention): void {
  try {
    attentionLog(layout).append(news);
  } catch {
    // On a full disk the row still says it.
  }
}

/** Runs `notify.command`, and with no UI tells the desktop. Neither is waited for. */
export function tellOutside(context: Context, news: Attention): void {
  const { config, host, debug } = context;
  const { env } = host;
  const log = (error: unknown) => void debug.failure('notify.command', error);
  try {
    if (config.notify.desktop && !isUiOpen(context))
      startInBackground(
        desktopNotification(printableLine(headlineOf(news)), printableLine(news.text ?? ''), env),
      );
    const [program, ...args] = config.notify.command;
    if (program === undefined) return;
    startInBackground(
      { program: expandHome(program, host.home), args, env, cwd: context.layout.root },
      { input: `${JSON.stringify(news)}\n`, onError: log },
    );
  } catch (error) {
    log(error);
  }
}
