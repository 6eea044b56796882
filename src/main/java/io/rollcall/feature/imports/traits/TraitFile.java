package io.rollcall.feature.imports.traits;

import io.rollcall.feature.imports.columns.Preview;
import io.rollcall.feature.imports.columns.TraitColumns;
import io.rollcall.feature.imports.rows.IdCells;
import io.rollcall.feature.imports.rows.Place;
import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.table.Records;
import io.rollcall.platform.ids.UserId;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads all the tables of one upload into {@link TraitRows}, and judges the file as a whole. */
final class TraitFile {
    private final TraitOptions options;
    private final NoUser noUser;
    private final ImportWarnings warnings;
    private final TraitRows kept;
    private final List<String> existing;
    private final Map<String, ColumnValues> columns = new LinkedHashMap<>();
    private final Rejections rejections = new Rejections();
    private final Upload upload;
    private final InputTable first;
    private final TraitColumns firstColumns;
    private long rows;

    TraitFile(
            Upload upload,
            TraitOptions options,
            NoUser noUser,
            ImportWarnings warnings,
            TraitRows kept,
            List<String> existing)
            throws IOException {
        this.upload = upload;
        this.options = options;
        this.noUser = noUser;
        this.warnings = warnings;
        this.kept = kept;
        this.existing = existing;
        first = upload.first(hints(options.user(), List.of()));
        try {
            firstColumns = columnsOf(first, options.user());
        } catch (BadInput unclear) {
            throw unclear.with(Map.of("columns", first.columns(), "sample", Preview.sampleOf(first)));
        }
    }

    /** Gives every column that was read, in the order of the rows' numbers. */
    List<ColumnValues> read() throws IOException {
        try {
            readTables();
        } catch (IOException | BadInput early) {
            // The start of a file may end inside a quote, an object or a gzip stream.
            if (!options.cut()) {
                throw early;
            }
        }
        long bad = rejections.count() - (options.cut() ? 1 : 0);
        if (bad > 0 && bad * 100.0 > rows * options.maxBadPercent().doubleValue()) {
            Rejections.Line line = rejections.first().get(0);
            String enough = Long.toString((bad * 100 + rows - 1) / rows);
            throw new Ask("maxBadPercent", List.of(enough))
                    .refusal(
                            "%d of the %d rows are bad; line %d: %s. Nothing was changed. To take the other rows, pass maxBadPercent=%s"
                                    .formatted(bad, rows, line.line(), line.detail(), enough));
        }
        List<String> left = names(column -> !column.isTrait());
        if (left.size() == columns.size()) {
            throw new Ask("trait", left)
                    .refusal("no column of the file has few values, as a trait does; choose with trait=NAME")
                    .with(Map.of("columns", first.columns(), "roles", roles(), "sample", Preview.sampleOf(first)));
        } else if (!left.isEmpty()) {
            warnings.add(
                    "%s left out: a trait has few values, which are no ids, addresses or times. Choose with trait=NAME"
                            .formatted(Ask.listed(left) + (left.size() == 1 ? " was" : " were")));
        }
        if (columns.size() < Set.copyOf(options.traits()).size()) {
            warnings.add("of the traits that were asked for, the file has only " + Ask.listed(names(any -> true)));
        }
        return List.copyOf(columns.values());
    }

    TraitReport report() {
        List<String> traits = names(ColumnValues::isTrait);
        return new TraitReport(
                rows,
                kept.size(),
                rows - kept.size() - rejections.count(),
                rejections.count(),
                rejections.first(),
                warnings.list(),
                new TraitReport.ChosenColumns(first.reference(firstColumns.user()), traits),
                options.dryRun() ? first.columns() : List.of(),
                options.dryRun() ? roles() : List.of(),
                options.dryRun() ? Preview.sampleOf(first) : List.of());
    }

