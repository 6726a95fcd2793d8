import type { Command } from '../command.ts';

export const GATEWAY: Command[] = [];
