import { expect } from 'vitest';

export async function expectMended(world, problem, params = {}) {
  const finding = { problem: expect.stringContaining(problem) };
  expect(await world.call('state.doctor', params)).toMatchObject({ ok: false, findings: [finding] });
  expect(await world.call('state.doctor', { ...params, fix: true })).toMatchObject({
    findings: [{ ...finding, fixed: true }],
  });
  expect((await world.call('state.doctor')).findings).toEqual([]);
}

export async function expectReported(world, problem) {
  expect((await world.call('state.doctor', { fix: true })).findings).toMatchObject([
    { problem: expect.stringContaining(problem), fixed: false },
  ]);
}
