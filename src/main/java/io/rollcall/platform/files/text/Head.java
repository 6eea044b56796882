package io.rollcall.platform.files.text;

import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.table.Charsets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import org.apache.commons.io.input.SequenceReader;

/** The first lines of a file, which can be read many times over to learn its layout. */
record Head(String text, Reader rest) {
    private static final int CHARACTERS = 128 * 1024;

    /** A very wide table gets more room, so that some of its rows are seen. */
    private static final int MIN_LINES = 20;

    private static final int MAX_CHARACTERS = 1 << 20;

    static Head read(BufferedReader file) throws IOException {
        StringBuilder text = new StringBuilder();
        int lines = 0;
        try {
            for (int c = file.read(); c >= 0; c = file.read()) {
                text.append((char) c);
                // After a CR that began a CRLF, the LF is the first character of the rest.
                if ((c == '\n' || c == '\r') && text.length() >= (++lines < MIN_LINES ? MAX_CHARACTERS : CHARACTERS)) {
                    break;
                }
            }
        } catch (TooLarge e) {
            throw new TooLarge("line %d: %s".formatted((text + ".").lines().count(), e.detail()));
        }
        Head head = new Head(text.toString(), file);
        if (head.text.chars().filter(c -> c == 0).count() > text.length() / 3) {
            throw Charsets.ASK.refusal(
                    "the file is full of zero bytes; if it is text, pass its charset, such as UTF-16LE");
        }
        return head;
    }

    /** What is left of the head after so many lines. */
    String after(long lines) {
        int at = 0;
        for (long line = 0; line < lines && at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", at + 1))) {
                line++;
            }
        }
        return text.substring(at);
    }

    /** The whole file after so many lines. It can be asked for once. */
    Reader fileAfter(long lines) {
        return new SequenceReader(new StringReader(after(lines)), rest);
    }
}
