import assert from 'node:assert/strict';
import { parsePlan } from '../../../src/anchor/plan';
import { reportHtml } from '../../../src/surfaces/editor/report-html';
import { planRow } from '../../../src/surfaces/editor/worker/anchor-rows';

describe("The editor's report page", () => {
  it('keeps markup in every part as text', () => {
    const text = '"><a href="command:run">x</a>';
    const list = { title: text, items: [{ label: text, text: `${text} here`, file: { name: text, path: text } }] };
    const blocks = [
      { kind: 'text', text },
      { kind: 'verbatim', text },
      { kind: 'list', ...list },
      { kind: 'lines', ...list },
      { kind: 'columns', left: list, right: list },
    ];
    const report = { title: text, lead: text, headline: text, reason: text, warnings: [text], blocks };
    const html = reportHtml(report, { subject: text, buttons: [{ title: text, press() {} }], addressOf: () => 'ours' });
    const addresses = [...html.matchAll(/<a href="([^"]*)"/g)].map(([, href]) => href);
    assert.deepEqual(addresses, Array(5).fill('ours'));
  });
});

describe("The Task and Rules view's plan", () => {
  it('lists the first 100 items of a long plan, and counts them all', () => {
    const plan = { ...parsePlan('- [x] Step\n'.repeat(250)), name: 'PLAN.md', path: '/shop/PLAN.md', from: 'chosen' };
    const { description, children } = planRow({ plan, openItems: [] });
    assert.equal(description, '250 of 250 done · PLAN.md, chosen by you');
    assert.deepEqual([children.length, children.at(-1).label], [101, 'and 150 more']);
  });
});
