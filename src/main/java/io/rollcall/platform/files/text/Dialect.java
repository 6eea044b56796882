package io.rollcall.platform.files.text;

import java.util.regex.Pattern;

/** How a table's text is cut into cells. */
record Dialect(char separator, Quotes quotes) {
    static final char BLANKS = ' ';

    private static final Pattern TEXT_AFTER_QUOTES = Pattern.compile("(?m)(?:^|\t)\"[^\"\t\r\n]*+\" *+[^\"\t\r\n]");

    private static final Pattern RULE = Pattern.compile("(?m)^[|+\u251c\u250c]?[-\u2500]{2,}+[+\u252c\u253c]");

    enum Quotes {
        /** As in RFC 4180. */
        STRICT,
        /** Blanks may stand between a quote and the separator, which takes a slower parser. */
        PADDED,
        /** A quote is a character like any other, as in a database's tab-separated dump, or a table that its client drew. */
        NONE
    }

    /** The dialect with this separator, and with quotes as the start of the file uses them. */
    static Dialect of(char separator, String head) {
        boolean drawn = (separator == '|' || separator == '\u2502')
                && RULE.matcher(head).find();
        if (drawn || (separator == '\t' && TEXT_AFTER_QUOTES.matcher(head).find())) {
            return new Dialect(separator, Quotes.NONE);
        }
        Pattern padding = Pattern.compile("(?m)(?:^|[%c]) ++\"|\" ++(?:[%c]|$)".formatted(separator, separator));
        boolean padded = separator != BLANKS && padding.matcher(head).find();
        return new Dialect(separator, padded ? Quotes.PADDED : Quotes.STRICT);
    }
}
