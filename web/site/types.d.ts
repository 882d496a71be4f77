// What the page and its worker say to each other, and the globals of the scripts that the build adds.

interface Key {
  file: Blob;
  passphrase: string;
}

interface Task {
  action: "analyse" | "mask";
  files: File[];
  level: string;
  key?: Key;
}

interface Analysis {
  html: string;
  markdown: string;
  json: string;
  credentials: string[];
  notices: string[];
}

interface MaskedBundle {
  zip: Blob;
  summary: string;
}

type Reply = { entries: number } | { error: string } | { result: Analysis | MaskedBundle };

/** The classes of src/web.rs, as wasm-bindgen's script gives them. */
declare namespace wasm_bindgen {
  class Job {
    constructor(level: string);
    add(name: string, data: Uint8Array): void;
    unlock(key: Uint8Array, passphrase: string): void;
    analyse(): string;
    mask(): { summary(): string; intoZip(): Uint8Array<ArrayBuffer> };
  }
}
declare function wasm_bindgen(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;

interface Window {
  "xz-decompress": { XzReadableStream: new (packed: ReadableStream) => ReadableStream };
}
