package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.AmountSum;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.errors.BadInput;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the users of each cohort spent in each period, in one or more retention tables. It is for any number of threads. */
final class CohortSpending {
    /** What a segment may hold of the cohorts that are being followed. */
    private static final long MAX_BYTES = 32 << 20;

    private final KeptRange kept;
    private final EventFilter filter;
    private final @Nullable String onlyCurrency;
    private final Triangle shape;
    /** By currency, and then by the cell of the tables end to end. */
    private final Map<String, Map<Integer, AmountSum>> sums = new TreeMap<>();

    CohortSpending(KeptRange kept, EventFilter filter, @Nullable String onlyCurrency, Triangle shape) {
        this.kept = kept;
        this.filter = filter;
        this.onlyCurrency = onlyCurrency;
        this.shape = shape;
    }

    /** A cohort's sums in each currency that any cohort spent, or in {@code (none)} if nothing was. */
    synchronized Map<String, List<BigDecimal>> of(int table, int cohort) {
        Map<String, List<BigDecimal>> found = new TreeMap<>();
        sums.forEach((currency, cells) -> found.put(
                currency,
                IntStream.range(0, shape.width(cohort))
                        .mapToObj(later -> cells.getOrDefault(cell(table, cohort, later), new AmountSum())
                                .decimal())
                        .toList()));
        return found.isEmpty()
                ? Map.of(Split.NO_VALUE, Collections.nCopies(shape.width(cohort), BigDecimal.ZERO))
                : found;
    }

    private synchronized void add(String currency, int cell, KeptCursor event) {
        sums.computeIfAbsent(currency, key -> new HashMap<>())
                .computeIfAbsent(cell, key -> new AmountSum())
                .addTimes(event.amount(), event.count());
    }

    private int cell(int table, int cohort, int later) {
        return table * shape.cells() + shape.retainedCell(cohort, later);
    }

    /** One pass over a segment's events, which keeps up with the cohorts as they are found. It blocks. */
    final class Reading {
        /** The members in each table, of the cohorts that are still followed. */
        private final Map<Integer, List<Bits>> followed = new HashMap<>();

        private final EventLabels<String> currencies = EventLabels.currencies(filter);
        private final KeptCursor event;
        private boolean more;
        private int period;

        Reading(int segment) {
            event = kept.byDay(segment, currencies);
            more = event.next();
        }

        /** Cohorts come in order. */
        void join(int cohort, List<Bits> members) {
            followed.put(cohort, members);
            if (followed.values().stream()
                            .flatMap(List::stream)
                            .mapToLong(Bits::bytes)
                            .sum()
                    > MAX_BYTES) {
                throw new BadInput(
                        "amounts cannot follow so many cohorts of this size at once; ask for fewer periods, or fewer values of by");
            }
            spendUpTo(cohort);
        }

        void finish() {
            spendUpTo(shape.observed() - 1);
        }

        private void spendUpTo(int last) {
            for (; period <= last; period++) {
                followed.keySet().removeIf(cohort -> period - cohort >= shape.width(cohort));
                for (LocalDate end = shape.periods().get(period).last();
                        more && !event.day().isAfter(end);
                        more = event.next()) {
                    if (event.amount() != Amounts.NONE
                            && (onlyCurrency == null || onlyCurrency.equalsIgnoreCase(currencies.of(event)))) {
                        followed.forEach(this::spend);
                    }
                }
            }
        }

        private void spend(int cohort, List<Bits> members) {
            for (int table = 0; table < members.size(); table++) {
                if (members.get(table).contains(event.user())) {
                    add(currencies.of(event), cell(table, cohort, period - cohort), event);
                }
            }
        }
    }
}
