import * as z from 'zod/mini';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { validate } from '../model/validate.ts';
import type { Limits } from './protocol.ts';

const name = z.string().check(z.minLength(1), z.maxLength(256));
const requestFrame = z.object({
  type: z.literal('req'),
  id: name,
  method: name,
  params: z.optional(z.unknown()),
});
export type Request = z.infer<typeof requestFrame>;

/** Fails with the reason why the frame is not a request. */
export function readRequest(frame: Buffer, limits: Limits): Request {
  expectModestJson(frame, limits);
  let value: unknown;
  try {
    value = JSON.parse(frame.toString());
  } catch (error) {
    throw new CoppiceError('invalid-params', `The frame is not valid JSON: ${messageOf(error)}`);
  }
  return validate(requestFrame, value, 'invalid-params', 'Invalid request frame');
}

/** The id under which to refuse a frame that could not be read, so that its sender need not wait. */
export function guessId(frame: Buffer): string {
  return /^\s*\{[^{[]*?"id"\s*:\s*"([^"\\]{1,256})"/.exec(frame.toString('utf8', 0, 1024))?.[1] ?? 'invalid';
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Parsing megabytes of brackets would stall every other client for seconds; counting them does not. */
function expectModestJson(frame: Buffer, { jsonDepth, jsonValues }: Limits): void {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < frame.length; index++) {
    const byte = frame[index];
    if (byte === QUOTE) inString = !inString;
    else if (inString) index += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > jsonDepth) {
        throw new CoppiceError('invalid-params', `The frame is nested more than ${jsonDepth} levels deep.`);
      }
      if (++values > jsonValues) {
        throw new CoppiceError('invalid-params', `The frame holds more than ${jsonValues} values.`);
      }
    }
  }
}
