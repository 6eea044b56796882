package io.rollcall.platform.files.times;

import java.util.List;

/** Steps through a stretch of characters without allocating. A step that does not match leaves it where it was. */
final class CharCursor {
    private static final int LONG_DIGITS = 18;
    private static final int ABBREVIATION = 3;

    private char[] chars = {};
    private int at;
    private int end;
    private int digits;
    private int millis;

    void reset(char[] text, int from, int to) {
        chars = text;
        at = from;
        end = to;
        millis = 0;
    }

    boolean atEnd() {
        return at == end;
    }

    char peek() {
        return at < end ? chars[at] : '\0';
    }

    boolean take(char expected) {
        if (at < end && chars[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    /** Takes a lower-case text, written in any case. */
    boolean take(String expected) {
        if (matching(expected) < expected.length()) {
            return false;
        }
        at += expected.length();
        return true;
    }

    /** Takes a run of any of these characters, and tells whether there was one. */
    boolean skip(String any) {
        int from = at;
        while (at < end && any.indexOf(chars[at]) >= 0) {
            at++;
        }
        return at > from;
    }

    /** Takes a run of digits and gives the value of its first 18. */
    long number() {
        int from = at;
        int next = from;
        long value = 0;
        for (; next < end && chars[next] >= '0' && chars[next] <= '9'; next++) {
            if (next - from < LONG_DIGITS) {
                value = value * 10 + (chars[next] - '0');
            }
        }
        at = next;
        digits = next - from;
        return value;
    }

    /** Takes a run of digits, and gives its value if it has one or two, and otherwise -1. */
    long twoDigits() {
        long number = number();
        return digits == 1 || digits == 2 ? number : -1;
    }

    /** Takes a second's fraction, if one follows. */
    void fraction() {
        if (take('.') || take(',')) {
            for (int worth = 100; at < end && chars[at] >= '0' && chars[at] <= '9'; worth /= 10) {
                millis += worth * (chars[at++] - '0');
            }
        }
    }

    /** The whole milliseconds of the {@link #fraction()}. */
    int millis() {
        return millis;
    }

    /** The length of the last {@link #number()}, which is 0 if there was none. */
    int digits() {
        return digits;
    }

    /** Takes one of the lower-case names, or three or more of its first letters. Gives its place from 1, or 0. */
    int name(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            int length = matching(names.get(i));
            if (length >= ABBREVIATION) {
                at += length;
                return i + 1;
            }
        }
        return 0;
    }

    boolean endsWith(char last) {
        return at < end && chars[end - 1] == last;
    }

    private int matching(String expected) {
        int length = 0;
        while (length < expected.length()
                && at + length < end
                && Character.toLowerCase(chars[at + length]) == expected.charAt(length)) {
            length++;
        }
        return length;
    }
}
