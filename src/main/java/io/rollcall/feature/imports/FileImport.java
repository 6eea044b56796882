package io.rollcall.feature.imports;

import io.rollcall.engine.write.Loader;
import io.rollcall.feature.imports.Labels.Label;
import io.rollcall.feature.imports.columns.Preview;
import io.rollcall.feature.imports.history.ImportRun;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.TextFile;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.DayFinder;
import io.rollcall.platform.files.times.SerialDates;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import io.rollcall.platform.files.times.ZeroTimes;
import io.rollcall.platform.ids.UserId;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file on its way in: its first rows are judged as a whole, and the rest one by one. */
final class FileImport {
    private record Dated(FirstRows.Row row, LocalDate day) {}

    private final UploadRows rows;
    private final Preview preview;
    private final DayFinder days;
    private final ImportOptions options;
    private final ImportWarnings warnings;
    private final Loader loader;
    private final ImportRun run;
    private final RowCounts tally;

    FileImport(
            UploadRows rows,
            ImportOptions options,
            ImportWarnings warnings,
            DayFinder days,
            Loader loader,
            ImportRun run) {
        this.rows = rows;
        this.preview = rows.columns().preview();
        this.days = days;
        this.options = options;
        this.warnings = warnings;
        this.loader = loader;
        this.run = run;
        this.tally = new RowCounts(run);
    }

    Report run() {
        TimeScanner scanner = importFirstRows();
        for (RowReader row = next(); row != null; row = next()) {
            try {
                importRow(row, scanner);
            } catch (BadInput bad) {
                tally.reject(rows.place(), bad);
            }
        }
        if (tally.accepted() == 0) {
            boolean otherColumn =
                    tally.skipped() > 0 && !rows.columns().otherUsers().isEmpty();
            if (otherColumn || tally.rows() > tally.skipped()) {
                throw nothingCounts();
            }
            warnings.add("nothing was written, since no row has a user in " + userColumn());
        }
        finish();
        warnOfRowsLeftOut();
        rows.nameWarnings().forEach(warnings::add);
        return tally.report(preview, warnings.list(), options.dryRun());
    }

    private void importRow(RowReader row, TimeScanner scanner) {
        UserId user = row.user();
        if (user == null) {
            tally.skip();
            return;
        }
        Kind kind = row.scanTime(scanner);
        LocalDate day = kind.isTime() && !ZeroTimes.isZero(kind, scanner.value())
                ? days.dayOf(kind, scanner.value())
                : dayOf(scanner, row.time(), rows.place());
        if (day != null) {
            write(user, day, row.label());
        }
    }

    private TimeScanner importFirstRows() {
        FirstRows first = new FirstRows();
        int count = 0;
        while (count < FirstRows.COUNT && hold(first)) {
            count++;
        }
        TimeScanner scanner = new TimeScanner(dateOrder(first));
        List<Dated> good = new ArrayList<>();
        for (FirstRows.Row row : first.rows()) {
            rejecting(row.place(), () -> {
                LocalDate day = dayOf(scanner, row.time(), row.place());
                if (day != null) {
                    good.add(new Dated(row, day));
                }
            });
        }
        if (tooManyBad(count)) {
            throw badFile(count, !good.isEmpty());
        }
        for (Dated dated : good) {
            rejecting(dated.row.place(), () -> write(dated.row.user(), dated.day, dated.row.label()));
        }
        return scanner;
    }

    /** False at the end of the file. */
    private boolean hold(FirstRows first) {
        RowReader row = next();
        if (row == null) {
            return false;
        }
        Place place = rows.place();
        rejecting(place, () -> {
            UserId user = row.user();
            if (user == null) {
                tally.skip();
            } else {
                first.add(new FirstRows.Row(place, user, row.time(), row.label()));
            }
        });
        return true;
    }

    private @Nullable DateOrder dateOrder(FirstRows first) {
        try {
            return options.dateOrder() != null ? options.dateOrder() : first.dateOrder();
        } catch (BadInput open) {
            throw open.with(tally.fields(preview));
        }
    }

    /** Null, and the row is counted as rejected, if the time stands for none. */
    private @Nullable LocalDate dayOf(TimeScanner scanner, String time, Place place) {
        Kind kind = scanner.scan(time);
        if (kind.isTime() ? ZeroTimes.isZero(kind, scanner.value()) : ZeroTimes.isZero(time)) {
            tally.rejectZeroTime(place, time);
            return null;
        }
        if (!kind.isTime()) {
            throw notATime(kind, time);
        }
        return days.dayOf(kind, scanner.value());
    }

