package io.rollcall.platform.files.numbers;

/** Which mark stands before the fraction, and so how to read a number such as {@code 1,234}. */
public enum DecimalMark {
    POINT('.'),
    COMMA(',');

    final char sign;

    DecimalMark(char sign) {
        this.sign = sign;
    }
}
