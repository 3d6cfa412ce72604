// Beam search: the candidates of each step so far, and the leading path beside greedy's.
'use strict';
(() => {
  const { h, ask, branches } = Nextok;
  const { fixed, chance, text, prompt } = Nextok.format;
  const { readouts, table, key } = Nextok.charts;
  const LONGEST = 30; // steps
  const DRAWN = 8; // of the latest steps

  function pathTo(nodes, node) {
    return node ? [...pathTo(nodes, nodes[node.parent]), node] : [];
  }
  const words = (set, path) => text(set, path.map((node) => node.id)).trim();

  function tree(set, nodes, leader) {
    const skipped = Math.max(0, nodes.at(-1).step - DRAWN);
    const drawn = [];
    for (const node of nodes) {
      drawn.push(node.step <= skipped ? undefined : { step: node.step - skipped, parent: drawn[node.parent], p: node.p,
        label: set.labels[node.id], note: fixed(node.sum, 2),
        look: leader.includes(node) ? 'chosen' : node.fate === 'dropped' ? 'dropped' : 'kept' });
    }
    return branches('The latest steps. The table below lists the last.', drawn.filter(Boolean), 4);
  }

  function candidates(set, nodes, step) {
    return table(`The best candidates of step ${step}`, ['Path', 'Score', 'Probability', 'Fate'],
      nodes.filter((node) => node.step === step).map((node) => ({
        class: node.fate === 'dropped' && 'cut',
        cells: [words(set, pathTo(nodes, node)), fixed(node.sum, 2), chance(node.product), node.fate],
      })));
  }

  Nextok.explorer('beam', {
    settings: { width: { label: 'Width', start: 2, min: 1, max: 8, step: 1 },
      alpha: { label: 'Length, α', start: 0, min: 0, max: 2, step: 0.1 },
      step: { start: 1, min: 1, max: LONGEST, step: 1 } },
    forget: ['step'],
    view({ values, set, control, button }) {
      const { alpha } = values;
      // The counting model never ends, so it is followed for one sentence.
      const steps = set.slots > 1 ? Math.min(set.slots - 1, LONGEST) : LONGEST;
      const whole = ask('beam', set, values.width, steps, alpha);
      const last = whole.nodes.at(-1).step;
      const step = Math.min(values.step, last);
      const [search, greedy] = [values.width, 1].map((width) => {
        const { nodes, best, score } = ask('beam', set, width, step, alpha);
        return { nodes, score, best: nodes[best], path: pathTo(nodes, nodes[best]) };
      });
      const outcome = (label, { path, best, score }) => [label, words(set, path),
        ['probability ', chance(best.product), alpha > 0 && `, final score ${fixed(score, 2)}`]];
      return [
        h('div.controls', control('data'), control('width'), control('alpha')),
        h('div.actions', button('Next step', { step: step + 1 }, step < last),
          button('Step back', { step: step - 1 }, step > 1), button('To the end', { step: LONGEST }, step < last),
          h('span', `Step ${step} of ${last}`)),
        h('div', set.prompt !== '' && prompt(set)),
        h('div.worded', readouts(outcome(`Beam of width ${values.width}`, search),
          outcome('Greedy', greedy))),
        tree(set, search.nodes, search.path),
        h('p.legend', key('fill', 'leading path'), key('kept', 'kept'), key('dropped', 'dropped'),
          'Each number is a score: the sum of the logs so far.'),
        candidates(set, search.nodes, step),
      ];
    },
  });
})();
