/** The raw exports of every instance that the library makes after this module is loaded. */
export const instances = [];

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    instances.push(this.exports);
  }
};
