/** Reads sums of money as files spell them. */
package io.rollcall.platform.files.numbers;
