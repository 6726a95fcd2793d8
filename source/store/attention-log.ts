import { join } from 'node:path';
import type { Attention } from '../model/events.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import type { Layout } from './layout.ts';

const MAX_BYTES = 64 * 1024;

/** Carries news for a person from any process to those that have a UI. */
export const attentionLog = ({ root }: Layout) =>
  new BoundedLog<Attention>(join(root, 'attention.jsonl'), MAX_BYTES);
