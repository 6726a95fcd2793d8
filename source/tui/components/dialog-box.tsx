import { Box } from 'ink';
import type { Dialog } from '../state/dialogs.ts';
import type { Scroll } from '../state/scroll.ts';
import { faint, type Line, lineWidth, pad, spread, strong } from '../text/line.ts';
import type { Size } from '../ui.ts';
import { Lines } from './lines.tsx';

const WIDEST = 100;

type Placed = { lines: Line[]; inner: number; top: number; height: number };

/** What of a dialog is in view, and where, on a screen of this size. */
export function placeDialog(dialog: Dialog, scroll: Scroll, { width, height }: Size): Placed {
  const inner = Math.min(dialog.isDocked ? width : WIDEST, width - 2) - 4;
  const pinned = dialog.foot?.(inner) ?? [];
  const foot = pinned.length > 0 ? ['', ...pinned] : [];
  // The border takes two rows, and the title two.
  const most = Math.max(1, (dialog.isDocked ? Math.ceil(height / 2) : height) - 4 - foot.length);
  const body = dialog.body(inner, most);
  const room = Math.min(body.length, most);
  scroll.fit({ subject: 'dialog', length: body.length, height: room, follows: dialog.opensAtEnd });
  const position = faint(scroll.position);
  const title = spread(strong(pad(dialog.title, inner - lineWidth(position) - 1)), position, inner);
  const lines = [title, '', ...body.slice(scroll.top, scroll.top + room), ...foot].slice(0, height - 2);
  const outer = lines.length + 2;
  return { lines, inner, top: Math.floor((height - outer) / (dialog.isDocked ? 1 : 3)), height: outer };
}

export function DialogBox({ lines, inner, top, height, width }: Placed & { width: number }) {
  return (
    <Box position="absolute" marginTop={top} width={width} justifyContent="center">
      {/* Whole rows are blanked: an edge through a wide character would push the rest of its row aside. */}
      <Box position="absolute">
        <Lines lines={Array(height).fill(' '.repeat(width))} width={width} />
      </Box>
      <Box borderStyle="round" borderColor="cyan" paddingX={1}>
        <Lines lines={lines} width={inner} />
      </Box>
    </Box>
  );
}
