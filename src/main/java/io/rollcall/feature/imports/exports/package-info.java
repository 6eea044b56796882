/**
 * The rules by which each analytics vendor's export is read. To add a vendor, implement {@link
 * io.rollcall.feature.imports.exports.Export}, and list it in that interface's {@code of}.
 */
package io.rollcall.feature.imports.exports;
