import type { Windows } from '../agent';
import { WINDOWS as COPILOT_WINDOWS } from '../copilot/windows';

// The same service sets the limits. When Chat compacts depends on the size of its tools, which no file records.
export const WINDOWS: Windows = { ...COPILOT_WINDOWS, meter: (limit) => ({ scale: limit }) };
