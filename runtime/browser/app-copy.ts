// What a throwaway context needs of an app: the sign-in, and the records that a local-first app keeps in IndexedDB.
import type { Deadline } from '../base/deadline.ts';
import databasesScript from '../page/blocker/databases.ts?script';
import type { Session } from './session.ts';
import { type Jar, readSignIn, type SignIn, writeSignIn } from './sign-in.ts';

/** A larger database is left behind, and the app has to fetch its data again. */
const MOST_DATABASE_BYTES = 40_000_000;

export interface AppCopy extends SignIn {
  databases: Map<string, string>;
}

async function run(session: Session, call: string): Promise<unknown> {
  const expression = `${databasesScript}\n${call}`;
  const { result } = await session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
  return result.value;
}

export async function readAppCopy(from: Jar, origins: string[], deadline: Deadline): Promise<AppCopy> {
  const databases: AppCopy['databases'] = new Map();
  const signIn = await readSignIn(from, origins, deadline, async (session, _, origin) => {
    const text = await run(session, `readDatabases(${MOST_DATABASE_BYTES})`);
    if (typeof text === 'string' && text) databases.set(origin, text);
  });
  return { ...signIn, databases };
}

export async function writeAppCopy(to: Jar, { databases, ...signIn }: AppCopy, deadline: Deadline): Promise<void> {
  const storage = new Map([
    ...[...databases.keys()].map((origin): [string, string[][]] => [origin, []]),
    ...signIn.storage,
  ]);
  await writeSignIn(
    to,
    { ...signIn, storage },
    deadline,
    async (session, _, origin) =>
      databases.has(origin) && run(session, `writeDatabases(${JSON.stringify(databases.get(origin))})`),
  );
}
