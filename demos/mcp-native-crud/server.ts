import { createServer } from 'webmcp-learner/native';
import { Board, sampleTasks } from './board.ts';
import { view } from './view.ts';

function wholeNumber(name: string, otherwise: number, most: number): number {
  const value = Number(process.env[name] || otherwise);
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new Error(`${name} must be a whole number from 0 to ${most}.`);
}

try {
  const board = new Board(sampleTasks(wholeNumber('TASKS', 4, 20_000)));
  const { url } = await createServer(() => view(board), { port: wholeNumber('PORT', 3100, 65_535) });
  console.log(`Agents connect to ${url}\nPeople open ${url.replace('ws', 'http')}`);
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  console.error(code === 'EADDRINUSE' ? `${message}. Choose another port with PORT.` : message);
  process.exitCode = 1;
}
