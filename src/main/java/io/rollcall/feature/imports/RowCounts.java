package io.rollcall.feature.imports;

import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.columns.Preview;
import io.rollcall.feature.imports.history.ImportRun;
import io.rollcall.feature.imports.rows.Place;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.time.Days;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts a file's rows by what became of them, and says so. */
final class RowCounts {
    /** Why a sound row is not counted as activity. */
    enum Skip {
        NO_USER("they have no user in %s"),
        ANONYMOUS("they have only an anonymous id that is linked to no user, and the app's countAnonymous is off"),
        DESCRIPTION("they only describe a person"),
        LINK("they only link an anonymous id to a user; the links were taken"),
        EXPIRED("they are older than the app's keepDays; their users only count as seen before");

        private final String why;

        Skip(String why) {
            this.why = why;
        }
    }

    private final Rejections rejections = new Rejections();
    private final ImportRun run;
    private final long[] skips = new long[Skip.values().length];
    private long guests;
    private long zeroTimes;
    private @Nullable BadInput firstBad;

    /** The accepted rows are counted by the run, which reports them as they come. */
    RowCounts(ImportRun run) {
        this.run = run;
    }

    void accept(LocalDate day, boolean isGuests) {
        run.accept(day);
        guests += isGuests ? 1 : 0;
    }

    void skip(Skip why) {
        skips[why.ordinal()]++;
    }

    void unskip(Skip why) {
        skips[why.ordinal()]--;
    }

    void reject(Place place, BadInput why) {
        rejections.add(place.line(), place.say(why.detail()));
        if (firstBad == null) {
            firstBad = new BadInput("line %d: %s".formatted(place.line(), place.say(why.detail())), why.fields());
        }
    }

    /** Such a row is listed, but is no sign that the file was misread. */
    void rejectZeroTime(Place place, String time) {
        zeroTimes++;
        rejections.add(
                place.line(),
                place.say(
                        "time %s stands for a missing time; give the row its real one".formatted(Refusal.quote(time))));
    }

    long rows() {
        return run.accepted() + skipped() + rejections.count();
    }

    /** Refuses if too many of so many rows were bad. */
    void requireFewBad(long rows, String which, BigDecimal maxPercent) {
        long bad = rejections.count() - zeroTimes;
        if (firstBad == null || bad * 100.0 <= rows * maxPercent.doubleValue()) {
            return;
        }
        String detail = "%d of the %s%d rows are bad, which is over %s%%; %s"
                .formatted(bad, which, rows, maxPercent.toPlainString(), firstBad.detail());
        if (rejections.count() + skipped() == rows || firstBad.fields().containsKey(Ask.MEMBER)) {
            throw new BadInput(detail, firstBad.fields());
        }
        String enough = Long.toString((bad * 100 + rows - 1) / rows);
        throw new Ask("maxBadPercent", List.of(enough))
                .refusal("%s. To import the other rows, pass maxBadPercent=%s".formatted(detail, enough));
    }

    /** Refuses a file that gave nothing, if that is a sign that it was misread. */
    void requireSomeUse(Columns columns) {
        if (run.accepted() + skipped(Skip.LINK) + skipped(Skip.EXPIRED) > 0) {
            return;
        }
        String detail = "none of the %d rows counts".formatted(rows());
        long userless = skipped(Skip.NO_USER) + skipped(Skip.ANONYMOUS);
        List<String> others = columns.otherUsers();
        if (userless > 0 && !others.isEmpty()) {
            Skip why = skipped(Skip.ANONYMOUS) > 0 ? Skip.ANONYMOUS : Skip.NO_USER;
            throw new Ask("user", others)
                    .refusal("%s, since %s; name another column with user=NAME: %s"
                            .formatted(detail, why(why, columns), Ask.listed(others)));
        }
        if (rejections.count() > 0) {
            Rejections.Line first = errors().get(0);
            throw new BadInput("%s; line %d: %s".formatted(detail, first.line(), first.detail()));
        }
    }

    /** A warning for each kind of row that made nobody active. */
    void warn(Columns columns, ImportWarnings warnings) {
        String advice = columns.standIn()
                .map(other -> "; to count by %s instead, name it with user=NAME".formatted(Refusal.quote(other)))
                .orElse("");
        for (Skip skip : Skip.values()) {
            if (skipped(skip) > 0) {
                warnings.add("%d rows were skipped, since %s%s"
                        .formatted(skipped(skip), why(skip, columns), skip == Skip.NO_USER ? advice : ""));
            }
        }
        if (guests > 0) {
            warnings.add("%d rows add to totals but to no count of users, since %s%s"
                    .formatted(guests, why(Skip.NO_USER, columns), advice));
        }
    }

    Report report(Preview preview, List<String> warnings, boolean dryRun) {
        return new Report(
                run.id(),
                rows(),
                run.accepted(),
                skipped(),
                rejections.count(),
                errors(),
                warnings,
                run.days().map(Days::first).orElse(null),
                run.days().map(Days::last).orElse(null),
                preview.chosen(),
                dryRun ? preview.columns() : List.of(),
                dryRun ? preview.roles() : List.of(),
                dryRun ? preview.sample() : List.of());
    }

    /** As members of a problem document. */
    Map<String, Object> fields(Preview preview) {
        Map<String, Object> fields = new HashMap<>(preview.fields());
        fields.putAll(Map.of("accepted", 0, "skipped", skipped(), "rejected", rejections.count(), "errors", errors()));
        return fields;
    }

    private long skipped() {
        return Arrays.stream(skips).sum();
    }

    private long skipped(Skip why) {
        return skips[why.ordinal()];
    }

    /** By line, although rows that had to wait are judged last. */
    private List<Rejections.Line> errors() {
        return rejections.first().stream()
                .sorted(Comparator.comparingLong(Rejections.Line::line))
                .toList();
    }

    private static String why(Skip skip, Columns columns) {
        Preview.Chosen chosen = columns.preview().chosen();
        String column = chosen.user() != null ? chosen.user() : chosen.anonymous();
        return skip.why.replace("%s", column == null ? "any column" : Refusal.quote(column));
    }
}
