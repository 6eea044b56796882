/** Tables in JSON: one object to a line, or a document that holds a list of them. */
package io.rollcall.platform.files.json;
