package io.rollcall.feature.analysis.tables;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rollcall.platform.http.Table;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * On how many days of a range its users were active.
 *
 * @param ratio {@code meanDau} over {@code users}: the share of the days on which the average user was active
 * @param histogram the users with exactly 1, 2, … active days
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Stickiness(
        long users,
        double meanDau,
        double ratio,
        List<Long> histogram,
        @Nullable Map<String, Group> by,
        LocalDate from,
        LocalDate to,
        String timeZone,
        boolean partial,
        boolean exact)
        implements Table {

    @Schema(name = "StickinessGroup")
    public record Group(long users, double meanDau, double ratio, List<Long> histogram) {
        static Group of(long[] histogram) {
            long users = Arrays.stream(histogram).sum();
            long userDays = IntStream.range(0, histogram.length)
                    .mapToLong(i -> histogram[i] * (i + 1))
                    .sum();
            double meanDau = (double) userDays / histogram.length;
            return new Group(
                    users,
                    meanDau,
                    users == 0 ? 0 : meanDau / users,
                    Arrays.stream(histogram).boxed().toList());
        }
    }

    static Stickiness of(Scope scope, Group all, @Nullable Map<String, Group> by, boolean partial, boolean exact) {
        return new Stickiness(
                all.users(),
                all.meanDau(),
                all.ratio(),
                all.histogram(),
                by,
                scope.days().first(),
                scope.days().last(),
                scope.timeZone(),
                partial,
                exact);
    }

    @Override
    public List<String> header() {
        return Grouped.header(List.of("days", "users", "partial", "exact"), by);
    }

    @Override
    public Stream<? extends List<?>> rows() {
        return Grouped.rows(
                new Group(users, meanDau, ratio, histogram),
                by,
                group -> IntStream.range(0, histogram.size())
                        .mapToObj(i -> List.<Object>of(i + 1, group.histogram().get(i), partial, exact)));
    }
}
