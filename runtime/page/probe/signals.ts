// The page's own world and ours share the DOM but no objects, so they talk through events on the window.

/** Ours asks; the probe cancels the event while the page is still reacting. */
export const ASK_BUSY = 'webmcp:ask-busy';
/** Likewise, while a worker owes the page an answer, even one that is no longer waited for. */
export const ASK_OWED = 'webmcp:ask-owed';
/** Likewise, while that answer is to something that input has just made the page ask. */
export const ASK_REPLY_DUE = 'webmcp:ask-reply-due';
/** The probe says that the page has stopped reacting. */
export const NOW_IDLE = 'webmcp:now-idle';
/** Ours says that it gave input that fires no trusted event. */
export const GAVE_INPUT = 'webmcp:gave-input';
/** The probe shows us an element (`relatedTarget`), then puts it in a new shadow root, from where we reach the root. */
export const ROOT_COURIER = 'webmcp:root-courier';
export const ROOT_DELIVERED = 'webmcp:root-delivered';
