package io.rollcall.platform.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.platform.files.table.NonRows;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects on lines of their own, so that a broken one spoils no other. Files joined by cat may have two on a line. */
final class JsonLines implements JsonRow.Source {
    private final BufferedReader text;
    private final Deque<JsonRow> ready = new ArrayDeque<>();
    private long line;

    JsonLines(BufferedReader text) {
        this.text = text;
    }

    @Override
    public @Nullable JsonRow next() throws IOException {
        while (ready.isEmpty()) {
            line++;
            String next = text.readLine();
            if (next == null) {
                return null;
            }
            String json = (next.startsWith("\ufeff") ? next.substring(1) : next).strip();
            if (json.startsWith("{") || !NonRows.matches(List.of(json))) {
                parse(json.endsWith("},") ? json.substring(0, json.length() - 1) : json);
            }
        }
        return ready.remove();
    }

    @Override
    public long line() {
        return line;
    }

    private void parse(String json) throws IOException {
        try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_OBJECT) {
                    ready.add(new JsonRow(line, 0).flawed("the line is not a JSON object; " + JsonRow.EXAMPLE));
                    return;
                }
                ready.add(new JsonRow(line, 0).read(parser));
            }
        } catch (JsonProcessingException e) {
            int column = e.getLocation() == null ? 1 : e.getLocation().getColumnNr();
            ready.add(new JsonRow(line, 0)
                    .flawed("the line is not valid JSON near character %d; each line must be one whole object"
                            .formatted(column)));
        }
    }
}
