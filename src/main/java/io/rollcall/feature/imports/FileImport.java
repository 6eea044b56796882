package io.rollcall.feature.imports;

import io.rollcall.engine.model.Amounts;
import io.rollcall.feature.imports.RowCounts.Skip;
import io.rollcall.feature.imports.history.ImportRun;
import io.rollcall.feature.imports.rows.ImportOptions;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.feature.imports.rows.Place;
import io.rollcall.feature.imports.rows.Row;
import io.rollcall.feature.imports.rows.RowReader;
import io.rollcall.feature.imports.rows.UploadRows;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.TextFile;
import io.rollcall.platform.files.times.SerialDates;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import io.rollcall.platform.files.times.ZeroTimes;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One file on its way in. Each row is judged by itself, and the file as a whole: a refusal undoes what was written. */
final class FileImport {
    /** A file that begins badly is refused after so many rows, and not read to its end. */
    private static final int FIRST_ROWS = 10_000;

    private final UploadRows rows;
    private final ImportOptions options;
    private final WaitingRows waiting;
    private final RowWriter writer;
    private final RowCounts tally;
    private final ImportRun run;
    private final FileDates dates;
    private final FileAmounts amounts;
    private final Supplier<Place> place;

    FileImport(
            UploadRows rows,
            ImportOptions options,
            WaitingRows waiting,
            RowWriter writer,
            RowCounts tally,
            ImportRun run) {
        this.rows = rows;
        this.options = options;
        this.waiting = waiting;
        this.writer = writer;
        this.tally = tally;
        this.run = run;
        this.dates = new FileDates(options.dateOrder());
        this.amounts =
                new FileAmounts(options.decimal(), rows.columns().values().ignoresCurrency());
        this.place = rows::place;
    }

    void run() {
        try {
            readRows();
            rows.columns().requireAll();
            dates.order().requireKnown();
            amounts.mark().requireKnown();
            waiting.takeAll(this::takeWaiting);
            amounts.requireAlike();
            tally.requireFewBad(tally.rows(), "", options.maxBadPercent());
            writer.linkVisitors();
            tally.requireSomeUse(rows.columns());
        } catch (BadInput bad) {
            throw new BadInput(bad.detail() + ". Nothing was imported", bad.fields())
                    .with(tally.fields(rows.columns().preview()));
        }
        writer.finish();
    }

    private void readRows() {
        long count = 0;
        RowReader row = next();
        while (row != null) {
            run.read();
            BadInput fault = faultOf(row);
            Place where = fault == null ? null : rows.place();
            row = next();
            // The last row of a file's start may be only the start of a row.
            if (fault != null && where != null && (row != null || !options.cut())) {
                tally.reject(where, fault);
            }
            dates.order().requireOne();
            amounts.requireAlike();
            if (++count == FIRST_ROWS && row != null) {
                tally.requireFewBad(count, "first ", options.maxBadPercent());
            }
        }
    }

    private @Nullable BadInput faultOf(RowReader row) {
        try {
            take(row);
            return null;
        } catch (BadInput bad) {
            return bad;
        }
    }

    private void take(RowReader reader) {
        Row row = reader.read();
        if (row == null || (row.label() == null && !row.isLink())) {
            tally.skip(row == null ? Skip.NO_USER : Skip.DESCRIPTION);
            return;
        }
        Kind kind = dates.scan(reader, place);
        if (isUnset(kind, reader::time, place)) {
            return;
        }
        if (!write(row, kind, place)) {
            waiting.add(rows.place(), row, reader.time());
        }
    }

    private void takeWaiting(Place where, Row row, String time) {
        run.refuseIfStopped();
        try {
            Kind kind = dates.scan(time);
            if (!isUnset(kind, () -> time, () -> where)) {
                write(row, kind, () -> where);
            }
        } catch (BadInput bad) {
            tally.reject(where, bad);
        }
    }

    /** False if the row must wait until the file has shown how its date or its amount is meant. */
    private boolean write(Row row, Kind kind, Supplier<Place> where) {
        Label label = row.label();
        long amount = Amounts.NONE;
        if (label != null && !row.amount().isEmpty()) {
            FileAmounts.Priced priced = amounts.of(row, label, where);
            if (priced == null) {
                return false;
            }
            label = priced.label();
            amount = priced.amount();
        }
        if (kind == Kind.AMBIGUOUS) {
            return false;
        }
        writer.write(row, label, amount, kind, dates.value());
        return true;
    }

    /** Whether the time stands for none, in which case the row has been counted as rejected. Refuses what is no time. */
    private boolean isUnset(Kind kind, Supplier<String> time, Supplier<Place> where) {
        if (kind == Kind.INVALID
                ? ZeroTimes.isZero(time.get())
                : kind.isTime() && ZeroTimes.isZero(kind, dates.value())) {
            tally.rejectZeroTime(where.get(), time.get());
            return true;
        }
        if (kind == Kind.INVALID) {
            throw notATime(time.get());
        }
        return false;
    }

    private @Nullable RowReader next() {
        try {
            return rows.next();
        } catch (IOException e) {
            return endEarly(TextFile.damaged(e));
        } catch (BadInput e) {
            return endEarly(e);
        } catch (TooLarge e) {
            throw new TooLarge("%s: %s. Nothing was imported".formatted(rows.place(), e.detail()));
        }
    }

    /** The start of a file may end inside a quote, an object or a gzip stream. */
    private @Nullable RowReader endEarly(BadInput why) {
        if (options.cut() && !why.fields().containsKey(Ask.MEMBER)) {
            return null;
        }
        throw new BadInput("%s: %s".formatted(rows.place(), why.detail()), why.fields());
    }

    private static BadInput notATime(String text) {
        if (text.isEmpty()) {
            return new BadInput("the row has no time; give it one, or remove it if it is a total or a note");
        }
        String why = SerialDates.isLikely(text)
                ? "looks like a spreadsheet's serial number among dates, so its day and month may be swapped;"
                        + " export the file again from its source"
                : "is no date or time; write it like 2026-12-25 or 2026-12-25T18:30:00+01:00, or as epoch seconds";
        return new BadInput("time " + Refusal.quote(text) + " " + why);
    }
}
