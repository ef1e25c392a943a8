// Reads and writes an origin's IndexedDB, as JSON. It runs in a blank page of that origin.
interface Store {
  name: string;
  options: IDBObjectStoreParameters;
  indexes: Array<{ name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }>;
  keys: IDBValidKey[];
  values: unknown[];
}

interface Database {
  name: string;
  version: number;
  stores: Store[];
}

/** A value that JSON cannot hold: its kind, and what it is made again from. */
type Packed = [kind: string, ...parts: unknown[]];

const CHUNK = 0x8000;

const done = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('IndexedDB refused the request.'));
  });

function base64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(text);
}

const bytesOf = (text: unknown): ArrayBuffer =>
  Uint8Array.from(atob(String(text)), (byte) => byte.charCodeAt(0)).buffer;

async function pack(value: unknown): Promise<unknown> {
  const all = async (kind: string, parts: Iterable<unknown>): Promise<Packed> => [
    kind,
    ...(await Promise.all([...parts].map(pack))),
  ];
  if (value === undefined || typeof value === 'bigint') return [typeof value, String(value)];
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof Date) return ['Date', value.getTime()];
  if (value instanceof Blob) return ['Blob', base64(new Uint8Array(await value.arrayBuffer())), value.type];
  if (value instanceof ArrayBuffer) return ['ArrayBuffer', base64(new Uint8Array(value))];
  if (ArrayBuffer.isView(value))
    return ['view', base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), value.constructor.name];
  if (Array.isArray(value) || value instanceof Map || value instanceof Set) return all(value.constructor.name, value);
  return all('Object', Object.entries(value));
}

function unpack(packed: unknown): unknown {
  if (!Array.isArray(packed)) return packed;
  const [kind, ...parts] = packed as Packed;
  const entries = (): Array<[string, unknown]> => parts.map(unpack) as Array<[string, unknown]>;
  const makers: Record<string, () => unknown> = {
    bigint: () => BigInt(String(parts[0])),
    Date: () => new Date(parts[0] as number),
    Blob: () => new Blob([bytesOf(parts[0])], { type: String(parts[1]) }),
    ArrayBuffer: () => bytesOf(parts[0]),
    view: () => Reflect.construct(Reflect.get(globalThis, String(parts[1])), [bytesOf(parts[0])]),
    Array: entries,
    Map: () => new Map(entries()),
    Set: () => new Set(entries()),
    Object: () => Object.fromEntries(entries()),
  };
  return makers[kind]?.();
}

async function readDatabase(name: string): Promise<Database> {
  const database = await done(indexedDB.open(name));
  const names = [...database.objectStoreNames];
  // One transaction, so that the stores agree with each other.
  const transaction = names.length ? database.transaction(names) : undefined;
  const stores = names.map(async (storeName): Promise<Store> => {
    const store = (transaction as IDBTransaction).objectStore(storeName);
    const indexes = [...store.indexNames].map((each) => {
      const { keyPath, unique, multiEntry } = store.index(each);
      return { name: each, keyPath, unique, multiEntry };
    });
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    return {
      name: storeName,
      options: { keyPath: store.keyPath, autoIncrement: store.autoIncrement },
      indexes,
      keys,
      values,
    };
  });
  return { name, version: database.version, stores: await Promise.all(stores).finally(() => database.close()) };
}

async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name: storeName, options, indexes, keys, values } of stores) {
      const store = opening.result.createObjectStore(storeName, options);
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [at, value] of values.entries()) store.put(value, options.keyPath === null ? keys[at] : undefined);
    }
  };
  (await done(opening)).close();
}

Object.assign(globalThis, {
  async readDatabases(mostBytes: number): Promise<string> {
    const { usageDetails } = ((await navigator.storage?.estimate()) as { usageDetails?: { indexedDB?: number } }) ?? {};
    const found = (usageDetails?.indexedDB ?? 0) > mostBytes ? [] : await indexedDB.databases();
    return found.length
      ? JSON.stringify(await pack(await Promise.all(found.map(({ name = '' }) => readDatabase(name)))))
      : '';
  },
  async writeDatabases(text: string): Promise<void> {
    await Promise.all((unpack(JSON.parse(text)) as Database[]).map(writeDatabase));
  },
});
