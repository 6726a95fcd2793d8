import { useEffect } from 'react';
import type { Ui } from '../ui.ts';
import type { Interest } from './statuses.ts';

/** Keeps these rows' status fresh for as long as they are on show. */
export function useStatuses({ statuses }: Ui, interest: Interest): void {
  const wanted = JSON.stringify(interest);
  useEffect(() => {
    statuses.watch(JSON.parse(wanted));
    return () => statuses.watch({ visible: [], lively: [] });
  }, [statuses, wanted]);
}
