package io.rollcall.feature.access.feeds;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.feature.access.ip.Range;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.json.LenientJson;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a JSON or JSON Lines feed: every text that is an address, a block or a range, however deep it lies. An
 * object with two such fields gives a range if their names say so, and otherwise the sender must choose.
 */
final class FeedJson implements FeedEntries {
    private static final Pattern START =
            Pattern.compile("\\s*+(?:(?:#|//|```).*+\\s*+){0,100}+(?:\\{\\s*+\"|\\[\\s*+[\"{\\[])");
    private static final int MAX_FIELDS = 100;

    private record Found(String field, String text, long line) {}

    private final JsonParser parser;
    private final @Nullable FeedColumn asked;
    /** For each object that is open, its fields that hold addresses. */
    private final Deque<List<Found>> objects = new ArrayDeque<>();

    private final Deque<Found> ready = new ArrayDeque<>();
    /** Where one value has been an address, another that is none is a bad entry. */
    private final Set<String> addressFields = new LinkedHashSet<>();

    private Found current = new Found("", "", 0);

    FeedJson(Reader text, @Nullable FeedColumn asked) throws IOException {
        this.parser = LenientJson.FACTORY.createParser(fencesAsComments(text));
        this.asked = asked;
    }

    static boolean begins(String start) {
        return START.matcher(start).lookingAt();
    }

    @Override
    public boolean next() throws IOException {
        try {
            while (ready.isEmpty() && parser.nextToken() != null) {
                take(parser.currentToken());
            }
        } catch (JsonProcessingException e) {
            throw new BadInput("line %d: the JSON is cut short or not valid near character %d, so nothing changed"
                    .formatted(
                            parser.currentLocation().getLineNr(),
                            parser.currentLocation().getColumnNr()));
        }
        if (ready.isEmpty() && asked != null && current.line == 0 && !addressFields.isEmpty()) {
            throw FeedColumn.ask(
                    "no field %s holds an address".formatted(Refusal.quote(asked.first())), List.copyOf(addressFields));
        }
        Found next = ready.poll();
        current = next == null ? current : next;
        return next != null;
    }

    @Override
    public long number() {
        return current.line;
    }

    @Override
    public Range entry() {
        return Range.parse(current.text);
    }

    /** No address holds a backtick, so each can become the sign that begins a comment. */
    private static Reader fencesAsComments(Reader text) {
        return new FilterReader(text) {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                for (int i = offset; i < offset + count; i++) {
                    into[i] = into[i] == '`' ? '#' : into[i];
                }
                return count;
            }
        };
    }

    private void take(JsonToken token) throws IOException {
        switch (token) {
            case START_OBJECT -> objects.push(new ArrayList<>());
            case END_OBJECT -> choose(objects.pop());
            case FIELD_NAME -> {
                if (asked == null && FeedColumn.looksLikeEntry(parser.getText())) {
                    ready.add(new Found("", parser.getText(), line()));
                }
            }
            case VALUE_STRING -> takeText(parser.getText().strip());
            default -> {}
        }
    }

    private void takeText(String text) {
        boolean listed = !parser.getParsingContext().inObject();
        var context = parser.getParsingContext();
        while (!context.inObject() && !context.inRoot()) {
            context = context.getParent();
        }
        String field = Objects.requireNonNullElse(context.getCurrentName(), "");
        if (FeedColumn.looksLikeEntry(text) && !field.toLowerCase(Locale.ROOT).endsWith("version")) {
            if (addressFields.size() < MAX_FIELDS) {
                addressFields.add(field);
            }
        } else if (text.isEmpty() || !addressFields.contains(field)) {
            return;
        }
        Found found = new Found(field, text, line());
        if (!listed) {
            objects.element().add(found);
            if (objects.element().size() > MAX_FIELDS) {
                throw new BadInput("line %d: one object has over %d fields with addresses; send them in a list"
                        .formatted(found.line, MAX_FIELDS));
            }
        } else if (asked == null || field.equalsIgnoreCase(asked.first())) {
            ready.add(found);
        }
    }

    private void choose(List<Found> fields) {
        FeedColumn column = asked != null || fields.isEmpty() ? asked : unaided(fields);
        if (column == null) {
            ready.addAll(fields);
            return;
        }
        String last = column.last();
        named(fields, column.first()).ifPresent(first -> {
            String end = last == null
                    ? ""
                    : "-" + named(fields, last).map(Found::text).orElse("");
            ready.add(new Found(first.field, first.text + end, first.line));
        });
    }

    /** Null if all of them are entries, as one field alone is, or an IPv4 and an IPv6 address of one host. */
    private static @Nullable FeedColumn unaided(List<Found> fields) {
        if (fields.size() == 1) {
            return null;
        }
        for (int i = 0; i < 2 && fields.size() == 2; i++) {
            Found one = fields.get(i);
            Found other = fields.get(1 - i);
            if (one.text.contains(":") != other.text.contains(":")) {
                return null;
            }
            if (FeedColumn.areEnds(one.field, other.field)) {
                return new FeedColumn(one.field, other.field);
            }
        }
        throw FeedColumn.ask(
                "several fields on line %d hold addresses".formatted(fields.get(0).line),
                fields.stream().map(Found::field).toList());
    }

    private static Optional<Found> named(List<Found> fields, String name) {
        return fields.stream()
                .filter(found -> found.field.equalsIgnoreCase(name))
                .findFirst();
    }

    private long line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
