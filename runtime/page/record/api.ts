export const recordApi = {};
