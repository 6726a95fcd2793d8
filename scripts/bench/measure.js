import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { cpus } from 'node:os';

export const ms = (value) => `${Math.round(value)} ms`;
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values) => percentile(values, 0.5);

export async function time(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Writes out what preparation left in the page cache, so that neither side pays for it. */
export const flushDisk = () => execFileSync('sync');

/** Runs both sides in each round, taking turns to go first. Each returns its own time. */
export async function paired(rounds, ours, baseline) {
  const pairs = [];
  // The first round only warms caches.
  for (let round = -1; round < rounds; round++) {
    const pair = {};
    for (const side of round % 2 ? ['ours', 'baseline'] : ['baseline', 'ours'])
      pair[side] = await { ours, baseline }[side](round + 1);
    if (round >= 0) pairs.push(pair);
  }
  return pairs;
}

export function pairRow(work, pairs, target, background = []) {
  const extra = background.length > 0 ? `, then ${ms(median(background))} of CPU in the background` : '';
  const [ours, baseline] = ['ours', 'baseline'].map((side) => ms(median(pairs.map((pair) => pair[side]))));
  return [
    work,
    ours + extra,
    baseline,
    `${median(pairs.map((pair) => pair.ours / pair.baseline)).toFixed(2)}×`,
    `${target}×`,
  ];
}

/** The whole machine's CPU time while `wait` lasts. */
export async function machineCpuDuring(wait) {
  const busy = () =>
    cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);
  const before = busy();
  await wait();
  return busy() - before;
}

/** A process's CPU time, that of its finished children included, and its resident memory. Linux only. */
export function usageOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  const kilobytes = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  return {
    cpuMs: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * 10, 0),
    megabytes: Math.round((kilobytes * 1024) / 1e6),
  };
}
