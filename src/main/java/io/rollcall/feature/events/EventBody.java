package io.rollcall.feature.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.rollcall.engine.ingest.EventSource;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.http.body.JsonMistakes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The events or links in a request's body, a chunk at a time: one object, an array of them, or one a line. A bad event costs
 * only itself, and so does a line that is not JSON. Broken JSON of any other shape is refused whole, since nothing
 * tells where its next event begins.
 */
final class EventBody implements EventSource {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(32).build())
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final byte[] body;
    private final ObjectFields fields;
    private final Set<IdLink> links = new LinkedHashSet<>();
    private final Rejections rejections;
    private final boolean array;
    private boolean byLine;
    private JsonParser json;
    private int parserOffset;
    private long linesBefore;
    private long place;
    private boolean ended;

    EventBody(byte[] body, boolean jsonLines, ObjectFields fields, Rejections rejections) {
        this.body = body;
        this.fields = fields;
        this.rejections = rejections;
        byLine = jsonLines;
        int start = Arrays.mismatch(body, BYTE_ORDER_MARK) == BYTE_ORDER_MARK.length ? BYTE_ORDER_MARK.length : 0;
        parserOffset = skipBlanks(start);
        if (parserOffset == body.length) {
            throw refused(1, "the body is empty; send an object like {\"user\": \"42\"}, or many");
        }
        array = !jsonLines && body[parserOffset] == '[';
        parserOffset = start;
        json = parser(start);
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public List<Event> read(int most) {
        boolean first = place == 0;
        List<Event> events = new ArrayList<>();
        try {
            while (!ended && events.size() < most && links.size() < most) {
                if (array) {
                    readElement(events);
                } else {
                    readLine(events);
                }
            }
            if (array && first && !ended) {
                // Nothing may be recorded of an array that breaks further on.
                requireWholeArray();
            }
        } catch (IOException e) {
            throw notJson(e);
        }
        return events;
    }

    @Override
    public List<IdLink> links() {
        List<IdLink> met = List.copyOf(links);
        links.clear();
        return met;
    }

    private void readElement(List<Event> events) throws IOException {
        if (place++ == 0) {
            json.nextToken();
        }
        if (json.nextToken() == JsonToken.END_ARRAY) {
            requireNothingAfterArray();
            end();
        } else {
            readEvent(events, place, 1);
        }
    }

    private void readLine(List<Event> events) throws IOException {
        JsonLocation before = json.currentLocation();
        try {
            if (json.nextToken() == null) {
                end();
                return;
            }
            readEvent(events, linesBefore + json.currentLocation().getLineNr(), 0);
            byLine = true;
        } catch (JsonProcessingException e) {
            if (!byLine) {
                throw e;
            }
            skipLineAfter(before, e);
        }
    }

    private void readEvent(List<Event> events, long line, int depth) throws IOException {
        try {
            fields.read(json, line, events, links);
        } catch (BadInput bad) {
            while (json.getParsingContext().getNestingDepth() > depth) {
                json.nextToken();
            }
            json.finishToken();
            rejections.add(line, bad.detail());
        }
    }

    /** Rejects the line on which the broken value began, and goes on with a new parser at the next one. */
    private void skipLineAfter(JsonLocation lastValue, JsonProcessingException cause) throws IOException {
        int at = parserOffset + (int) lastValue.getByteOffset();
        long line = linesBefore + lastValue.getLineNr();
        for (int value = skipBlanks(at); at < value; at++) {
            line += endsLine(at) ? 1 : 0;
        }
        rejections.add(line, "the line is not valid JSON (%s); each line is one whole event".formatted(reason(cause)));
        while (at < body.length && !endsLine(at)) {
            at++;
        }
        json.close();
        parserOffset = Math.min(at + 1, body.length);
        linesBefore = line;
        json = parser(parserOffset);
    }

    private void requireWholeArray() throws IOException {
        JsonParser reading = json;
        json = parser(parserOffset);
        json.nextToken();
        json.skipChildren();
        requireNothingAfterArray();
        json.close();
        json = reading;
    }

    private void requireNothingAfterArray() throws IOException {
        if (json.nextToken() != null) {
            int line = json.currentLocation().getLineNr();
            throw refused(
                    line,
                    "the body goes on after its array, on line %d; send one array, or one event a line"
                            .formatted(line));
        }
    }

    private void end() throws IOException {
        ended = true;
        json.close();
    }

    private boolean endsLine(int at) {
        return body[at] == '\n' || (body[at] == '\r' && (at + 1 == body.length || body[at + 1] != '\n'));
    }

    private int skipBlanks(int from) {
        int at = from;
        while (at < body.length && (body[at] == ' ' || body[at] == '\t' || body[at] == '\r' || body[at] == '\n')) {
            at++;
        }
        return at;
    }

    private JsonParser parser(int offset) {
        try {
            return JSON.createParser(body, offset, body.length - offset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private BadInput notJson(IOException cause) {
        JsonLocation at = json.currentLocation();
        String detail = "the body is not valid JSON in UTF-8 at line %d, column %d: %s"
                .formatted(at.getLineNr(), at.getColumnNr(), reason(cause));
        return refused(at.getLineNr(), detail);
    }

    private static BadInput refused(int line, String detail) {
        return new BadInput(
                detail, Map.of("accepted", 0, "rejected", 1, "errors", List.of(new Rejections.Line(line, detail))));
    }

    private static String reason(IOException cause) {
        return cause instanceof JsonParseException syntax
                ? JsonMistakes.reason(syntax)
                : "it nests too deep, or a number or name in it is too long";
    }
}
