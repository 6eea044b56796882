package io.rollcall.feature.analysis;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.TableWriter;
import io.rollcall.platform.http.WholeAnswer;
import io.rollcall.platform.ids.IdScan;
import io.rollcall.platform.ids.UserId;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestResponse;

/** Sends all the users of a set as CSV. They are read as the rows are written, a segment at a time. */
@Singleton
public record MemberLists(Bitmaps bitmaps, SegmentExecutor executor, IdScan ids) {
    private record UserTable(Stream<UserId> users) implements Table {
        @Override
        public List<String> header() {
            return List.of("user");
        }

        @Override
        public Stream<? extends List<?>> rows() {
            return users.map(user -> List.of(user.text()));
        }
    }

    /** {@code members} gives the users of any segment. Blocks. */
    public RestResponse<StreamingOutput> download(
            RoutingContext context, String name, App app, IntFunction<Bits> members, boolean exact) {
        Stream<UserId> users = bitmaps.segments(app).stream().mapMulti((segment, found) -> {
            BitSet offsets = new BitSet();
            executor.inTurn(() -> members.apply(segment)).stream().forEach(offsets::set);
            ids.identify(app, segment, offsets, found);
        });
        StreamingOutput file =
                WholeAnswer.orBrokenConnection(context, out -> TableWriter.write(new UserTable(users), out));
        return RestResponse.ResponseBuilder.ok(file, Table.CSV + ";charset=UTF-8")
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"%s.csv\"".formatted(App.escape(name)))
                .header("Rollcall-Exact", exact)
                .build();
    }
}
