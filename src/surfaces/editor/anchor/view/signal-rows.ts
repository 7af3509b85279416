import type { Signal } from '../../../../health/signal-kinds';
import { textRow, type AnchorRow } from './row';

export function needsConfirming({ kind, status, strength }: Signal): boolean {
  return kind === 'frustration' && status === 'open' && strength !== 'strong';
}

export function signalsRow(signals: Signal[]): AnchorRow {
  const open = signals.filter(({ status }) => status === 'open');
  const closed = signals.filter(({ status }) => status !== 'open');
  return textRow('signals', 'Signals', `${open.length || 'none'} open`, {
    icon: 'pulse',
    contextValue: 'signals',
    expanded: true,
    children: [...open.toReversed(), ...closed.toReversed()].map(signalRow),
  });
}

function signalRow(signal: Signal): AnchorRow {
  const { id, label, turn, strength, status, evidence } = signal;
  const state = status !== 'open' ? status : strength === 'remedy' ? 'has a remedy' : strength;
  const tone = strength === 'strong' ? 'error' : 'warning';
  return textRow(id, label, [`turn ${turn}`, state, evidence].filter(Boolean).join(' · '), {
    itemId: id,
    contextValue: `signal ${status}${needsConfirming(signal) ? ' unconfirmed' : ''}`,
    ...(status === 'open' ? { icon: tone, tone } : { icon: status === 'resolved' ? 'pass' : 'circle-slash' }),
  });
}
