package io.rollcall.feature.analysis.tables;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.time.Days;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How many of each period's users came back.
 *
 * @param by the same for each value of a tag
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Retention(
        List<Cohort> cohorts,
        List<Overall> overall,
        @Nullable Map<String, Group> by,
        String timeZone,
        boolean exact,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings)
        implements Table {
    /** The sums for one number of periods later, over the cohorts for which that period has ended. */
    @Schema(name = "OverallRetention")
    public record Overall(long size, long retained) {}

    @Schema(name = "RetentionGroup")
    public record Group(List<Cohort> cohorts, List<Overall> overall) {
        static Group of(Triangle shape, long[] figures, Predicate<Days> partial) {
            List<Cohort> cohorts = IntStream.range(0, shape.cohorts())
                    .mapToObj(row -> Cohort.of(shape, row, figures, partial))
                    .toList();
            long[] sizes = new long[shape.width(0)];
            long[] retained = new long[sizes.length];
            for (Cohort cohort : cohorts) {
                for (int later = 0; later < cohort.complete(); later++) {
                    sizes[later] += cohort.size();
                    retained[later] += cohort.retained().get(later);
                }
            }
            return new Group(
                    cohorts,
                    IntStream.range(0, sizes.length)
                            .mapToObj(later -> new Overall(sizes[later], retained[later]))
                            .toList());
        }
    }

    /**
     * The users of one period, followed through those after it.
     *
     * @param retained the users back 0, 1, 2, … periods later
     * @param complete how many of those figures are of periods that have ended
     * @param amounts what its users spent in each of those periods, if that was asked for and is in one currency
     * @param byCurrency the same for each currency, if the table has several
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Cohort(
            LocalDate from,
            LocalDate to,
            long size,
            List<Long> retained,
            int complete,
            boolean partial,
            @Nullable List<BigDecimal> amounts,
            @Nullable Map<String, List<BigDecimal>> byCurrency) {
        static Cohort of(Triangle shape, int row, long[] figures, Predicate<Days> partial) {
            Days own = shape.periods().get(row);
            int width = shape.width(row);
            int complete = (int) shape.periods().subList(row, row + width).stream()
                    .takeWhile(partial.negate())
                    .count();
            List<Long> retained = Arrays.stream(figures, shape.retainedCell(row, 0), shape.retainedCell(row, width))
                    .boxed()
                    .toList();
            long size = figures[shape.sizeCell(row)];
            return new Cohort(
                    own.first(), own.last(), size, retained, complete, complete < Math.max(1, width), null, null);
        }

        /** The same with its amounts in each currency. */
        Cohort with(Map<String, List<BigDecimal>> spent) {
            return new Cohort(
                    from,
                    to,
                    size,
                    retained,
                    complete,
                    partial,
                    spent.size() == 1 ? spent.values().iterator().next() : null,
                    spent.size() > 1 ? spent : null);
        }

        /** Its amounts under what the names of their columns end with. */
        private Map<String, List<BigDecimal>> columns() {
            Map<String, List<BigDecimal>> columns = new TreeMap<>(amounts == null ? Map.of() : Map.of("", amounts));
            Objects.requireNonNullElse(byCurrency, Map.<String, List<BigDecimal>>of())
                    .forEach((currency, own) -> columns.put(" " + currency, own));
            return columns;
        }
    }

    Retention inexact() {
        return new Retention(cohorts, overall, by, timeZone, false, warnings);
    }

    @Override
    public List<String> header() {
        List<String> header = new ArrayList<>(List.of("from", "to", "size"));
        IntStream.range(0, width()).forEach(later -> header.add("retained" + later));
        cohorts.get(0)
                .columns()
                .keySet()
                .forEach(currency ->
                        IntStream.range(0, width()).forEach(later -> header.add("amount" + later + currency)));
        header.addAll(List.of("partial", "exact"));
        return Grouped.header(header, by);
    }

    @Override
    public Stream<? extends List<?>> rows() {
        return Grouped.rows(new Group(cohorts, overall), by, this::rows);
    }

    private Stream<List<?>> rows(Group group) {
        return group.cohorts().stream().map(cohort -> {
            List<@Nullable Object> row = new ArrayList<>(List.of(cohort.from(), cohort.to(), cohort.size()));
            row.addAll(cohort.retained());
            IntStream.range(cohort.retained().size(), width()).forEach(later -> row.add(null));
            for (String currency : cohorts.get(0).columns().keySet()) {
                List<BigDecimal> amounts = cohort.columns().getOrDefault(currency, List.of());
                IntStream.range(0, width())
                        .forEach(later -> row.add(later < amounts.size() ? amounts.get(later) : null));
            }
            row.addAll(List.of(cohort.partial(), exact));
            return row;
        });
    }

    private int width() {
        return cohorts.get(0).retained().size();
    }
}
