/**
 * Tables in .xlsx workbooks, streamed with the JDK's zip and XML readers. The libraries for the format either keep all of a
 * workbook's texts in the heap, as fastexcel-reader does, or unzip with Commons Compress, which links into a native image
 * only along with codecs that no workbook uses.
 */
package io.rollcall.platform.files.workbook;
