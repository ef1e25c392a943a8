// The only code of ours in the page's own world. It holds no secrets and no way to reach the server: the worst a page
// can do with it is change how long we wait.
import { trackReactions } from './reactions.ts';
import { ROOT_COURIER, ROOT_DELIVERED } from './signals.ts';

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

if (!(INSTALLED in window)) {
  Object.defineProperty(window, INSTALLED, { value: true });
  announceShadowRoots();
  trackReactions();
}
