import { UNDO } from '../../actions/shared.ts';
import type { Screen } from '../screen.ts';
import { Activity } from './activity.tsx';

export const activityScreen: Screen = { title: 'Activity', Component: Activity, actions: [UNDO] };
