package io.rollcall.feature.analysis.tables;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Each period's users, by what they did before it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Lifecycle(List<Point> points, @Nullable Map<String, Group> by, String timeZone, boolean exact)
        implements Table {
    @Schema(name = "LifecycleGroup")
    public record Group(List<Point> points) {
        /** The first period is only the one before those that were asked for. */
        static Group of(List<Days> periods, long[] figures, Predicate<Days> partial) {
            return new Group(IntStream.range(1, periods.size())
                    .mapToObj(i -> Point.of(
                            periods.get(i),
                            LifecycleCount.Overlaps.at(figures, i),
                            LifecycleCount.Overlaps.at(figures, i - 1).active(),
                            partial.test(periods.get(i))))
                    .toList());
        }
    }

    public record Point(
            LocalDate from,
            LocalDate to,
            @JsonProperty("new") long newcomers,
            long returning,
            long resurrected,
            long dormant,
            boolean partial) {
        static Point of(Days period, LifecycleCount.Overlaps users, long activeBefore, boolean partial) {
            return new Point(
                    period.first(),
                    period.last(),
                    users.active() - users.seenEarlier(),
                    users.inPeriodBefore(),
                    users.seenEarlier() - users.inPeriodBefore(),
                    activeBefore - users.inPeriodBefore(),
                    partial);
        }
    }

    @Override
    public List<String> header() {
        return Grouped.header(
                List.of("from", "to", "new", "returning", "resurrected", "dormant", "partial", "exact"), by);
    }

    @Override
    public Stream<? extends List<?>> rows() {
        return Grouped.rows(new Group(points), by, this::rows);
    }

    private Stream<List<?>> rows(Group group) {
        return group.points().stream()
                .map(point -> List.<Object>of(
                        point.from(),
                        point.to(),
                        point.newcomers(),
                        point.returning(),
                        point.resurrected(),
                        point.dormant(),
                        point.partial(),
                        exact));
    }
}
