import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { form, state } from './shared.js';

export function useSent(name, initial, toSent = (value) => value) {
  const [value, setValue] = useState(initial);
  state[name] = () => toSent(value);
  return [value, setValue];
}

export const show = (Page) => flushSync(() => createRoot(form).render(<Page />));
