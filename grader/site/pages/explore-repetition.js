// Repetition: greedy text under the penalties, and the scores behind any of its words.
'use strict';
(() => {
  const { h, ask, settings } = Nextok;
  const { fixed, token } = Nextok.format;
  const { table, bar, key } = Nextok.charts;
  const ROWS = 6;

  function scores(set, all, position) {
    const shown = all.filter((each, rank) => rank < ROWS || each.logprob > -3);
    const lowest = Math.min(-8, ...shown.map((each) => each.score ?? 0));
    const length = (score) => score === null ? 0 : Math.max(0, 1 - score / lowest);
    return table([h('b.key', `Word ${position}`), key('fill', 'score'), key('mark', 'before the penalty')],
      ['Word', '', 'Written', 'ln p', 'Penalty', 'Score'],
      shown.map((each, rank) => ({ class: rank === 0 ? 'winner' : 'loser',
        cells: [token(set, each.id), bar(length(each.score), { mark: length(each.logprob) }),
          `${each.times}×`, fixed(each.logprob, 2), fixed(each.charge ?? 0, 2),
          h('b', fixed(each.score, 2))] })));
  }

  const penalty = (label, off, max) =>
    ({ label, start: off, min: off, max, step: 0.05, show: settings.offAt(off) });

  Nextok.explorer('repetition', {
    settings: { frequency: penalty('Frequency', 0, 4), presence: penalty('Presence', 0, 8),
      factor: penalty('Repetition factor', 1, 3), word: { start: 0, min: 1, max: 128, step: 1 } },
    view({ values: { frequency, presence, factor, word: chosen }, set, change, control }) {
      // Two sentences. Until the reader chooses a word, it is the first that could be a repeat.
      const words = 2 * set.slots;
      const word = Math.min(chosen || set.slots + 1, words);
      const answer = ask('repetition', set, frequency, presence, factor, words, word - 1);
      return [
        h('div.controls', control('frequency'), control('presence'), control('factor')),
        h('p.written', set.prompt, answer.text.map(({ id, fits }, i) => [' ', h('button', {
          class: !fits && 'misfit', title: fits ? null : 'Breaks the grammar',
          'aria-pressed': String(i + 1 === word), onclick: () => change({ word: i + 1 }),
        }, set.texts[id])])),
        h('p.legend', { 'aria-live': 'polite' }, answer.text.every((each) => each.fits)
          ? 'Every word follows the grammar.' : 'The underlined words break the grammar.'),
        scores(set, answer.scores, word),
        h('p.legend', 'The highest score wins and, of equal scores, the lowest id.'),
      ];
    },
  });
})();
