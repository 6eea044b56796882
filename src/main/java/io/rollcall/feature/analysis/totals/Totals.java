package io.rollcall.feature.analysis.totals;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.engine.query.kept.Revenue;
import io.rollcall.platform.http.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The kept events of some days.
 *
 * @param points the same for each period
 * @param by the same for each value of a tag, or each event name
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Totals(
        long events,
        long users,
        @JsonUnwrapped Revenue revenue,
        @Nullable List<Point> points,
        @Nullable Map<String, Group> by,
        LocalDate from,
        LocalDate to,
        String timeZone,
        boolean partial,
        boolean exact,
        List<String> warnings)
        implements Table {
    /**
     * One period.
     *
     * @param from a date, or for an hour a time with its offset
     * @param partial the period has not ended, lies after the app's last day with data, or is cut by the range
     */
    @Schema(name = "TotalsPoint")
    public record Point(
            String from,
            long events,
            long users,
            @JsonUnwrapped Revenue revenue,
            boolean partial) {}

    @Schema(name = "TotalsGroup")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Group(
            long events,
            long users,
            @JsonUnwrapped Revenue revenue,
            @Nullable List<Point> points) {}

    @Override
    public List<String> header() {
        List<String> header = new ArrayList<>(List.of("from", "events", "users", "amount"));
        currencies().forEach(currency -> header.add("amount " + currency));
        header.addAll(List.of("partial", "exact"));
        if (by != null) {
            header.add("by");
        }
        return header;
    }

    /** The rows of all events, and then those of each value. */
    @Override
    public Stream<? extends List<?>> rows() {
        return Stream.concat(
                rows(new Group(events, users, revenue, points), null),
                Objects.requireNonNullElse(by, Map.<String, Group>of()).entrySet().stream()
                        .flatMap(group -> rows(group.getValue(), group.getKey())));
    }

    private Stream<List<?>> rows(Group group, @Nullable String value) {
        Point whole = new Point(from.toString(), group.events(), group.users(), group.revenue(), partial);
        return Objects.requireNonNullElse(group.points(), List.of(whole)).stream()
                .map(point -> {
                    List<@Nullable Object> row = new ArrayList<>(List.of(point.from(), point.events(), point.users()));
                    // A spreadsheet would add up a column that has several currencies.
                    row.add(currencies().isEmpty() ? point.revenue().amount() : null);
                    currencies().forEach(currency -> row.add(point.revenue().in(currency)));
                    row.addAll(List.of(point.partial(), exact));
                    if (by != null) {
                        row.add(value);
                    }
                    return row;
                });
    }

    private Set<String> currencies() {
        return Objects.requireNonNullElse(revenue.byCurrency(), Map.<String, BigDecimal>of())
                .keySet();
    }
}
