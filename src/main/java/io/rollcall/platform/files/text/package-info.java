/** Tables in text: separated cells, web servers' logs, and what database clients print. */
package io.rollcall.platform.files.text;
