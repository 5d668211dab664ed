// Helpers for the page's forms, status lines and its one dialog.
import { setText } from './dom.js';

export const byId = id => document.getElementById(id);

/** `tone` is 'good', 'warn', 'fault' or 'muted'. */
export function say(element, text, tone = '') {
  setText(element, text);
  ['good', 'warn', 'fault', 'muted'].forEach(each => element.classList.toggle(each, each === tone));
}

export function onSubmit(form, action) {
  form.addEventListener('submit', event => {
    event.preventDefault();
    action(form.elements);
  });
}

/** Whether the user agrees. Enter and Escape both decline. */
export function agrees(question, action) {
  const dialog = byId('question');
  // A question that comes late must not replace the one that the user is about to answer.
  if (dialog.open) {
    return Promise.resolve(false);
  }
  setText(byId('question-text'), question);
  setText(byId('agree'), action);
  dialog.showModal();
  return new Promise(done => {
    dialog.onsubmit = event => done(event.submitter === byId('agree'));
    dialog.oncancel = () => done(false);
  });
}
