const MOST_ELEMENTS = 500_000;

/** `api`, with each function refusing a document that is too large to be worked on in good time. */
export function withinSizeLimit<Api extends object>(api: Api): Api {
  // The browser counts a live collection again only after a change.
  const elements = document.getElementsByTagName('*');
  return new Proxy(api, {
    get(target, name): unknown {
      if (elements.length > MOST_ELEMENTS)
        throw new Error(
          `The page is over the limit of ${MOST_ELEMENTS} elements. Open a filtered or paged view of it.`,
        );
      return Reflect.get(target, name);
    },
  });
}
