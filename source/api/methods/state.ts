import * as z from 'zod/mini';
import { doctor } from '../../engine/doctor/doctor.ts';
import { lifecycleEvent } from '../../model/events.ts';
import { healthReport } from '../../model/health.ts';
import { absolutePath, flag, method } from '../method.ts';

export const stateMethods = {
  'events.list': method({
    scope: 'operator.read',
    input: z.strictObject({ limit: z.optional(z.int().check(z.gte(1))) }),
    output: z.object({ events: z.array(lifecycleEvent) }),
    handler: ({ events }, { limit }) => ({ events: events.tail().items.slice(-(limit ?? 0)) }),
  }),
  'state.doctor': method({
    scope: 'operator.admin',
    input: z.strictObject({ fix: flag, repoRoot: z.optional(absolutePath) }),
    output: healthReport,
    worksOnDamage: true,
    handler: (context, { fix = false, repoRoot }) => doctor(context, { fix, folder: repoRoot }),
  }),
};
