package io.rollcall.platform.files.table;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** One record's cells, without surrounding blanks. The next record reuses it, so that a cell costs no allocation. */
public final class Cells {
    /** Stands for an array or an object where a cell needs one value. */
    public static final String NESTED = "\ufffc";

    private static final char NOT_TEXT = '\ufffd';
    private static final int LONG_DIGITS = 18;

    private char[] chars = new char[256];
    /** Cell i lies from {@code bounds[i]} to {@code bounds[i + 1]}. */
    private int[] bounds = new int[16];

    private int size;
    private int filled;
    private final BitSet numbers = new BitSet();

    public void clear() {
        size = 0;
        filled = 0;
        numbers.clear();
    }

    public void add(String text) {
        add(text.toCharArray(), 0, text.length());
    }

    public void add(char[] source, int offset, int length) {
        int from = offset;
        int to = offset + length;
        while (from < to && isBlank(source[from])) {
            from++;
        }
        while (from < to && isBlank(source[to - 1])) {
            to--;
        }
        int start = bounds[size];
        int end = start + to - from;
        if (end > chars.length) {
            chars = Arrays.copyOf(chars, Math.max(end, chars.length * 2));
        }
        if (size + 2 > bounds.length) {
            bounds = Arrays.copyOf(bounds, bounds.length * 2);
        }
        System.arraycopy(source, from, chars, start, to - from);
        bounds[++size] = end;
        if (end > start) {
            filled = size;
        }
    }

    /** Adds a value that the format itself holds as a number, so that its decimal mark is a point. */
    public void addNumber(String text) {
        numbers.set(size);
        add(text);
    }

    public boolean isNumber(int cell) {
        return numbers.get(cell);
    }

    /** The number of cells up to the last one that is not empty. */
    public int filled() {
        return filled;
    }

    public int size() {
        return size;
    }

    /** The characters of all cells, and one for each separator. */
    public int length() {
        return bounds[size] + size;
    }

    public char[] chars() {
        return chars;
    }

    /** A cell past the record's end is empty, and so is that of {@link InputTable#NO_COLUMN}. */
    public int from(int cell) {
        return bounds[Math.max(0, Math.min(cell, size))];
    }

    public int to(int cell) {
        return bounds[Math.min(cell + 1, size)];
    }

    public boolean isEmpty(int cell) {
        return from(cell) == to(cell);
    }

    public String text(int cell) {
        return isEmpty(cell) ? "" : new String(chars, from(cell), to(cell) - from(cell));
    }

    /** A cell's value if it is a positive whole number with no leading zero, and otherwise -1. */
    public long plainNumber(int cell) {
        int from = from(cell);
        int to = to(cell);
        if (from == to || to - from > LONG_DIGITS || chars[from] == '0') {
            return -1;
        }
        long number = 0;
        for (int i = from; i < to; i++) {
            if (chars[i] < '0' || chars[i] > '9') {
                return -1;
            }
            number = number * 10 + (chars[i] - '0');
        }
        return number;
    }

    public List<String> texts(int most) {
        return IntStream.range(0, Math.min(size, most)).mapToObj(this::text).toList();
    }

    /** Whether a cell is empty, or is how a database writes that it has no value. */
    public static boolean isNull(String cell) {
        return cell.isEmpty() || cell.equals("NULL") || cell.equals("\\N");
    }

    /** Whether some of a cell's bytes were no text in the file's charset. */
    public static boolean isNotText(String cell) {
        return cell.indexOf(NOT_TEXT) >= 0;
    }

    /** Refuses a cell that is not one value of sound text, since two ids could otherwise become one. */
    public static String checked(String what, String cell, Charset charset) {
        if (isNotText(cell)) {
            throw Charsets.refusal(what + " " + Refusal.quote(cell), charset);
        }
        if (cell.equals(NESTED)) {
            throw new BadInput("%s is an array or an object; give a string or a number".formatted(what));
        }
        return cell;
    }

    private static boolean isBlank(char c) {
        // Files joined with cat keep their byte-order marks.
        return c <= ' ' || (c >= '\u00a0' && (Character.isSpaceChar(c) || c == '\ufeff'));
    }
}
