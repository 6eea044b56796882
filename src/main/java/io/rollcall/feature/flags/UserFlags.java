package io.rollcall.feature.flags;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One user's flags. They share the user's partition, so one script reads or changes any number of them at once. */
@Singleton
record UserFlags(FlagNames names, Dictionary dictionary, RedisCalls calls) implements Erasable {
    private static final Script READ = new Script("feature/flags/read.lua");
    private static final Script CHANGE = Script.irreplaceable("feature/flags/change.lua");
    private static final Script ERASE = Script.irreplaceable("engine/bitmap/erase-members.lua");

    /** A flag is known for a user once it was set or cleared for them. */
    public record State(boolean set, boolean known) {}

    Uni<State> state(App app, UserId user, Flag flag) {
        return read(app, user, flag.bitmaps()).map(held -> {
            boolean set = held.get(0).toBoolean();
            return new State(set, set || held.get(1).toBoolean());
        });
    }

    /** The flags that a user has, by name. */
    Uni<List<Flag>> held(App app, UserId user) {
        return names.all(app)
                .chain(flags -> read(
                                app, user, flags.stream().map(Flag::holders).toList())
                        .map(held -> IntStream.range(0, flags.size())
                                .filter(i -> held.get(i).toBoolean())
                                .mapToObj(flags::get)
                                .toList()));
    }

    /** Sets the flags that map to true and clears the others, and says whether the user gained or lost any. */
    Uni<Boolean> change(App app, UserId user, Map<Flag, Boolean> changes) {
        if (changes.isEmpty()) {
            return Uni.createFrom().item(false);
        }
        return names.admit(app, changes.keySet())
                .chain(() -> dictionary.at(app, user, address -> {
                    Call call = address.call(CHANGE, app);
                    changes.forEach((flag, set) -> call.arg(flag.holders().name())
                            .arg(flag.cleared().name())
                            .arg(set ? 1 : 0));
                    return calls.durably(call).map(changed -> changed.toInteger() > 0);
                }));
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        List<Flag> all = names.all(app).await().indefinitely();
        Response bits = read(
                        app,
                        user,
                        all.stream().flatMap(flag -> flag.bitmaps().stream()).toList())
                .await()
                .indefinitely();
        Map<String, Boolean> known = new TreeMap<>();
        for (int i = 0; i < all.size(); i++) {
            boolean set = bits.get(2 * i).toBoolean();
            if (set || bits.get(2 * i + 1).toBoolean()) {
                known.put(all.get(i).name(), set);
            }
        }
        return Map.of("flags", known);
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return;
        }
        Call call = ERASE.on(position.partition()).arg(app.prefix(position.partition()));
        call.arg(position.segment()).arg(position.offset());
        for (Flag flag : names.all(app).await().indefinitely()) {
            flag.bitmaps().forEach(bitmap -> call.arg(bitmap.name()));
        }
        calls.awaitDurably(call);
    }

    private Uni<Response> read(App app, UserId user, List<Bitmap> bitmaps) {
        return dictionary.at(
                app,
                user,
                address -> calls.send(address.call(READ, app)
                        .args(bitmaps.stream().map(Bitmap::name).toList())));
    }
}
