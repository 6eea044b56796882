package io.rollcall.engine.ingest;

import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.kept.KeptWrite;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.rows.Block;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Assignments;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.time.DayNumbers;
import java.util.List;
import java.util.function.Consumer;

/**
 * One step of {@code engine/ingest/record.lua}.
 *
 * @param cost about the microseconds that it takes Redis
 */
record Step(int partition, int cost, Consumer<Call> arguments) {
    private static final int COST_OF_ID = 8;
    private static final int COST_OF_SLICE = 15;
    private static final int COST_OF_LINK = 15;

    static Step ids(App app, Assignments.Lookup lookup) {
        return new Step(lookup.partition(), COST_OF_ID * lookup.ids().size(), call -> {
            call.arg("ids")
                    .arg(app.prefix(lookup.partition()))
                    .arg(1L + lookup.ids().size())
                    .arg(lookup.home());
            lookup.ids().forEach(id -> call.arg(id.token()));
        });
    }

    static Step names(App app, List<String> names) {
        return new Step(
                Partitions.HOME,
                2 * names.size(),
                call -> call.arg("names")
                        .arg(app.prefix(Partitions.HOME))
                        .arg(names.size())
                        .args(names));
    }

    static Step kept(KeptWrite write) {
        SliceId slice = write.slice();
        return new Step(
                slice.partition(),
                write.cost(),
                call -> write.appendTo(call.arg("kept")
                        .arg(slice.app().prefix(slice.partition()))
                        .arg(2L + KeptWrite.ARGUMENTS)
                        .arg(DayNumbers.of(slice.day()))
                        .arg(slice.segment())));
    }

    static Step links(App app, List<IdLink> links) {
        return new Step(Partitions.HOME, COST_OF_LINK * links.size(), call -> {
            call.arg("links").arg(app.prefix(Partitions.HOME)).arg(3L + 2L * links.size());
            Links.appendTo(call, app, "", links);
        });
    }

    static Step rows(SliceId slice, Block block) {
        int[] users = block.users().toArray();
        return new Step(slice.partition(), COST_OF_SLICE + users.length, call -> {
            call.arg("rows")
                    .arg(slice.app().prefix(slice.partition()))
                    .arg(6L + users.length)
                    .arg(DayNumbers.of(slice.day()))
                    .arg(slice.segment())
                    .arg(block.onlyKey())
                    .arg(DayWrites.tailField(block))
                    .arg(block.content())
                    .arg(users[users.length - 1]);
            for (int offset : users) {
                call.arg(offset);
            }
        });
    }
}
