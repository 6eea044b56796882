/** An upload's bytes: the limits on their size, zip archives, and temporary files. */
package io.rollcall.platform.files.bytes;
