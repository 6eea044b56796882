package io.rollcall.feature.analysis.sets;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.NamedSets;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.SlidingTally;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.traits.Traits;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.feature.analysis.sets.Expression.Active;
import io.rollcall.feature.analysis.sets.Expression.Ever;
import io.rollcall.feature.analysis.sets.Expression.Named;
import io.rollcall.feature.analysis.sets.Expression.Stored;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Gone;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Finds where the stored sets of an expression lie. Every name is checked here, before any segment is read. */
@Singleton
record QueryPlanner(
        DayIndexes indexes,
        Vocabulary vocabulary,
        JointReader joint,
        Persons persons,
        Links links,
        Audiences audiences,
        DayReader dayReader,
        Bitmaps bitmaps,
        NamedSets namedSets,
        Traits traits,
        TotalSets totals,
        Limits limits) {

    /** The kinds of named set that can come into being after an audience has named them. */
    private static final Set<String> MADE_LATER = Set.of("flag", "arm", "field");

    private static final int MAX_WARNINGS = 20;

    /** Blocks. */
    QueryPlan plan(App app, Expression expression) {
        return plan(app, expression, false);
    }

    /** The same for a set that only narrows down users whom the app knows, and so may hold others. Blocks. */
    QueryPlan planFilter(App app, Expression expression) {
        QueryPlan plan = plan(app, expression, true);
        // The answer that it narrows has no way to say so.
        for (String warning : plan.warnings()) {
            throw new Conflict("an audience with minTimes or minAmount may lack users, since " + warning);
        }
        return plan;
    }

    /** Refuses an audience with a name that nothing can ever have, such as that of a third list. Blocks. */
    void checkNames(App app, Expression audience) {
        audience.stored().distinct().forEach(set -> {
            if (set instanceof Named named) {
                bitmapsOf(app, named, false);
            }
        });
    }

    /** Names what an expression's audiences ask for and the app has never seen, since that may be a typo. Blocks. */
    List<String> warnings(App app, Expression expression) {
        Set<Stored> asked = expression.asked().collect(Collectors.toSet());
        return expression
                .stored()
                .distinct()
                .filter(set -> !asked.contains(set))
                .flatMap(set -> unknown(app, set).stream())
                .map(unknown -> unknown.detail() + ". In an audience, it matches nobody")
                .distinct()
                .limit(MAX_WARNINGS)
                .toList();
    }

    private List<NotFound> unknown(App app, Stored set) {
        if (set instanceof Expression.OfEvents events) {
            return vocabulary.unknown(app, events.filter());
        } else if (set instanceof Expression.WithTrait trait) {
            return traits.unknown(app, trait.name(), trait.values());
        }
        try {
            if (set instanceof Named named) {
                bitmapsOf(app, named, true);
            } else if (set instanceof Expression.Computed computed && MADE_LATER.contains(computed.kind())) {
                audiences.open(app, computed.kind(), computed.terms()).close();
            }
            return List.of();
        } catch (NotFound e) {
            return List.of(e);
        }
    }

    private List<Bitmap> bitmapsOf(App app, Named named, boolean mustExist) {
        try {
            return namedSets.bitmaps(app, named.kind(), named.names().toArray(String[]::new));
        } catch (NotFound e) {
            if (mustExist || !MADE_LATER.contains(named.kind())) {
                throw e;
            }
            return List.of();
        }
    }

    private QueryPlan plan(App app, Expression expression, boolean mayHoldUnknown) {
        expression.asked().distinct().forEach(set -> {
            for (NotFound unknown : unknown(app, set)) {
                throw unknown;
            }
        });
        List<Stored> sets = expression.stored().toList();
        var planner = new Planner(app, sets, expression.asked().collect(Collectors.toSet()), mayHoldUnknown);
        Map<Stored, IntFunction<Bits>> readers = new HashMap<>();
        sets.forEach(set -> readers.computeIfAbsent(set, planner::reader));
        return new QueryPlan(expression, readers, List.copyOf(planner.made.values()), List.copyOf(planner.warnings));
    }

    /** Ranges of one activity share an index, from the first of their days to the last. */
    private final class Planner {
        private final App app;
        private final Map<EventFilter, Days> spans = new HashMap<>();
        private final Map<List<?>, DayIndex> made = new LinkedHashMap<>();
        private final Set<Stored> asked;
        private final boolean mayHoldUnknown;
        private final Set<String> warnings = new LinkedHashSet<>();
        private int indexedDays;

        Planner(App app, List<Stored> sets, Set<Stored> asked, boolean mayHoldUnknown) {
            this.asked = asked;
            this.mayHoldUnknown = mayHoldUnknown;
            this.app = app;
            for (Stored set : sets) {
                if (set instanceof Active active) {
                    spans.merge(active.filter(), active.days(), Days::span);
                }
            }
        }

        IntFunction<Bits> reader(Stored set) {
            if (set instanceof Active active) {
                DayIndex index = index(active.filter(), spans.getOrDefault(active.filter(), active.days()));
                return segment -> dayReader.active(index, segment, active.days(), active.minDays());
            }
            if (set instanceof Ever ever) {
                DayIndex index = index(ever.filter(), Days.ALL);
                index.requireKept(ever.last().plusDays(1));
                return segment ->
                        dayReader.seenBefore(index, segment, ever.last().plusDays(1));
            }
            if (set instanceof Expression.Often often) {
                return often(often);
            }
            if (set instanceof Expression.Total total) {
                DayIndex index = index(total.filter(), total.days());
                requireKept(index, total.days(), "minTimes or minAmount");
                TotalSets.Opened opened = totals.open(index, total);
                warnings.addAll(opened.warnings());
                return opened.users();
            }
            if (set instanceof Expression.FirstSeen first) {
                return firstSeen(first);
            }
            if (set instanceof Expression.Listed listed) {
                return listed(listed.users());
            }
            if (set instanceof Expression.Computed computed) {
                return asked.contains(set) || unknown(app, set).isEmpty()
                        ? audiences.open(app, computed.kind(), computed.terms())
                        : segment -> Bits.empty();
            }
            if (set instanceof Expression.WithTrait trait) {
                return traits.having(app, trait.name(), trait.values());
            }
            if (set instanceof Named named) {
                return union(bitmapsOf(app, named, asked.contains(named)));
            }
            IntFunction<Bits> active = reader(new Ever(EventFilter.ANY, Days.ALL.last()));
            IntFunction<Bits> others = union(namedSets.known(app));
            IntFunction<Bits> described = traits.holders(app);
            return segment -> active.apply(segment).or(others.apply(segment)).or(described.apply(segment));
        }

        private IntFunction<Bits> often(Expression.Often often) {
            DayIndex index = index(often.filter(), often.days());
            requireKept(index, often.days(), "inAnyDays");
            return segment -> {
                SlidingTally tally = new SlidingTally(often.width(), often.minDays());
                LocalDate[] previous = {often.days().first().minusDays(1)};
                dayReader.days(index, segment, often.days(), (day, users) -> {
                    long skipped = ChronoUnit.DAYS.between(previous[0], day) - 1;
                    for (long n = Math.min(skipped, often.width()); n > 0; n--) {
                        tally.add(Bits.empty());
                    }
                    tally.add(users);
                    previous[0] = day;
                });
                return tally.enough();
            };
        }

        private IntFunction<Bits> firstSeen(Expression.FirstSeen first) {
            DayIndex tagged = index(first.filter(), first.days());
            requireKept(tagged, first.days(), "firstSeen with a tag");
            DayIndex any = index(new EventFilter(first.filter().events(), Set.of()), Days.ALL);
            var touch = new FirstTouch(dayReader, joint, any, List.of(SelectedEvents.of(tagged)), true);
            return segment -> {
                Union users = new Union();
                touch.periods(segment, List.of(first.days()), (groups, period) -> users.add(groups.get(0)));
                return users.bits();
            };
        }

        /** A range with no first day cannot be read day by day once some have expired. */
        private void requireKept(DayIndex index, Days days, String what) {
            if (days.first().isBefore(index.firstKept())) {
                throw new Gone(
                        "%s needs each day of its range, but keepDays has deleted those before %s; give from or lastDays"
                                .formatted(what, index.firstKept()));
            }
        }

        private IntFunction<Bits> listed(List<UserId> users) {
            Map<UserId, UserId> merged = links.usersOf(app, users);
            Map<Integer, Union> found = new HashMap<>();
            List<UserId> meant =
                    users.stream().map(user -> merged.getOrDefault(user, user)).toList();
            for (Position user : persons.find(app, meant).values()) {
                found.computeIfAbsent(user.segment(), key -> new Union()).add(user.offset());
            }
            Map<Integer, Bits> bySegment = new HashMap<>();
            found.forEach((segment, offsets) -> bySegment.put(segment, offsets.bits()));
            IntFunction<Bits> listed = segment -> bySegment.getOrDefault(segment, Bits.empty());
            if (mayHoldUnknown) {
                return listed;
            }
            // Every direct id has a position, whether or not the app has met it.
            IntFunction<Bits> known = reader(new Expression.Known());
            return segment ->
                    bySegment.containsKey(segment) ? listed.apply(segment).and(known.apply(segment)) : Bits.empty();
        }

        private IntFunction<Bits> union(List<Bitmap> all) {
            return segment -> all.isEmpty() ? Bits.empty() : bitmaps.union(app, all, segment);
        }

        private DayIndex index(EventFilter filter, Days days) {
            return made.computeIfAbsent(List.of(filter, days), key -> {
                DayIndex index = indexes.askedOfAnyNames(app, filter, days);
                indexedDays += index.bySegment().values().stream()
                        .mapToInt(SegmentDays::size)
                        .max()
                        .orElse(0);
                if (indexedDays > limits.rangeDays()) {
                    throw new BadInput("The events and tags of the expression have over %d days of data between them;"
                                    .formatted(limits.rangeDays())
                            + " name fewer of them, or shorter ranges");
                }
                return index;
            });
        }
    }
}
