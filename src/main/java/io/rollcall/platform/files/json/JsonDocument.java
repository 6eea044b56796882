package io.rollcall.platform.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.bytes.LimitedBytes;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Objects in an array, in an envelope around one, or one after another, however they are laid out in lines. */
final class JsonDocument implements JsonRow.Source {
    private final JsonParser parser;
    private final LimitedBytes bytes;
    private final boolean fenced;
    private boolean inList;
    private long number;

    /** A text that is {@code fenced}, as in Markdown, ends at the closing fence. */
    JsonDocument(Reader text, LimitedBytes bytes, boolean fenced) throws IOException {
        this.fenced = fenced;
        this.parser = LenientJson.FACTORY.createParser(text);
        this.bytes = bytes;
    }

    @Override
    public @Nullable JsonRow next() throws IOException {
        bytes.beginRecord();
        try {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.END_ARRAY) {
                    leaveList();
                } else if (token == JsonToken.START_ARRAY && !inList) {
                    inList = true;
                } else {
                    return row(token);
                }
            }
            return null;
        } catch (JsonProcessingException e) {
            if (fenced
                    && parser.getParsingContext().inRoot()
                    && e.getOriginalMessage().contains("'`'")) {
                return null;
            }
            throw new BadInput(
                    "the JSON is cut short or not valid near character %d, which hides the rows after it; check it with jq"
                            .formatted(parser.currentLocation().getColumnNr()));
        }
    }

    @Override
    public long line() {
        return parser.currentLocation().getLineNr();
    }

    private JsonRow row(JsonToken first) throws IOException {
        number++;
        JsonRow row = begun();
        if (first != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return row.flawed("the value is not a JSON object; " + JsonRow.EXAMPLE);
        }
        if (inList) {
            return row.read(parser);
        }
        inList = row.readUnlessEnvelope(parser);
        return inList ? begun().read(parser) : row;
    }

    private JsonRow begun() {
        return new JsonRow(parser.currentTokenLocation().getLineNr(), number);
    }

    private void leaveList() throws IOException {
        inList = false;
        while (!parser.getParsingContext().inRoot()) {
            parser.nextToken();
            parser.skipChildren();
        }
    }
}
