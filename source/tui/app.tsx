import { Box } from 'ink';
import { useState } from 'react';
import { DialogArea } from './components/dialog-box.tsx';
import { Footer, useFooter } from './components/footer.tsx';
import { Header } from './components/header.tsx';
import { Lines, ThemeContext } from './components/lines.tsx';
import { isAskingToQuit, lossesOnQuit } from './dialogs/quit/index.ts';
import { useKeys } from './hooks/use-keys.ts';
import { StoreContext, useDialog, useStore } from './hooks/use-store.ts';
import { currentScreen } from './screens/screen.ts';
import type { Store } from './store/store.ts';
import { isTooSmall, type Size } from './terminal/terminal.ts';
import { paragraph } from './text/wrap.ts';

export function App({ store }: { store: Store }) {
  return (
    <StoreContext value={store}>
      <Window />
    </StoreContext>
  );
}

function Window() {
  useKeys();
  const size = useStore(({ terminal }) => terminal.size);
  const theme = useStore(({ view }) => view.theme);
  if (useStore(({ view }) => view.isLent)) return null;
  return (
    <ThemeContext value={theme}>
      {isTooSmall(size) ? <TooSmall {...size} /> : <Layout {...size} />}
    </ThemeContext>
  );
}

function Layout({ width, height }: Size) {
  const { Component } = useStore(currentScreen);
  const dialog = useDialog();
  const footer = useFooter(width);
  const [dialogHeight, setDialogHeight] = useState(0);
  const body = { width, height: height - 1 - footer.height };
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Header width={width} />
      <Box {...body} flexShrink={0}>
        <Component width={width} height={body.height - (dialog?.isDocked ? dialogHeight : 0)} />
        <DialogArea value={{ ...body, onDock: setDialogHeight }}>{dialog?.render()}</DialogArea>
      </Box>
      <Footer {...footer} width={width} />
    </Box>
  );
}

function TooSmall({ width, height }: Size) {
  const losses = useStore((store) => isAskingToQuit(store) && lossesOnQuit(store));
  const text = losses
    ? `Press ctrl-c to quit. ${losses.join(' ')}`
    : `The window is too small: ${width}x${height}. Coppice is made for 80x24 and up.`;
  return <Lines lines={paragraph(text, width)} width={width} height={height} />;
}
