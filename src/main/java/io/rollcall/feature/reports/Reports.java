package io.rollcall.feature.reports;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.http.body.StrictJson;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An app's reports. Only the dashboard knows what one means, so each is kept as it was sent. Every method blocks. */
@Singleton
record Reports(RedisCalls calls, StrictJson json) implements Erasable {
    private static final int MAX_REPORTS = 200;
    private static final int MAX_NAME_BYTES = 128;
    private static final int MAX_BYTES = 16_384;

    Defined<ObjectNode> save(App app, String name, ObjectNode view) {
        Text.bounded("the report's name", name, MAX_NAME_BYTES);
        String report = Text.bounded("the report", view.put("name", name).toString(), MAX_BYTES);
        if (calls.await(call(Command.HLEN, app)).toInteger() >= MAX_REPORTS
                && !calls.await(call(Command.HEXISTS, app).arg(name)).toBoolean()) {
            throw new Conflict("an app has at most %d reports; delete one to make room for %s"
                    .formatted(MAX_REPORTS, quote(name)));
        }
        return new Defined<>(view, change(call(Command.HSET, app).arg(name).arg(report)));
    }

    ObjectNode get(App app, String name) {
        Response saved = calls.await(call(Command.HGET, app).arg(name));
        if (saved == null) {
            throw unknown(name);
        }
        return parse(saved);
    }

    /** By name. */
    List<ObjectNode> all(App app) {
        return calls.await(call(Command.HVALS, app).bulk()).stream()
                .map(this::parse)
                .sorted(Comparator.comparing(report -> report.path("name").asText()))
                .toList();
    }

    void delete(App app, String name) {
        if (!change(call(Command.HDEL, app).arg(name))) {
            throw unknown(name);
        }
    }

    @Override
    public boolean goesByText() {
        return true;
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        return Map.of("reports", about(app, user));
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        about(app, user).forEach(name -> change(call(Command.HDEL, app).arg(name)));
    }

    /** The names of the reports whose {@code user} is this one, as a member or in their {@code query}. */
    private List<String> about(App app, UserId user) {
        return all(app).stream()
                .filter(report -> Stream.concat(report.findValuesAsText("user").stream(), usersInQuery(report))
                        .anyMatch(id -> isIdOf(user, id)))
                .map(report -> report.path("name").asText())
                .toList();
    }

    private static Stream<String> usersInQuery(JsonNode report) {
        try {
            return new QueryStringDecoder(report.path("query").asText(), false)
                    .parameters().getOrDefault("user", List.of()).stream();
        } catch (IllegalArgumentException noQuery) {
            return Stream.empty();
        }
    }

    private static boolean isIdOf(UserId user, String text) {
        try {
            return UserId.parse(text).equals(user);
        } catch (BadInput noId) {
            return false;
        }
    }

    private boolean change(Call call) {
        return calls.awaitDurably(call.irreplaceable()).toBoolean();
    }

    private ObjectNode parse(Response saved) {
        return json.parse(saved.toString(), ObjectNode.class);
    }

    private static Call call(Command command, App app) {
        return Call.of(command, app.key(Partitions.HOME, "reports"));
    }

    private static NotFound unknown(String name) {
        return new NotFound("there is no report %s; GET reports lists them".formatted(quote(name)));
    }
}
