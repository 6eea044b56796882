package io.rollcall.feature.analysis.sets;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.feature.analysis.MemberLists;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.collections4.ListUtils;
import org.jboss.resteasy.reactive.RestResponse;

/** Counts and lists the users of set expressions. Every method blocks. */
@Singleton
record SetQueries(
        QueryPlanner plans,
        Bitmaps bitmaps,
        SegmentExecutor executor,
        Dictionary dictionary,
        MemberLists lists,
        Exactness exactness) {
    SetSize count(App app, Expression expression) {
        Exactness.Watch watch = exactness.watch(app);
        try (QueryPlan plan = plans.plan(app, expression)) {
            IntFunction<long[]> count =
                    segment -> new long[] {plan.apply(segment).count()};
            long[] sum = plan.basis()
                    .map(basis -> executor.sum(basis.asked(), basis.indexes(), 1, count))
                    .orElseGet(() -> executor.sum(bitmaps.segments(app), 1, count));
            return new SetSize(
                    sum[0],
                    plan.warnings().isEmpty() && watch.exact(),
                    ListUtils.union(plans.warnings(app, expression), plan.warnings()));
        }
    }

    Members members(App app, Expression expression, PageCursor start, int limit) {
        Exactness.Watch watch = exactness.watch(app);
        List<String> page = new ArrayList<>();
        try (QueryPlan plan = plans.plan(app, expression)) {
            for (int segment : bitmaps.segments(app)) {
                if (segment < start.segment()) {
                    continue;
                }
                int from = segment == start.segment() ? start.offset() : 0;
                int room = limit - page.size();
                // One more than fits, so that the last page can say that it is the last.
                int[] offsets = executor.inTurn(() -> plan.apply(segment)).stream()
                        .dropWhile(offset -> offset < from)
                        .limit(room + 1L)
                        .toArray();
                dictionary
                        .identify(app, segment, Arrays.copyOf(offsets, Math.min(room, offsets.length)))
                        .forEach(user -> page.add(user.text()));
                if (offsets.length > room) {
                    return new Members(
                            page,
                            new PageCursor(segment, offsets[room]).text(),
                            plan.warnings().isEmpty() && watch.exact());
                }
            }
            return new Members(page, null, plan.warnings().isEmpty() && watch.exact());
        }
    }

    RestResponse<StreamingOutput> download(RoutingContext context, String name, App app, Expression expression) {
        boolean exact = exactness.exact(app);
        QueryPlan plan = plans.plan(app, expression);
        return lists.download(context, name, app, plan, exact && plan.warnings().isEmpty());
    }
}
