package io.rollcall.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.app.App;
import java.text.Normalizer;

/**
 * Event names and tags are compared in Unicode's composed form, NFC, since two spellings of {@code café} look the same.
 * Rows of storage versions 1 and 2 may hold other spellings, which are composed as they are read.
 */
public final class Names {
    private Names() {}

    /** A few letters grow when they are composed. A name that would then be too long stays as it is. */
    public static String composed(String name) {
        String composed = Normalizer.normalize(name, Normalizer.Form.NFC);
        return composed.equals(name) || composed.getBytes(UTF_8).length > EventName.MAX_BYTES ? name : composed;
    }

    /** The same for a stored {@link Combination#parts part}, such as {@code ,city=Z%C3%BCrich}. */
    public static String composedPart(String part) {
        int equals = part.indexOf('=');
        if (equals < 0 || part.indexOf('%') < 0) {
            return part;
        }
        return part.startsWith(",")
                ? Tag.ofPart(part).part()
                : new EventName(App.unescape(part.substring(equals + 1))).part();
    }
}
