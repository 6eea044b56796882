package io.rollcall.platform.files.times;

/** How to read a date such as {@code 03/04/2026}. */
public enum DateOrder {
    DMY,
    MDY
}
