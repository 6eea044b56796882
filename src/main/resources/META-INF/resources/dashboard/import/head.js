/** Enough for the first 10,000 rows of most logs, by which the service judges a file. */
const HEAD_BYTES = 2 << 20;

/**
 * The start of a file, so that a preview of any file is quick.
 *
 * @param {Blob} file
 * @returns {Promise<Blob>} the file itself if it is small, or cannot be cut: a zip or a workbook
 */
export async function headOf(file) {
  return file.size <= HEAD_BYTES || (await file.slice(0, 4).text()) === 'PK\x03\x04' ? file : file.slice(0, HEAD_BYTES);
}
