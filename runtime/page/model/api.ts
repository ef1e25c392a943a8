export const modelApi = {};
