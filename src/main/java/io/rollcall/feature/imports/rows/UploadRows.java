package io.rollcall.feature.imports.rows;

import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.exports.Export;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.json.JsonInCells;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of all of an upload's tables, one at a time, without the lines that are no rows. */
public final class UploadRows {
    private final Upload upload;
    private final ImportOptions options;
    private final App app;
    private final Labels labels;
    private final ImportWarnings warnings;
    private List<String> names;
    private Columns columns;
    private @Nullable Records records;
    private RowReader reader;

    private UploadRows(Upload upload, ImportOptions options, App app, Labels labels, ImportWarnings warnings)
            throws IOException {
        this.upload = upload;
        this.options = options;
        this.app = app;
        this.labels = labels;
        this.warnings = warnings;
        Hints hints = hints(options.columns(), List.of());
        InputTable table = withProperties(upload.first(hints), hints);
        names = table.columns();
        columns = new Columns(table, options.columns(), options.charset(), app, warnings);
        records = table.records();
        reader = reader(table);
    }

    /** Refuses unless the first table has the columns that are needed. */
    public static UploadRows open(Upload upload, ImportOptions options, App app, Labels labels, ImportWarnings warnings)
            throws IOException {
        try {
            return new UploadRows(upload, options, app, labels, warnings);
        } catch (BadInput e) {
            throw new BadInput(new Place(upload.file(), 1, 0).say(e.detail()), e.fields());
        }
    }

    /** Those of the current table, or at the end of the last. */
    public Columns columns() {
        return columns;
    }

    /** Null at the end. */
    public @Nullable RowReader next() throws IOException {
        while (records != null) {
            if (!records.next()) {
                openNext(records);
            } else if (reader.isRow()) {
                return reader;
            } else {
                warnings.add(
                        "no row",
                        () -> "rules, comments, totals, footers and repeated headers were passed over, first on "
                                + place());
            }
        }
        return null;
    }

    /** Of the current row, or of what was being read. */
    public Place place() {
        return records == null
                ? new Place(upload.file(), 1, 0)
                : new Place(upload.file(), records.line(), records.number());
    }

    private void openNext(Records ended) throws IOException {
        AskedColumns asked = columns.byName();
        Hints hints = hints(asked, names);
        InputTable table = ended.rest(hints);
        if (table == null) {
            records = null;
            table = upload.next(hints);
            table = table == null ? null : withProperties(table, hints);
        }
        if (table != null) {
            if (!table.columns().equals(names)) {
                columns = columnsLikeTheLast(table, asked);
                names = table.columns();
            }
            reader = reader(table);
            records = table.records();
        }
    }

    private Columns columnsLikeTheLast(InputTable table, AskedColumns asked) {
        Columns next;
        try {
            next = new Columns(table, asked, options.charset(), app, warnings);
        } catch (BadInput other) {
            throw records != null
                    ? other
                    : new BadInput("the files of a zip need the same columns, but here " + other.detail());
        }
        Optional<String> better = options.columns().user() == null ? next.betterUserThan(columns) : Optional.empty();
        if (better.isPresent() && asked.user() != null) {
            throw new Ask("user", List.of(better.get(), asked.user()))
                    .refusal("%s first appears here, but the rows before were read by %s; choose with user=NAME"
                            .formatted(Refusal.quote(better.get()), Refusal.quote(asked.user())));
        }
        return next;
    }

    /** Only a vendor's rules look into an event's properties unasked, and parsing them takes time. */
    private static InputTable withProperties(InputTable table, Hints hints) throws IOException {
        return Export.of(table, null).equals(Export.NONE) ? table : JsonInCells.spread(table, hints);
    }

    private Hints hints(AskedColumns asked, List<String> earlier) {
        return asked.hints(earlier, app.settings().amountFrom());
    }

    private RowReader reader(InputTable table) {
        RowLabels rowLabels = new RowLabels(table.records(), columns, labels, options, warnings, this::place);
        return new RowReader(table, columns, rowLabels, app.noUser(), options.charset());
    }
}
