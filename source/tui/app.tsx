import { Box, useStdin } from 'ink';
import { useLayoutEffect, useSyncExternalStore } from 'react';
import { consequences, isAskingToQuit } from './actions/quit.ts';
import { DialogBox, placeDialog } from './components/dialog-box.tsx';
import { footerLines } from './components/footer.ts';
import { headerLine } from './components/header.ts';
import { Lines } from './components/lines.tsx';
import { isTooSmall, press } from './keymap/press.ts';
import { Activity } from './screens/activity.tsx';
import { Board } from './screens/board.tsx';
import { Sessions } from './screens/sessions.tsx';
import { Snapshots } from './screens/snapshots.tsx';
import { Worktrees } from './screens/worktrees.tsx';
import { KeyReader } from './terminal/keys.ts';
import { paragraph } from './text/wrap.ts';
import type { Ui } from './ui.ts';

const SCREENS = { Worktrees, Snapshots, Sessions, Board, Activity };

export function App({ ui }: { ui: Ui }) {
  useSyncExternalStore(ui.redraw.subscribe, ui.redraw.version);
  useKeys(ui);
  const { width, height } = ui.terminal.size;
  if (isTooSmall(ui.terminal.size)) {
    const plea = paragraph(
      isAskingToQuit(ui)
        ? `Press ctrl-c to quit. ${consequences(ui).join(' ')}`
        : `The window is too small: ${width}x${height}. Coppice is made for 80x24 and up.`,
      width,
    );
    return <Lines lines={plea} width={width} height={height} />;
  }
  const Screen = SCREENS[ui.view.screen];
  const footer = footerLines(ui, width);
  const body = { width, height: height - 1 - footer.length };
  const dialog = ui.dialogs.current;
  const placed = dialog && placeDialog(dialog, ui.dialogs.scroll, body);
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Lines lines={[headerLine(ui, width)]} width={width} />
      <Box {...body} flexShrink={0}>
        <Screen ui={ui} width={width} height={placed && dialog.isDocked ? placed.top : body.height} />
        {placed && <DialogBox {...placed} width={width} />}
      </Box>
      {/* Whether a dialog scrolls is only known once it is placed. */}
      <Lines lines={placed ? footerLines(ui, width) : footer} width={width} />
    </Box>
  );
}

/** Ink's `useInput` would take joined keys for one, and a paste for keys. */
function useKeys(ui: Ui): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    const reader = new KeyReader();
    const read = (chunk: string) => {
      for (const key of reader.read(chunk)) press(ui, key);
      ui.redraw.now();
    };
    stdin.on('data', read);
    return () => void stdin.off('data', read);
  }, [ui, stdin]);
}
