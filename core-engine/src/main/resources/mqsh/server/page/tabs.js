// The tabs of the panel: 'queue', 'traffic', 'bindings' and 'send'.
import { byId } from './controls.js';

const tabs = [...byId('tabs').children];
const nameOf = tab => tab.getAttribute('aria-controls');

export const isShown = name => !byId(name).hidden;

export function showTab(name) {
  for (const tab of tabs) {
    const selected = nameOf(tab) === name;
    tab.setAttribute('aria-selected', selected);
    tab.tabIndex = selected ? 0 : -1;
    byId(nameOf(tab)).hidden = !selected;
  }
}

tabs.forEach(tab => tab.addEventListener('click', () => showTab(nameOf(tab))));
byId('tabs').addEventListener('keydown', event => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const offered = tabs.filter(tab => !tab.hidden);
  if (step) {
    const next = offered.at((offered.indexOf(event.target) + step) % offered.length);
    next.focus();
    next.click();
  }
});
