/** A file of any format, seen as a table: its header, its rows, and the lines that are neither. */
package io.rollcall.platform.files.table;
