// Bytes as text, and files as people save them.

/** The limit of the engine for a program, a build or a ladder. */
const LONGEST_TEXT = 1 << 20;

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} base64 */
export function fromBase64(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

/** @param {File} file */
export async function readText(file) {
  if (file.size > LONGEST_TEXT) throw new Error(`${file.name} is over 1 MB, the limit for such a file.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Without a mark, UTF-16 shows by the zero byte of a first character that is ASCII.
  const isLittle = bytes[0] === 0xff || bytes[1] === 0;
  const isBig = bytes[0] === 0xfe || bytes[0] === 0;
  const encoding = isLittle ? "utf-16le" : isBig ? "utf-16be" : "utf-8";
  try {
    // A text area would change the line ends, and the places of errors with them.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16. Save it as UTF-8.`);
  }
}
