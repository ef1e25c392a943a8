export interface Fingerprint {
  features: string[];
}
export interface RowsShape {
  item: string[];
}
