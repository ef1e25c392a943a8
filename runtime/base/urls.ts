/** Empty for what is not an address. */
export const originOf = (url = ''): string => (URL.canParse(url) ? new URL(url).origin : '');
