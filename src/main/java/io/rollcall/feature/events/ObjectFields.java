package io.rollcall.feature.events;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.platform.errors.BadInput;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the JSON objects of an {@link EventBody} into events and links. */
interface ObjectFields {
    /** Reads the value that the parser is at. After a {@link BadInput}, the parser may be anywhere within it. */
    void read(JsonParser json, long line, List<Event> events, Collection<IdLink> links) throws IOException;

    /** Refuses a second value of a field. */
    static <T> @Nullable T once(String field, @Nullable T before, @Nullable T value) {
        if (before != null) {
            throw new BadInput("the field %s is given twice; give it once".formatted(field));
        }
        return value;
    }

    /** A string, or a whole number as it was written. A fraction or an exponent may already have lost digits. */
    static String text(JsonParser json, String name) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
            return json.getText();
        }
        String found = token.isScalarValue() ? quote(json.getText()) : "an object or array";
        throw new BadInput("%s is %s; give text in double quotes, or a whole number".formatted(name, found));
    }
}
