import chalk, { type ChalkInstance } from 'chalk';
import { type Colour, type Style, styleOf, type Theme } from '../theme.ts';
import type { Span } from './line.ts';

const EFFECTS = ['bold', 'italic', 'underline', 'strikethrough', 'inverse'] as const;

/** A span with the codes for its style. Its text must have been escaped. */
export function paint(span: Span, theme: Theme): string {
  if (typeof span === 'string') return span;
  const { tone, fill } = span;
  const style: Style = {
    ...(fill && styleOf(fill, theme)),
    ...(typeof tone === 'string' ? styleOf(tone, theme) : tone),
  };
  let brush = style.dimColor ? chalk.dim : chalk;
  for (const effect of EFFECTS) if (style[effect]) brush = brush[effect];
  if (style.color !== undefined) brush = inColour(brush, style.color);
  if (style.backgroundColor !== undefined) brush = onColour(brush, style.backgroundColor);
  return brush(span.text);
}

const isHex = (colour: Colour): colour is `#${string}` => String(colour).startsWith('#');

function inColour(brush: ChalkInstance, colour: Colour): ChalkInstance {
  if (typeof colour === 'number') return brush.ansi256(colour);
  return isHex(colour) ? brush.hex(colour) : brush[colour];
}

function onColour(brush: ChalkInstance, colour: Colour): ChalkInstance {
  if (typeof colour === 'number') return brush.bgAnsi256(colour);
  if (isHex(colour)) return brush.bgHex(colour);
  return brush[
    `bg${colour.replace(/^./, (first) => first.toUpperCase())}` as `bg${Capitalize<typeof colour>}`
  ];
}