    private void write(UserId user, LocalDate day, Label label) {
        if (!options.dryRun()) {
            loader.add(user, day, label.admit());
        }
        run.accept(day);
    }

    private void rejecting(Place place, Runnable step) {
        try {
            step.run();
        } catch (BadInput bad) {
            tally.reject(place, bad);
        }
    }

    private @Nullable RowReader next() {
        try {
            RowReader row = rows.next();
            if (row != null) {
                run.read();
            }
            return row;
        } catch (IOException e) {
            throw refusal(stop(TextFile.damaged(e).detail()));
        } catch (BadInput e) {
            throw refusal(stop(e.detail()));
        } catch (TooLarge e) {
            throw new TooLarge(stop(e.detail()));
        }
    }

    /** Part of the file may be in Redis by now, so the rest of what was accepted follows, and the answer is exact. */
    private String stop(String why) {
        finish();
        String kept = options.dryRun() || tally.accepted() == 0
                ? "Nothing was written"
                : "%d rows before it were imported, and sending them again does no harm".formatted(tally.accepted());
        return "%s: %s. %s".formatted(rows.place(), why, kept);
    }

    private void finish() {
        if (!options.dryRun() && tally.accepted() > 0) {
            loader.finish();
        }
    }

    private boolean tooManyBad(long count) {
        return tally.bad() * 100.0 > count * options.maxBadPercent().doubleValue();
    }

    private BadInput badFile(int count, boolean someGood) {
        BadInput first = tally.firstBad().orElseThrow();
        String detail = "%d of the first %d rows are bad, which is over %s%%, so nothing was written; %s"
                .formatted(tally.bad(), count, options.maxBadPercent().toPlainString(), first.detail());
        if (!someGood || first.fields().containsKey(Ask.MEMBER)) {
            return new BadInput(detail, first.fields()).with(tally.fields(preview));
        }
        String enough = Long.toString((tally.bad() * 100 + count - 1) / count);
        return new Ask("maxBadPercent", List.of(enough))
                .refusal("%s. To import the other rows, pass maxBadPercent=%s".formatted(detail, enough))
                .with(tally.fields(preview));
    }

    private BadInput nothingCounts() {
        List<String> others = rows.columns().otherUsers();
        String detail = "none of the %d rows counts, so nothing was written".formatted(tally.rows());
        if (tally.skipped() == 0) {
            return refusal(detail
                    + tally.errors().stream()
                            .findFirst()
                            .map(error -> "; line %d: %s".formatted(error.line(), error.detail()))
                            .orElse(""));
        }
        detail += ": %d have no user in %s".formatted(tally.skipped(), userColumn());
        return others.isEmpty()
                ? refusal(detail)
                : new Ask("user", others)
                        .refusal("%s; name another column with user=NAME: %s".formatted(detail, Ask.listed(others)))
                        .with(tally.fields(preview));
    }

    private void warnOfRowsLeftOut() {
        if (tally.skipped() > 0) {
            rows.columns()
                    .standIn()
                    .ifPresent(other -> warnings.add(
                            "%d rows were skipped, since they have no user in %s; to count by %s instead, name it with user=NAME"
                                    .formatted(tally.skipped(), userColumn(), Refusal.quote(other))));
        }
        if (tooManyBad(tally.rows())) {
            warnings.add("%d of all %d rows are bad, though the first rows were sound; errors lists the first of them"
                    .formatted(tally.bad(), tally.rows()));
        }
    }

    private String userColumn() {
        return Refusal.quote(String.valueOf(preview.chosen().user()));
    }

    private BadInput refusal(String detail) {
        return new BadInput(detail, tally.fields(preview));
    }

    private static BadInput notATime(Kind kind, String text) {
        if (text.isEmpty()) {
            return new BadInput("the row has no time; give it one, or remove it if it is a total or a note");
        }
        String why;
        if (kind == Kind.AMBIGUOUS) {
            why = "may have its day or its month first; pass dateOrder=DMY or dateOrder=MDY";
        } else if (SerialDates.isLikely(text)) {
            why = "looks like a spreadsheet's serial number among dates, so its day and month may be swapped;"
                    + " export the file again from its source";
        } else {
            why = "is no date or time; write it like 2026-12-25 or 2026-12-25T18:30:00+01:00, or as epoch seconds";
        }
        return new BadInput("time " + Refusal.quote(text) + " " + why);
    }
}
