// Sends the changes that the user has agreed to, and shows their outcome. Deleting and unbinding first ask the broker
// what would be lost, so that the question can say it.
import { ask, broker, failureWords } from './broker.js';
import { agrees, byId, say } from './controls.js';
import { counted, visible } from './dom.js';

export const showOutcome = (text, tone) => say(byId('outcome'), visible(text), tone);

/** Gives the failure, or null. `maybe` is said if no answer came, and `words(answer)` after a success. */
export async function change(path, query, maybe, words) {
  showOutcome('Waiting for the broker…', 'muted');
  try {
    showOutcome(words(await ask(path, query)), 'good');
    return null;
  } catch (failure) {
    showOutcome(failureWords(failure, maybe), 'fault');
    return failure;
  }
}

function consequenceWords(lost, kind) {
  return [
    kind === 'queue' && (lost.messages ? `This destroys ${counted(lost.messages, 'message')}, and any that arrive meanwhile.` : 'It is empty.'),
    lost.consumers && `It has ${counted(lost.consumers, 'consumer')}.`,
    kind !== 'binding' && lost.bindings && `This removes ${counted(lost.bindings, 'binding')}.`,
    lost.auto_deleted && `The broker will auto-delete these exchanges, which have no other binding: ${lost.auto_deleted}.`,
    lost.delayed && `This destroys ${counted(lost.delayed, 'delayed message')}, and any that arrive meanwhile.`,
    lost.dead_letters_of && `These queues will lose their dead-letter exchange: ${lost.dead_letters_of}.`,
    lost.alternate_of && `These exchanges will lose their alternate exchange: ${lost.alternate_of}.`,
  ].filter(Boolean);
}

/** Asks, and then removes what `fields` name. `kind` is 'queue', 'exchange' or 'binding', and `subject` names it in words. */
export async function remove(kind, fields, subject) {
  const target = { vhost: broker.vhost, ...fields };
  const [verb, done, action] = kind === 'binding' ? ['Remove', 'removed', 'Unbind'] : ['Delete', 'deleted', 'Delete'];
  const address = location.hash;
  let lost;
  showOutcome('Waiting for the broker…', 'muted');
  try {
    lost = await ask('consequences', target);
  } catch (failure) {
    showOutcome(failureWords(failure, `Nothing was ${done}`), 'fault');
    return;
  }
  showOutcome('');
  if (location.hash === address && await agrees([`${verb} ${subject}?`, ...consequenceWords(lost, kind)].map(visible).join('\n'), action)) {
    const agreed = { identity: lost.identity, with_messages: lost.messages > 0, with_delayed: lost.delayed > 0 };
    await change('remove', { ...target, ...agreed }, `It may have been ${done}`, ({ destroyed }) =>
      `${verb}d ${subject}${destroyed ? `, with ${counted(destroyed, 'message')}` : ''}.`);
  }
}
