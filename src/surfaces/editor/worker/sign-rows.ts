// The warning signs in the Task and Rules view. A row begins with its rule, check or file, as little more is in sight.
import { explainSign, nameSign } from '../../../health/causes';
import type { SessionView } from '../../../health/session-view';
import type { Signal } from '../../../health/signal-kinds';
import { group, textRow, tooltipOf, type AnchorRow } from './text-row';

export function needsConfirming({ kind, status, strength }: Signal): boolean {
  return kind === 'frustration' && status === 'open' && strength !== 'strong';
}

/** They stand in no group, whose indent would cost them room. */
export function openSignRows(signals: Signal[], view: SessionView): AnchorRow[] {
  const command = { title: 'Get Back on Track', command: 'contextSurf.recover', arguments: [view.key] };
  return signals
    .filter(({ status }) => status === 'open')
    .toReversed()
    .map((signal) => {
      const tone = signal.strength === 'strong' ? 'error' : 'warning';
      return { ...signRow(signal, view), icon: tone, tone, command };
    });
}

export function pastSignsRow(signals: Signal[], view: SessionView): AnchorRow | undefined {
  const rows = signals
    .filter(({ status }) => status !== 'open')
    .toReversed()
    .map((signal) => ({ ...signRow(signal, view), icon: signal.status === 'resolved' ? 'pass' : 'circle-slash' }));
  return group('signals', 'Past warning signs', rows, { icon: 'history', expanded: false });
}

function signRow(signal: Signal, view: SessionView): AnchorRow {
  const { id, turn, status, kind } = signal;
  const [label, detail] = nameSign(signal, view);
  const description = [status !== 'open' && status, `turn ${turn}`, detail].filter(Boolean).join(' · ');
  return textRow(id, label, description, {
    itemId: id,
    contextValue: `signal ${status}${needsConfirming(signal) ? ' unconfirmed' : ''}`,
    ...(kind !== 'canary' && { tooltip: tooltipOf(explainSign(signal)) }),
  });
}
