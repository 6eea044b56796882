package io.rollcall.engine.model;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** A property of an event, such as {@code platform:ios}. */
public record Tag(String key, String value) {
    public static final int MAX_PER_EVENT = 16;

    /** The name of the tag that says what an amount is in. */
    public static final String CURRENCY = "currency";

    private static final Pattern THREE_LETTERS = Pattern.compile("[A-Za-z]{3}");

    public Tag {
        key = Text.bounded("a tag's name", Names.composed(key), EventName.MAX_BYTES);
        value = Text.bounded("a tag's value", Names.composed(value), EventName.MAX_BYTES);
        if (key.contains(":")) {
            throw new BadInput(
                    "tag %s has a colon in its name, so tag=name:value could not ask for it; use another name"
                            .formatted(quote(key)));
        }
    }

    public static Tag parse(String text) {
        int colon = text.indexOf(':');
        if (colon < 0) {
            throw new BadInput("tag %s has no value; write it like platform:ios".formatted(quote(text)));
        }
        return new Tag(text.substring(0, colon), text.substring(colon + 1));
    }

    /** The value of the tag {@link #CURRENCY} for a code in any case. The name is for the message. */
    public static String currency(String name, String code) {
        if (!THREE_LETTERS.matcher(code.strip()).matches()) {
            throw new BadInput("%s %s is not a currency; give three letters, like EUR".formatted(name, quote(code)));
        }
        return code.strip().toUpperCase(Locale.ROOT);
    }

    public String text() {
        return key + ":" + value;
    }

    /** Its part of a {@link Combination}'s key. */
    public String part() {
        return "," + App.escape(key) + "=" + App.escape(value);
    }

    public static Tag ofPart(String part) {
        int equals = part.indexOf('=');
        return new Tag(App.unescape(part.substring(1, equals)), App.unescape(part.substring(equals + 1)));
    }
}
