import { Box, Text } from 'ink';
import { createContext, useContext, useLayoutEffect } from 'react';
import { useDialog, useStore } from '../hooks/use-store.ts';
import { faint, type Line, pad, strong } from '../text/line.ts';
import { BORDER_COLOURS } from '../theme.ts';
import { Lines, ThemeContext } from './lines.tsx';
import { Sides } from './sides.tsx';

const WIDEST = 100;
/** The border takes two rows, and the title two. */
const FRAME_ROWS = 4;

/** The part of the window over which dialogs lie. A docked one reports its height, so that the screen makes room. */
export const DialogArea = createContext({ width: 0, height: 0, onDock(_height: number) {} });

type Props = {
  title: string;
  /** Scrolls when it is too long. */
  body: Line[];
  /** Always in view, under the body. */
  foot?: Line[];
  /** What matters in the body comes last. */
  opensAtEnd?: boolean;
};

export function DialogBox({ title, body, foot = [], opensAtEnd }: Props) {
  const area = useContext(DialogArea);
  const theme = useContext(ThemeContext);
  const { width, roomAbove } = useDialogSize();
  const isDocked = useDialog()?.isDocked;
  const scroll = useStore(({ dialogs }) => dialogs.scroll);
  const room = Math.min(body.length, roomAbove(foot));
  scroll.fit({ subject: 'dialog', length: body.length, height: room, follows: opensAtEnd });
  const shown = [...body.slice(scroll.top, scroll.top + room), ...spaced(foot)];
  const height = Math.min(shown.length + FRAME_ROWS, area.height);
  const { onDock } = area;
  useLayoutEffect(() => onDock(isDocked ? height : 0), [onDock, isDocked, height]);
  const top = Math.floor((area.height - height) / (isDocked ? 1 : 3));
  const heading = strong(pad(title, width - scroll.position.length - 1));
  return (
    <Box position="absolute" marginTop={top} width={area.width} justifyContent="center">
      {/* Whole rows are blanked: an edge through a wide character would push the rest of its row aside. */}
      <Box position="absolute">
        <Text>{Array(height).fill(' '.repeat(area.width)).join('\n')}</Text>
      </Box>
      <Box
        borderStyle="round"
        borderColor={BORDER_COLOURS[theme]}
        paddingX={1}
        flexDirection="column"
        gap={1}
      >
        <Sides left={heading} right={faint(scroll.position)} width={width} />
        <Lines lines={shown} width={width} height={height - FRAME_ROWS} />
      </Box>
    </Box>
  );
}

/** The width of the open dialog's text, and how many rows its body can have above a foot. */
export function useDialogSize() {
  const { width, height } = useContext(DialogArea);
  const isDocked = useDialog()?.isDocked;
  return {
    width: Math.min(isDocked ? width : WIDEST, width - 2) - 4,
    roomAbove: (foot: Line[]) =>
      Math.max(1, (isDocked ? Math.ceil(height / 2) : height) - FRAME_ROWS - spaced(foot).length),
  };
}

const spaced = (foot: Line[]) => (foot.length > 0 ? ['', ...foot] : []);
