import { CoppiceError } from './errors.ts';
import { slug } from './names.ts';

export const ADJECTIVES =
  `amber azure bold brave brisk calm clear cool crisp deep eager early fair fine fleet fond fresh
gentle glad grand green hardy jolly keen kind light lively lucky merry mild misty neat nimble noble plain proud quick
quiet rapid ready rosy snowy soft solid steady sunny swift tidy warm wise`.split(/\s/);

export const NOUNS =
  `acorn alder aspen beech birch brook cedar cliff cloud clover comet coral cove creek dawn delta dune
elm fern field finch fjord glade glen grove hazel heath heron hill holly lake larch lark leaf maple meadow moss oak otter
pebble pine pond reed ridge river robin rowan stone willow wren`.split(/\s/);

/** Leaves room in a 64-character name for the two words. */
const MAX_AGENT_PART = 48;

export function sanitiseAgentId(id: string): string {
  const sanitised = slug(id, MAX_AGENT_PART);
  if (sanitised) return sanitised;
  throw new CoppiceError(
    'invalid-name',
    `The agent id "${id}" has no letter or digit to name a branch with.`,
  );
}

export const runBranchPrefix = (agentId: string) => `wt/${sanitiseAgentId(agentId)}/`;

/** `random` gives a number from 0 up to 1. */
export function pickRunName(agentId: string, random: () => number): { name: string; branch: string } {
  const words = [ADJECTIVES, NOUNS].map((list) => list[Math.floor(random() * list.length)]).join('-');
  return { name: `${sanitiseAgentId(agentId)}-${words}`, branch: runBranchPrefix(agentId) + words };
}
