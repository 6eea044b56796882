package io.rollcall.feature.imports.rows;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.Records;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the event's name, the tags and the currency out of a table's current record. A bad one spoils its row only if the request asked
 * for its column. Otherwise the row counts without it.
 */
final class RowLabels {
    private static final int REMEMBERED = 16_384;
    private static final int LONGEST_REMEMBERED = 256;

    private final Records records;
    private final Cells cells;
    private final Columns columns;
    private final Labels labels;
    private final ImportOptions options;
    private final ImportWarnings warnings;
    private final Supplier<Place> place;
    private final int[] labelColumns;
    private final char[] key = new char[LONGEST_REMEMBERED];
    private final Map<String, Label> known = new HashMap<>();

    RowLabels(
            Records records,
            Columns columns,
            Labels labels,
            ImportOptions options,
            ImportWarnings warnings,
            Supplier<Place> place) {
        this.records = records;
        this.cells = records.cells();
        this.columns = columns;
        this.labels = labels;
        this.options = options;
        this.warnings = warnings;
        this.place = place;
        this.labelColumns = Stream.concat(
                        Stream.of(columns.event(), columns.values().currency()), columns.tags().values().stream())
                .mapToInt(column -> column)
                .filter(column -> column != NO_COLUMN)
                .toArray();
    }

    /** Rows repeat a few combinations, so each is looked up by the characters of its cells, and read only once. */
    Label current() {
        String vendorsName = columns.namesAreVendors() ? columns.export().eventName(cells) : null;
        String cellsAsKey =
                vendorsName != null || (columns.ownTags() && !records.tags().isEmpty()) ? null : key();
        Label label = cellsAsKey == null ? null : known.get(cellsAsKey);
        if (label == null) {
            label = labels.of(texts(vendorsName == null ? event() : vendorsName));
            if (known.size() == REMEMBERED) {
                known.clear();
            }
            if (cellsAsKey != null) {
                known.put(cellsAsKey, label);
            }
        }
        return label;
    }

    /** Each cell after its length. Null if that is too long to keep. */
    private @Nullable String key() {
        int end = 0;
        for (int column : labelColumns) {
            int from = cells.from(column);
            int length = cells.to(column) - from;
            if (end + length >= key.length) {
                return null;
            }
            key[end++] = (char) length;
            System.arraycopy(cells.chars(), from, key, end, length);
            end += length;
        }
        return new String(key, 0, end);
    }

    private List<String> texts(String event) {
        List<String> texts = new ArrayList<>(List.of(event));
        if (columns.ownTags()) {
            records.tags().forEach((name, value) -> addOwnTag(texts, name, value));
        }
        columns.tags().forEach((name, column) -> {
            String value = Cells.checked("tag", cells.text(column), options.charset());
            if (!Cells.isNull(value)) {
                Collections.addAll(texts, name, value);
            }
        });
        addCurrency(texts);
        return texts;
    }

    /** It takes the place of a tag of the same name. */
    private void addCurrency(List<String> texts) {
        String cell = cells.text(columns.values().currency());
        String code = Row.isNoValue(cell) ? columns.values().oneCurrency() : currency(cell);
        if (code != null) {
            for (int i = texts.size() - 2; i > 0; i -= 2) {
                if (texts.get(i).equalsIgnoreCase(Tag.CURRENCY)) {
                    texts.subList(i, i + 2).clear();
                }
            }
            Collections.addAll(texts, Tag.CURRENCY, code);
        }
    }

    private String currency(String cell) {
        try {
            return Tag.currency("currency", checked("currency", cell));
        } catch (BadInput bad) {
            throw new BadInput(bad.detail() + ", or pass currency=none", bad.fields());
        }
    }

    private String event() {
        if (columns.event() == NO_COLUMN) {
            EventName name = options.eventName();
            return name == null ? "" : name.text();
        }
        String name = cells.text(columns.event());
        if (Cells.isNull(name)) {
            return "";
        }
        // The wrong charset spoils the whole file, whoever asked for the column.
        if (options.columns().event() != null || Cells.isNotText(name)) {
            return checked("event", name);
        }
        try {
            return new EventName(checked("event", name)).text();
        } catch (BadInput bad) {
            warn("without an event's name", bad);
            return "";
        }
    }

    private void addOwnTag(List<String> texts, String name, String value) {
        if (Cells.isNull(value)) {
            return;
        }
        try {
            if (texts.size() / 2 == Tag.MAX_PER_EVENT) {
                throw new BadInput("the row has over %d tags".formatted(Tag.MAX_PER_EVENT));
            }
            Tag tag = new Tag(checked("tag", name), checked("tag", value));
            Collections.addAll(texts, tag.key(), tag.value());
        } catch (BadInput bad) {
            if (Cells.isNotText(name + value)) {
                throw bad;
            }
            warn("without one of their tags", bad);
        }
    }

    private void warn(String how, BadInput why) {
        warnings.add(how, () -> "some rows count %s, first on %s: %s".formatted(how, place.get(), why.detail()));
    }

    private String checked(String what, String cell) {
        return Cells.checked(what, cell, options.charset());
    }
}
