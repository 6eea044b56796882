package io.rollcall.platform.files.json;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.LimitedBytes;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** JSON objects as records. The columns are the fields that the first of them have, until a wanted one joins. */
public final class JsonRecords implements Records {
    /** How much of a file {@link #recognises} needs to see. */
    public static final int START_CHARACTERS = 32 * 1024;

    private static final int FIRST_CHARACTERS = 512 * 1024;
    private static final int FIRST_ROWS = 10_000;
    private static final int LINES_BEFORE_JSON = 5;

    /** Each costs a look-up in every row. A wanted field may take a column past this. */
    private static final int MAX_OTHER_FIELDS = 2_048;

    /** Far more than any export has, but keys that are data could go on for ever. */
    private static final int MAX_LATE_FIELDS = 100;

    private static final Pattern FENCE = Pattern.compile("```\\w*+");
    /** A code fence and comments. */
    private static final String PREFACE = "(?:" + FENCE + ")?+\\s*+(?:(?:#|//).*+\\s*+){0,20}+";

    /** A doubled quote shows JSON that stands in a cell of a CSV file. */
    private static final Pattern OBJECT = Pattern.compile("\\s*+\\{\\s*+(?:\"(?!\"[^:])|$).*");

    private static final Pattern ARRAY = Pattern.compile(PREFACE + "\\[\\s*+(?:\\{|\\[|]\\s*+$|//)");
    /** An object on the only line in sight, or one that its first line leaves open. */
    private static final Pattern OBJECT_OVER_LINES =
            Pattern.compile(PREFACE + "\\{(?:[^\\r\\n]*+\\s*+$|[^\\r\\n]*+(?<=[\\[{]|[^}],)[\\r\\n])");

    private final JsonRow.Source source;
    private final Deque<JsonRow> first = new ArrayDeque<>();
    private final List<String> columns = new ArrayList<>();
    private final Set<String> fieldsSeen = new HashSet<>();
    private final Cells cells = new Cells();
    private Predicate<String> wanted = field -> false;
    private int lateFields;
    private JsonRow row = new JsonRow(0, 0);
    private boolean reading;

    private JsonRecords(JsonRow.Source source) {
        this.source = source;
    }

    public static boolean recognises(String start) {
        return ARRAY.matcher(start).lookingAt()
                || start.lines()
                        .filter(line -> !line.isBlank())
                        .limit(LINES_BEFORE_JSON)
                        .anyMatch(line -> OBJECT.matcher(line).lookingAt());
    }

    public static InputTable open(String start, BufferedReader text, LimitedBytes bytes, Hints hints)
            throws IOException {
        boolean document = ARRAY.matcher(start).lookingAt()
                || OBJECT_OVER_LINES.matcher(start).lookingAt();
        if (!document) {
            return of(new JsonLines(text), hints);
        }
        Matcher fence = FENCE.matcher(start);
        boolean fenced = fence.lookingAt();
        IOUtils.skipFully(text, fenced ? fence.end() : 0);
        return of(new JsonDocument(text, bytes, fenced), hints);
    }

    static InputTable of(JsonRow.Source source, Hints hints) throws IOException {
        return new JsonRecords(source).table(hints);
    }

    @Override
    public boolean next() throws IOException {
        reading = true;
        JsonRow next = first.isEmpty() ? source.next() : first.remove();
        if (next == null) {
            return false;
        }
        if (hasNewColumn(next)) {
            first.addFirst(next);
            return false;
        }
        reading = false;
        row = next;
        cells.clear();
        for (String column : columns) {
            String value = row.fields.getOrDefault(column, "");
            if (row.fractions.contains(column)) {
                cells.addNumber(value);
            } else {
                cells.add(value);
            }
        }
        return true;
    }

    @Override
    public long line() {
        return reading ? source.line() : row.line;
    }

    @Override
    public long number() {
        return reading ? 0 : row.number;
    }

    @Override
    public Cells cells() {
        return cells;
    }

    @Override
    public boolean isSparse() {
        return true;
    }

    @Override
    public @Nullable InputTable rest(Hints hints) throws IOException {
        return first.isEmpty() ? null : table(hints);
    }

    @Override
    public boolean hasOnlyRows() {
        return true;
    }

    @Override
    public @Nullable String flaw() {
        return row.flaw;
    }

    @Override
    public Map<String, String> tags() {
        return row.tags;
    }

    @Override
    public boolean isTag(String column) {
        return column.startsWith(JsonRow.TAGS) && column.indexOf('.', JsonRow.TAGS.length()) < 0;
    }

    private boolean hasNewColumn(JsonRow next) {
        if (next.flaw != null || lateFields == MAX_LATE_FIELDS || fieldsSeen.containsAll(next.fields.keySet())) {
            return false;
        }
        for (Map.Entry<String, String> field : next.fields.entrySet()) {
            String name = field.getKey();
            if (!fieldsSeen.contains(name) && wanted.test(name)) {
                if (!field.getValue().equals(Cells.NESTED) && !columns.contains(name)) {
                    lateFields++;
                    return true;
                }
            } else if (fieldsSeen.size() < InputTable.MAX_COLUMNS) {
                fieldsSeen.add(name);
            }
        }
        return false;
    }

    private InputTable table(Hints hints) throws IOException {
        wanted = hints.wanted();
        readFirst();
        List<JsonRow> whole = first.stream().filter(held -> held.flaw == null).toList();
        if (whole.isEmpty() && !first.isEmpty()) {
            throw new BadInput("the file begins as JSON, but holds no whole object; line %d: %s"
                    .formatted(first.element().line, first.element().flaw));
        }
        Set<String> names = new LinkedHashSet<>(hints.columns());
        whole.forEach(held -> held.fields.forEach((name, value) -> {
            if (!value.equals(Cells.NESTED) && (names.size() < MAX_OTHER_FIELDS || wanted.test(name))) {
                names.add(name);
            }
        }));
        columns.clear();
        columns.addAll(names);
        fieldsSeen.addAll(names);
        List<List<String>> sample = whole.stream()
                .limit(InputTable.SAMPLE_ROWS)
                .map(held -> columns.stream()
                        .map(name -> held.fields.getOrDefault(name, "").strip())
                        .toList())
                .toList();
        return new InputTable(List.copyOf(columns), true, false, sample, this);
    }

    private void readFirst() throws IOException {
        try {
            long characters = first.stream().mapToLong(JsonRow::characters).sum();
            while (characters < FIRST_CHARACTERS && first.size() < FIRST_ROWS) {
                JsonRow next = source.next();
                if (next == null) {
                    return;
                }
                first.add(next);
                characters += next.characters();
            }
        } catch (BadInput e) {
            throw new BadInput("line %d: %s".formatted(source.line(), e.detail()));
        } catch (TooLarge e) {
            throw new TooLarge("line %d: %s".formatted(source.line(), e.detail()));
        }
    }
}
