package io.rollcall.feature.imports;

import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of all of an upload's tables, one at a time, without the lines that are no rows. */
final class UploadRows {
    private final Upload upload;
    private final ImportOptions options;
    private final NoUser noUser;
    private final Labels labels;
    private final ImportWarnings warnings;
    private final List<String> names;
    private final Columns columns;
    private final AskedColumns sameColumns;
    private @Nullable Records records;
    private RowReader reader;

    private UploadRows(Upload upload, ImportOptions options, NoUser noUser, Labels labels, ImportWarnings warnings)
            throws IOException {
        this.upload = upload;
        this.options = options;
        this.noUser = noUser;
        this.labels = labels;
        this.warnings = warnings;
        InputTable table = upload.first(
                new Hints(options.columns().user(), options.columns().time(), List.of()));
        AskedColumns asked = options.columns();
        names = table.columns();
        columns = new Columns(table, asked, options.charset(), noUser, warnings);
        sameColumns = new AskedColumns(
                table.reference(columns.user()),
                table.reference(columns.time().first()),
                asked.event(),
                asked.oneEventName(),
                asked.tags());
        records = table.records();
        reader = reader(table, columns);
    }

    /** Refuses unless the first table has the columns that are needed. */
    static UploadRows open(Upload upload, ImportOptions options, NoUser noUser, Labels labels, ImportWarnings warnings)
            throws IOException {
        try {
            return new UploadRows(upload, options, noUser, labels, warnings);
        } catch (BadInput e) {
            throw new BadInput(new Place(upload.file(), 1, 0).say(e.detail()), e.fields());
        }
    }

    /** Those of the first table. */
    Columns columns() {
        return columns;
    }

    /** Which of the names so far were past the app's limits. */
    List<String> nameWarnings() {
        return labels.warnings();
    }

    /** Null at the end. */
    @Nullable
    RowReader next() throws IOException {
        while (records != null) {
            if (!records.next()) {
                openNext();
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
    Place place() {
        return records == null
                ? new Place(upload.file(), 1, 0)
                : new Place(upload.file(), records.line(), records.number());
    }

    private void openNext() throws IOException {
        records = null;
        InputTable table = upload.next(new Hints(sameColumns.user(), sameColumns.time(), names));
        if (table == null) {
            return;
        }
        boolean same = table.columns().equals(names);
        try {
            reader = reader(
                    table, same ? columns : new Columns(table, sameColumns, options.charset(), noUser, warnings));
        } catch (BadInput other) {
            throw new BadInput("the files of a zip need the same columns, but here " + other.detail());
        }
        records = table.records();
    }

    private RowReader reader(InputTable table, Columns chosen) {
        RowLabels rowLabels = new RowLabels(table.records(), chosen, labels, options, warnings, this::place);
        return new RowReader(table, chosen, rowLabels, noUser, options.charset());
    }
}
