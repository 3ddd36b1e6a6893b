// Draws the lines of EXPLAIN ANALYZE as a tree, with each operator's share of the time.
import { element } from './dom.js';

const MEASURES = / ((?:estimate=\d+ )?rows=\d+ time=([\d.]+)ms.*)$/s;

export function profile(lines) {
  const root = { depth: -1, inputs: [], details: [] };
  const path = [root];
  let total = 0;
  for (const line of lines) {
    const text = line.trimStart();
    const measured = MEASURES.exec(text);
    if (text.startsWith('- ')) {
      path.at(-1).details.push(text.slice(2));
    } else if (measured === null) {
      root.details.push(text);
    } else {
      const operator = {
        depth: line.length - text.length,
        title: text.slice(0, measured.index),
        measures: measured[1],
        millis: Number(measured[2]),
        inputs: [],
        details: [],
      };
      while (path.at(-1).depth >= operator.depth) path.pop();
      path.at(-1).inputs.push(operator);
      path.push(operator);
      total += operator.millis;
    }
  }
  return element('div', { className: 'profile' }, ...notes(root), branches(root, total));
}

function branches(parent, total) {
  return element('ul', {}, ...parent.inputs.map((operator) =>
    element('li', {},
      element('div', { className: 'operator' },
        element('strong', {}, operator.title),
        element('div', {},
          element('meter', { value: total ? operator.millis / total : 0, title: 'Share of the time' }),
          operator.measures),
        ...notes(operator)),
      branches(operator, total))));
}

function notes(operator) {
  return operator.details.map((detail) => element('div', { className: 'note' }, detail));
}
