// The only code of ours in the page's own world. It holds no secrets and no way to reach the server: the worst a page
// can do with it is change how long we wait.
import { trackReactions } from './reactions.ts';
import { ROOT_COURIER, ROOT_DELIVERED } from './signals.ts';

const SMALL_ANSWER_BYTES = 16_000;
const INSTALLED = Symbol.for('webmcp.probe');

function announceShadowRoots(): void {
  // oxlint-disable-next-line typescript/unbound-method
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host: Element, args: [ShadowRootInit]): ShadowRoot {
      const root = attach.apply(host, args);
      const courier = document.createElement('meta');
      dispatchEvent(new FocusEvent(ROOT_COURIER, { relatedTarget: courier }));
      root.append(courier);
      dispatchEvent(new Event(ROOT_DELIVERED));
      courier.remove();
      return root;
    },
  });
}

/** Chrome holds an answer that the page does not read for 50 ms before it tells us that the request has ended. */
function readSmallAnswers(): void {
  window.fetch = new Proxy(window.fetch, {
    apply: (send, self, args: Parameters<typeof fetch>): Promise<Response> =>
      Reflect.apply(send, self, args).then((response: Response) => {
        const size = Number(response.headers.get('content-length') ?? Number.NaN);
        if (size <= SMALL_ANSWER_BYTES)
          response
            .clone()
            .arrayBuffer()
            .catch(() => {});
        return response;
      }),
  });
}

if (!(INSTALLED in window)) {
  Object.defineProperty(window, INSTALLED, { value: true });
  announceShadowRoots();
  trackReactions();
  readSmallAnswers();
}