    /** A column whose name differs from an existing trait's only in its letter case is that trait. */
    private TraitColumns columnsOf(InputTable table, @Nullable String user) {
        TraitColumns found = TraitColumns.of(table, user, options.traits(), noUser, warnings);
        Map<String, Integer> traits = new LinkedHashMap<>();
        found.traits()
                .forEach((name, column) -> traits.put(
                        existing.stream()
                                .filter(other -> other.equalsIgnoreCase(name)
                                        && !existing.contains(name)
                                        && !found.traits().containsKey(other))
                                .findFirst()
                                .orElse(name),
                        column));
        return new TraitColumns(found.user(), traits);
    }

    private List<String> roles() {
        Set<Integer> taken = names(ColumnValues::isTrait).stream()
                .map(firstColumns.traits()::get)
                .collect(Collectors.toSet());
        return first.indexes()
                .mapToObj(column -> column == firstColumns.user() ? "user" : taken.contains(column) ? "trait" : "")
                .toList();
    }

    private List<String> names(Predicate<ColumnValues> which) {
        return columns.values().stream()
                .filter(which)
                .map(column -> column.name)
                .toList();
    }

    private Hints hints(@Nullable String user, List<String> earlier) {
        Set<String> asked = options.traits().stream().map(ColumnNames::plainEnd).collect(Collectors.toSet());
        return Hints.ofUsers(user, earlier, field -> asked.isEmpty() || asked.contains(ColumnNames.plainEnd(field)));
    }

    private void readTables() throws IOException {
        String user = first.reference(firstColumns.user());
        readRows(first, firstColumns);
        for (InputTable table = first; ; ) {
            Hints hints = hints(user, table.columns());
            InputTable rest = table.records().rest(hints);
            table = rest == null ? upload.next(hints) : rest;
            if (table == null) {
                return;
            }
            readRows(table, columnsOf(table, user));
        }
    }

    private void readRows(InputTable table, TraitColumns found) throws IOException {
        found.traits()
                .keySet()
                .forEach(name -> columns.computeIfAbsent(
                        name, key -> new ColumnValues(name, !options.traits().isEmpty(), options.charset())));
        List<ColumnValues> all = List.copyOf(columns.values());
        int[] places = all.stream()
                .mapToInt(column -> found.traits().getOrDefault(column.name, InputTable.NO_COLUMN))
                .toArray();
        int[] numbers = new int[places.length];
        IdCells users = new IdCells("user", noUser, options.charset());
        Records records = table.records();
        Cells cells = records.cells();
        while (records.next()) {
            if (!isRow(table, found.user())) {
                continue;
            }
            rows++;
            try {
                requireShape(table);
                UserId user = users.of(cells, found.user());
                if (user != null) {
                    Arrays.setAll(numbers, n -> all.get(n).numberOf(cells.text(places[n])));
                    kept.add(user, numbers);
                }
            } catch (BadInput bad) {
                rejections.add(
                        records.line(), new Place(upload.file(), records.line(), records.number()).say(bad.detail()));
            }
        }
    }

    /** False for a rule, a comment, a total, a footer, or the header again. */
    private static boolean isRow(InputTable table, int user) {
        Cells cells = table.records().cells();
        // Spares nearly every row the patterns: none of those has several cells, and a digit in the user's.
        if (table.records().hasOnlyRows()
                || (cells.filled() > 1
                        && cells.chars()[0] != '#'
                        && cells.text(user).chars().anyMatch(Character::isDigit))) {
            return true;
        }
        List<String> texts = cells.texts(InputTable.MAX_COLUMNS);
        return !texts.equals(table.columns()) && !NonRows.matches(texts);
    }

    private static void requireShape(InputTable table) {
        Records records = table.records();
        String flaw = records.flaw();
        if (flaw != null) {
            throw new BadInput(flaw);
        }
        if (!records.hasFixedColumns()
                && records.cells().filled() > table.columns().size()) {
            throw new BadInput("the row has %d cells, but the header %d; put a cell that holds the separator in quotes"
                    .formatted(records.cells().filled(), table.columns().size()));
        }
    }
}
