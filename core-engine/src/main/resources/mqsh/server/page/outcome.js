// Where a message went or would go, and why.
import { button, counted, html, visible } from './dom.js';
import { goTo } from './explorer.js';

function verdict({ count, full, delayed, refused }, sent) {
  if (refused && !full) {
    return ['Refused on purpose, by mqsh fault nack. None of these queues has it:', 'fault'];
  }
  if (full) {
    const others = count > full ? ` ${counted(count - full, 'other queue')} ${sent ? 'took' : 'would take'} it.` : '';
    return [`${sent ? 'Refused' : 'It would be refused'} by ${counted(full, 'full queue')}.${others}`, 'fault'];
  }
  if (delayed) {
    const now = count ? ` ${counted(count, 'queue')} ${sent ? 'got' : 'would get'} it at once.` : '';
    return [`A delayed-message exchange ${sent ? 'holds' : 'would hold'} it, and routes it when it is due.${now}`, 'good'];
  }
  return count
    ? [`${sent ? 'Sent to' : 'It would reach'} ${counted(count, 'queue')}.`, 'good']
    : [sent ? 'It reached no queue, and was dropped.' : 'It would reach no queue.', 'fault'];
}

export function describeOutcome(answer, sent) {
  const [words, tone] = verdict(answer, sent);
  const { queues = [], dead_ends: deadEnds = [], misses = [], count } = answer;
  const path = text => html('code', {}, visible(text));
  return [
    html('p', { class: tone }, html('strong', {}, words), !sent && ' Nothing was sent.'),
    html('ul', {},
      queues.map(({ name, full, paths }) => html('li', {},
        button(visible(name), () => goTo({ kind: 'queue', name }), { class: 'link' }),
        full && html('span', { class: 'fault' }, ' is full'),
        paths.map(path))),
      queues.length > 0 && count > queues.length && html('li', {}, `and ${count - queues.length} more`),
      deadEnds.map(text => html('li', {}, visible(text)))),
    misses.length > 0 && [
      html('h3', {}, 'Near misses'),
      html('ul', {}, misses.map(miss => html('li', {}, path(miss.path), visible(miss.reason)))),
    ],
  ];
}
