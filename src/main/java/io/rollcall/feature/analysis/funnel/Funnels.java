package io.rollcall.feature.analysis.funnel;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.StepChain;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Counts funnels, as sums over segments. */
@Singleton
final class Funnels {
    private static final int MAX_GROUPS = 1000;

    /** The sets of a whole segment that one reading may hold: 24 MiB. Further groups wait for another reading. */
    private static final int MAX_SETS = 192;

    private final DayIndexes indexes;
    private final JointReader joint;
    private final TagValues tagValues;
    private final Bitmaps bitmaps;
    private final SegmentExecutor executor;
    private final Exactness exactness;
    private final Clock clock;

    Funnels(
            DayIndexes indexes,
            JointReader joint,
            TagValues tagValues,
            Bitmaps bitmaps,
            SegmentExecutor executor,
            Exactness exactness,
            Clock clock) {
        this.indexes = indexes;
        this.joint = joint;
        this.tagValues = tagValues;
        this.bitmaps = bitmaps;
        this.executor = executor;
        this.exactness = exactness;
        this.clock = clock;
    }

    /** Blocks. */
    Funnel count(App app, FunnelRule rule, Audience audience, @Nullable String by) {
        boolean exact = exactness.exact(app);
        Map<EventFilter, SelectedEvents> distinct = new HashMap<>();
        List<SelectedEvents> steps = rule.steps().stream()
                .map(step ->
                        distinct.computeIfAbsent(step, key -> SelectedEvents.of(indexes.asked(app, key, rule.days()))))
                .toList();
        Map<String, Funnel.Group> groups = by == null ? null : split(app, rule, steps, audience, by);
        return new Funnel(
                groups(rule, steps, audience).get(0).steps(),
                groups,
                rule.starts().first(),
                rule.starts().last(),
                app.calendar().zone().getId(),
                steps.get(0).index().partial(app.today(clock)).test(rule.days()),
                exact && exactness.exact(app));
    }

    private Map<String, Funnel.Group> split(
            App app, FunnelRule rule, List<SelectedEvents> steps, Audience audience, String by) {
        EventFilter first = rule.steps().get(0);
        List<Split.Label> values = tagValues.of(app, first, by);
        if (values.size() > MAX_GROUPS) {
            throw new BadInput(
                    "%s has %d values, and a funnel is split into at most %d; choose some with the first step's tag"
                            .formatted(quote(by), values.size(), MAX_GROUPS));
        }
        DayIndex index = indexes.asked(app, first, rule.days(), Set.of(by));
        int atOnce =
                MAX_SETS / (1 + StepChain.weight(steps.size(), rule.starts().length()));
        Map<String, Funnel.Group> groups = new LinkedHashMap<>();
        for (List<Split.Label> some : ListUtils.partition(values, Math.max(1, atOnce))) {
            List<SelectedEvents> own = new ArrayList<>(steps);
            own.set(0, new SelectedEvents(index, new Split(List.of(some))));
            Iterator<Funnel.Group> counted = groups(rule, own, audience).iterator();
            some.forEach(value -> groups.put(value.value(), counted.next()));
        }
        return groups;
    }

    /** The funnel of each group of the first step. */
    private List<Funnel.Group> groups(FunnelRule rule, List<SelectedEvents> steps, Audience audience) {
        Split split = steps.get(0).split();
        List<DayIndex> read = steps.stream().map(SelectedEvents::index).toList();
        IntFunction<long[]> ofSegment = segment -> figures(rule, steps, audience, segment);
        int size = split.groups() * steps.size();
        Object asked = List.of(
                "funnel", rule.starts(), rule.withinDays(), rule.sameDay(), DigestUtils.sha256Hex(split.toString()));
        long[] figures = audience.everyone()
                ? executor.sum(asked, read, size, ofSegment)
                : executor.sum(read.get(0).segments(), size, ofSegment);
        List<Funnel.Reached> all =
                Arrays.stream(figures).mapToObj(Funnel.Reached::new).toList();
        return ListUtils.partition(all, steps.size()).stream()
                .map(Funnel.Group::new)
                .toList();
    }

    private long[] figures(FunnelRule rule, List<SelectedEvents> steps, Audience audience, int segment) {
        UnaryOperator<Bits> narrow = audience.filter(steps.get(0).index().app(), segment, bitmaps);
        List<StepChain> chains = Stream.generate(
                        () -> new StepChain(steps.size(), rule.starts().length(), rule.withinDays(), rule.sameDay()))
                .limit(steps.get(0).split().groups())
                .toList();
        joint.days(steps, segment, rule.days(), (day, users) -> {
            int number = new Days(rule.starts().first(), day).length();
            List<Bits> own =
                    users.stream().map(groups -> groups.get(0)).collect(Collectors.toCollection(ArrayList::new));
            for (int group = 0; group < chains.size(); group++) {
                own.set(0, narrow.apply(users.get(0).get(group)));
                chains.get(group).add(number, own);
            }
        });
        return chains.stream()
                .flatMapToInt(chain -> IntStream.range(0, steps.size()).map(chain::count))
                .asLongStream()
                .toArray();
    }
}
