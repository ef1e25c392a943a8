export const fieldsApi = {};
