export const targetsApi = {};
