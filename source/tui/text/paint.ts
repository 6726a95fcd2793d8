import chalk, { type ChalkInstance } from 'chalk';
import type { Colour, Style, Theme } from '../theme.ts';
import { type Span, styleOfSpan } from './line.ts';

const EFFECTS = ['bold', 'dimColor', 'italic', 'underline', 'strikethrough', 'inverse'] as const;

/**
 * Spans with the codes for their styles. Their text must have been escaped. Ink's time for a frame grows with every
 * character of every code, so a code is written only where that part of the style changes.
 */
export function paint(spans: readonly Span[], theme: Theme): string {
  let painted = '';
  let shown: Style = {};
  for (const span of [...spans, '']) {
    const style = styleOfSpan(span, theme);
    const change = (brushOf: (style: Style) => ChalkInstance) => {
      const { open } = codesOf(brushOf(style));
      // One colour replaces another, but effects add up.
      painted += open && brushOf !== withEffects ? open : codesOf(brushOf(shown)).close + open;
    };
    if (EFFECTS.some((effect) => style[effect] !== shown[effect])) change(withEffects);
    if (style.color !== shown.color) change(inColour);
    if (style.backgroundColor !== shown.backgroundColor) change(onColour);
    painted += typeof span === 'string' ? span : span.text;
    shown = style;
  }
  return painted;
}

function codesOf(brush: ChalkInstance) {
  const [open = '', close = ''] = brush(' ').split(' ');
  return { open, close };
}

function withEffects(style: Style): ChalkInstance {
  let brush: ChalkInstance = chalk;
  for (const effect of EFFECTS) if (style[effect]) brush = brush[effect === 'dimColor' ? 'dim' : effect];
  return brush;
}

const isHex = (colour: Colour): colour is `#${string}` => String(colour).startsWith('#');

function inColour({ color: colour }: Style): ChalkInstance {
  if (colour === undefined) return chalk;
  if (typeof colour === 'number') return chalk.ansi256(colour);
  return isHex(colour) ? chalk.hex(colour) : chalk[colour];
}

function onColour({ backgroundColor: colour }: Style): ChalkInstance {
  if (colour === undefined) return chalk;
  if (typeof colour === 'number') return chalk.bgAnsi256(colour);
  if (isHex(colour)) return chalk.bgHex(colour);
  return chalk[
    `bg${colour.replace(/^./, (first) => first.toUpperCase())}` as `bg${Capitalize<typeof colour>}`
  ];
}
