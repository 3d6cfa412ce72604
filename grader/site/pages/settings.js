// An explorer's settings: their controls, and their place in the page's address.
//
// A setting is {label, start} with one of: min, max and step (a slider, or with `typed` a box);
// options, from value to label; or pattern, for text that has no control. `show` words a value.
'use strict';
(() => {
  const { h } = Nextok;

  // The nearest allowed value to some text, or the start if it is no value at all.
  function allowed(setting, text) {
    if (text === null || text.trim() === '') return setting.start;
    if (setting.options) return Object.hasOwn(setting.options, text) ? text : setting.start;
    if (setting.pattern) return setting.pattern.test(text) ? text : setting.start;
    const number = Number(text.replace(',', '.'));
    if (Number.isNaN(number)) return setting.start;
    const { min, max, step } = setting;
    return Number((Math.round(Math.min(max, Math.max(min, number)) / step) * step).toFixed(6));
  }

  function read(settings, query, prefix) {
    return Object.fromEntries(Object.entries(settings).map(([name, setting]) =>
      [name, allowed(setting, query.get(prefix + name))]));
  }

  // This page's address, with those of an explorer's values that differ from their start.
  function address(explorer, settings, values) {
    const url = new URL(location.href);
    for (const [name, { start }] of Object.entries(settings)) {
      if (values[name] === start) url.searchParams.delete(`${explorer}.${name}`);
      else url.searchParams.set(`${explorer}.${name}`, values[name]);
    }
    url.hash = `explore-${explorer}`;
    return url.href;
  }

  function control(name, setting, value, set) {
    const { label, options, min, max, step, show = String } = setting;
    const take = (event) => set(allowed(setting, event.target.value));
    if (options) {
      return h('label.control.wide', h('span', label), h('select', { name, value, onchange: take },
        Object.entries(options).map(([key, words]) => h('option', { value: key }, words))));
    }
    const range = { name, min, max, step, value };
    if (setting.typed) {
      return h('label.control.narrow', h('span', label),
        h('input', { type: 'number', ...range, onchange: take }));
    }
    return h('label.control', h('span', label, h('b', { 'aria-hidden': 'true' }, show(value))),
      h('input', { type: 'range', ...range, 'aria-valuetext': show(value), oninput: take }));
  }

  // A slider for one of the library's settings, which sampler.js lists.
  const offAt = (off) => (value) => value === off ? 'off' : String(value);
  function slider(name) {
    const { option, start, whole, least, most, excludesLeast } = Nextok.sampler[name];
    const step = whole ? 1 : 0.01;
    return { label: option[0].toUpperCase() + option.slice(1), start, step, show: offAt(start),
      min: Math.max(excludesLeast ? least + step : least, -5), max: whole ? 50 : Math.min(most, 5) };
  }

  // Those that several explorers share.
  const temperature = { ...slider('temperature'), label: 'Temperature', max: 3, step: 0.05,
    show: (value) => value === 0 ? '0, greedy' : String(value) };
  const seed = { label: 'Seed', start: 1, min: 0, max: 4294967295, step: 1, typed: true };

  Nextok.settings = { read, address, control, offAt, slider, temperature, seed };
})();
