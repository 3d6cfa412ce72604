// Variety and grammar: the reader's settings as a point among six strategies.
'use strict';
(() => {
  const { h, ask, settings } = Nextok;
  const { readouts, table, plot } = Nextok.charts;
  const TEXTS = 200;
  // `label` is where the name stands in the plot, from its point.
  const STRATEGIES = [
    { name: 'Greedy', t: 0, k: 0, p: 1, label: [2, 19, 'start'] },
    { name: 'T = 0.5', t: 0.5, k: 0, p: 1, label: [2, -11, 'end'] },
    { name: 'T = 1', t: 1, k: 0, p: 1, label: [13, 4, 'start'] },
    { name: 'T = 2', t: 2, k: 0, p: 1, label: [-12, 4, 'end'] },
    { name: 'Top-k 3', t: 1, k: 3, p: 1, label: [-6, 20, 'start'] },
    { name: 'Top-p 0.9', t: 1, k: 0, p: 0.9, label: [0, -11, 'start'] },
  ];

  const run = (set, { t, k, p }, seed) => ask('variety', set, t, k, p, seed, TEXTS);

  function strategies(set, seed) {
    if (set.strategies?.seed !== seed)
      set.strategies = { seed, all: STRATEGIES.map((each) => ({ ...each, ...run(set, each, seed) })) };
    return set.strategies.all;
  }

  function scatter(known, own) {
    const ticks = [0, 50, 100, 150, TEXTS];
    return plot({ summary: 'Distinct texts against grammatical ones. The table has the same points.',
      height: 310, top: 46,
      x: { title: 'Distinct', ticks }, y: { title: 'Follow the grammar', ticks } },
    (x, y) => [
      known.map(({ name, distinct, grammatical, label: [right, down, anchor] }) => [
        h('circle.known', { cx: x(distinct), cy: y(grammatical), r: 4.5 }),
        h('text.name', { x: x(distinct) + right, y: y(grammatical) + down, 'text-anchor': anchor }, name)]),
      h('path.own', { d: `M${x(own.distinct)} ${y(own.grammatical) - 10}l10 10-10 10-10-10z` })]);
  }

  const example = (set, words) => h('li', set.prompt, words.map(({ id, fits }) =>
    [' ', h('span', fits ? {} : { class: 'misfit', title: 'Breaks the grammar' }, set.texts[id])]));

  Nextok.explorer('variety', {
    settings: { t: { ...settings.temperature, start: 1.5 }, k: { ...settings.slider('top_k'), max: 128 },
      p: settings.slider('top_p'), seed: settings.seed },
    view({ values, set, control, button }) {
      const [known, own] = [strategies(set, values.seed), run(set, values, values.seed)];
      const row = (name, result, look) =>
        ({ class: look, cells: [name, result.distinct, result.grammatical] });
      return [
        h('div.controls', control('t'), control('k', { max: set.labels.length }), control('p'),
          control('seed')),
        readouts(['Distinct', own.distinct, `of ${TEXTS}`],
          ['Follow the grammar', own.grammatical, `of ${TEXTS}`]),
        h('div.panels', h('div', scatter(known, own)), h('div',
          table('Choose a strategy to start from it', ['Setting', 'Distinct', 'Grammatical'],
            [...known.map(({ name, t, k, p, ...result }) => row(button(name, { t, k, p }), result)),
              row('Yours', own, 'winner')]))),
        h('p.legend', 'Your first texts. An underlined word breaks the grammar.'),
        h('ul.examples', own.examples.map((words) => example(set, words))),
      ];
    },
  });
})();
