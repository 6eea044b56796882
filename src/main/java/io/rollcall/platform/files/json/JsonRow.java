package io.rollcall.platform.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.InputTable;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One object's fields, each under its column's name. A nested one is named like {@code context.os}. */
final class JsonRow {
    static final String EXAMPLE = "write it like {\"user\": \"42\", \"time\": \"2026-03-04\"}";

    static final String TAGS = "tags.";
    private static final int LONGEST_PATH = 256;
    private static final Pattern PROPERTIES = Pattern.compile("(?i)(?:event_)?properties");
    private static final Pattern OBJECT = Pattern.compile("\\{\\s*+[\"}]");
    /** MongoDB's exports wrap a value in an object that gives its type. */
    private static final Set<String> TYPE_WRAPPERS = Set.of("$oid", "$date", "$numberLong", "$numberInt");

    private static final Set<String> LISTS_OF_ROWS =
            Set.of("data", "events", "results", "result", "rows", "records", "batch", "logs", "hits", "items", "value");

    /** The rows of a file, in order. */
    interface Source {
        /** Null at the end. */
        @Nullable
        JsonRow next() throws IOException;

        /** The line that is being read. */
        long line();
    }

    final long line;
    final long number;
    final Map<String, String> fields = new LinkedHashMap<>();
    final Map<String, String> tags = new LinkedHashMap<>();

    /** The fields that the format holds as numbers which may have a fraction. */
    final Set<String> fractions = new HashSet<>();

    @Nullable
    String flaw;

    JsonRow(long line, long number) {
        this.line = line;
        this.number = number;
    }

    JsonRow flawed(String why) {
        flaw = why;
        return this;
    }

    /** Reads the object that the parser has just begun. */
    JsonRow read(JsonParser parser) throws IOException {
        read(parser, "", false);
        return this;
    }

    /**
     * The same, unless the object turns out to be an envelope such as {@code {"results": [{...}]}}. Then it is true, and
     * the parser has just begun the first object of the list.
     */
    boolean readUnlessEnvelope(JsonParser parser) throws IOException {
        return read(parser, "", true);
    }

    void put(String column, String cell, boolean isNumber) throws IOException {
        fields.put(column, cell);
        if (isNumber) {
            fractions.add(column);
        } else if (holdsProperties(column, cell)) {
            try (JsonParser parser = LenientJson.FACTORY.createParser(cell)) {
                parser.nextToken();
                read(parser, column + ".", false);
            } catch (JsonProcessingException e) {
                flawed("the JSON in %s is cut short or not valid".formatted(Refusal.quote(column)));
            }
        }
    }

    /** Whether a text is an event's properties, as warehouses write them. */
    static boolean holdsProperties(String column, String cell) {
        return cell.startsWith("{")
                && PROPERTIES.matcher(column).matches()
                && OBJECT.matcher(cell).lookingAt();
    }

    int characters() {
        return 1
                + fields.entrySet().stream()
                        .mapToInt(field ->
                                field.getKey().length() + field.getValue().length() + 1)
                        .sum();
    }

    private boolean read(JsonParser parser, String path, boolean mayBeEnvelope) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            String column = column(path, name);
            String cell = value.isStructStart() ? Cells.NESTED : value == JsonToken.VALUE_NULL ? "" : parser.getText();
            put(column, cell, value == JsonToken.VALUE_NUMBER_FLOAT);
            if (path.equals(TAGS)) {
                tags.put(name, cell.strip());
            }
            if (value == JsonToken.START_OBJECT && column.length() < LONGEST_PATH) {
                if (read(parser, column + ".", mayBeEnvelope)) {
                    return true;
                }
            } else if (value == JsonToken.START_ARRAY && mayBeEnvelope && mayListRows(name)) {
                if (parser.nextToken() == JsonToken.START_OBJECT) {
                    return true;
                }
                while (parser.currentToken() != JsonToken.END_ARRAY) {
                    parser.skipChildren().nextToken();
                }
            } else {
                parser.skipChildren();
            }
        }
        return false;
    }

    private static String column(String path, String name) {
        if (path.isEmpty()) {
            return name;
        }
        return TYPE_WRAPPERS.contains(name) ? path.substring(0, path.length() - 1) : path + name;
    }

    /** An object that has named a user or an event is a row, whatever lists it holds. */
    private boolean mayListRows(String name) {
        if (!LISTS_OF_ROWS.contains(ColumnNames.plain(name)) || fields.size() > InputTable.SAMPLE_ROWS) {
            return false;
        }
        return fields.keySet().stream()
                .map(ColumnNames::plain)
                .noneMatch(field -> ColumnNames.USER.contains(field) || ColumnNames.EVENT.contains(field));
    }
}
