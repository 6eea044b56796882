package io.rollcall.feature.sdk;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.platform.errors.BadInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wanted fields of one JSON object, as text. Its slots are the {@link SdkField}s, and then the paths that the app names. */
final class SdkMessage {
    private final @Nullable String[] slots;

    /** A bit for each slot that holds neither a string nor a whole number. */
    private long unfitAsName;

    private List<TraitPath.Said> traits = List.of();

    SdkMessage(int tags) {
        slots = new String[SdkField.COUNT + tags];
    }

    /** Keeps the value that the parser is at. An object or array has no text. */
    void put(int slot, JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token != JsonToken.VALUE_NULL) {
            slots[slot] = token.isScalarValue() ? json.getText() : null;
            if (token != JsonToken.VALUE_STRING && token != JsonToken.VALUE_NUMBER_INT) {
                unfitAsName |= 1L << slot;
            }
        }
    }

    @Nullable
    String get(SdkField field) {
        return slots[field.ordinal()];
    }

    @Nullable
    String get(SdkField field, SdkField otherwise) {
        return get(get(field) == null ? otherwise : field);
    }

    void add(TraitPath.Said trait) {
        if (traits.isEmpty()) {
            traits = new ArrayList<>(1);
        }
        traits.add(trait);
    }

    /** Those that the app keeps. */
    List<TraitPath.Said> traits() {
        return traits;
    }

    /** The value at one of the paths that the app names. */
    @Nullable
    String chosen(int index) {
        return slots[SdkField.COUNT + index];
    }

    /** An id or a name: a string, or a whole number as it was written. A fraction may already have lost digits. */
    @Nullable
    String name(SdkField field, String label) {
        String text = get(field);
        if ((unfitAsName & 1L << field.ordinal()) != 0) {
            throw new BadInput("%s is %s; give text, or a whole number"
                    .formatted(label, text == null ? "an object or array" : quote(text)));
        }
        return text;
    }
}
