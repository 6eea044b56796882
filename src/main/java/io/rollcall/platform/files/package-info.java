/**
 * Reads an uploaded file of any format as a table. {@link io.rollcall.platform.files.Upload} tells the formats apart, and
 * is where a new one is added.
 */
package io.rollcall.platform.files;
