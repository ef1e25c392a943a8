import type { Exchange } from './network.ts';
import type { Tab } from './tab.ts';

export const STORE = 'STORE';

/** Reports what an app saves in the browser itself, as exchanges with the method `STORE`. Returns a function that stops. */
export function watchStorage(tab: Tab, origin: string, listener: (exchange: Exchange) => void): () => void {
  const { session } = tab;
  const report = (place: string[], body: string): void => {
    const now = performance.now();
    const url = `${origin}/${place.map((part) => encodeURIComponent(part.toWellFormed())).join('/')}`;
    const ended = { startedAt: now, endedAt: now, status: 200, navigates: false, polls: false };
    listener({
      method: STORE,
      url,
      type: 'Storage',
      body,
      contentType: '',
      ...ended,
      wholeBody: async () => body,
      answer: async () => '',
    });
    tab.changes.notify();
  };
  const onItem = (item: { storageId: { isLocalStorage: boolean }; key: string; newValue?: string }): void => {
    if (item.storageId.isLocalStorage) report(['localStorage', item.key], item.newValue ?? '');
  };
  const stops = [
    session.on('DOMStorage.domStorageItemAdded', onItem),
    session.on('DOMStorage.domStorageItemUpdated', onItem),
    session.on('DOMStorage.domStorageItemRemoved', onItem),
    session.on('Storage.indexedDBContentUpdated', ({ databaseName, objectStoreName }) =>
      report(['indexedDB', databaseName, objectStoreName], ''),
    ),
  ];
  session.tell('DOMStorage.enable');
  session.tell('Storage.trackIndexedDBForOrigin', { origin });
  return () => {
    for (const stop of stops) stop();
    session.tell('DOMStorage.disable');
    session.tell('Storage.untrackIndexedDBForOrigin', { origin });
  };
}
