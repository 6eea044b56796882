package io.rollcall.engine.traits;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Names;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.SetUtils;

/** The names of an app's traits, and the codes of their values. {@code codes.lua} has the keys. Every method blocks. */
@Singleton
public record TraitCodes(RedisCalls calls, StoreVersion version) {
    public static final int MAX_TRAITS = 100;
    public static final int MAX_VALUES = 5000;
    private static final Script CODES = Script.irreplaceable("engine/traits/codes.lua");
    private static final Script RETIRE = Script.irreplaceable("engine/traits/retire.lua");
    private static final int VALUES_AT_ONCE = 256;

    /** In the order of their names. */
    public List<Trait> all(App app) {
        SortedMap<String, Trait> traits = new TreeMap<>();
        calls.scanHash(key(app), (name, id) -> traits.put(name, new Trait(app, name, id)));
        return List.copyOf(traits.values());
    }

    public Optional<Trait> find(App app, String name) {
        String composed = Names.composed(name);
        return Optional.ofNullable(calls.await(Call.of(Command.HGET, key(app)).arg(composed)))
                .map(id -> new Trait(app, composed, id.toString()));
    }

    public Trait get(App app, String name) {
        return find(app, name).orElseThrow(() -> unknown(app, name));
    }

    /** A trait's values, by their codes. */
    public Map<Integer, String> values(Trait trait) {
        Map<Integer, String> values = new HashMap<>();
        calls.scanHash(trait.valuesKey(), (field, value) -> {
            if (field.startsWith(":")) {
                values.put(Integer.parseInt(field.substring(1)), value);
            }
        });
        return values;
    }

    public Optional<String> value(Trait.Code code) {
        return Optional.ofNullable(calls.await(
                        Call.of(Command.HGET, code.trait().valuesKey()).arg(":" + code.number())))
                .map(Response::toString);
    }

    /** The codes of those of some values that a trait has. One that was erased with its last user has 0. */
    public Map<String, Integer> known(Trait trait, Collection<String> values) {
        Map<String, Integer> known = new HashMap<>();
        for (List<String> some : ListUtils.partition(List.copyOf(values), VALUES_AT_ONCE)) {
            Call call = Call.of(Command.HMGET, trait.valuesKey());
            some.stream()
                    .map(Names::composed)
                    .forEach(value -> call.arg("=" + value).arg("-" + digest(value)));
            Response found = calls.await(call);
            for (int i = 0; i < some.size(); i++) {
                Response code = found.get(2 * i);
                if (code != null || found.get(2 * i + 1) != null) {
                    known.put(some.get(i), code == null ? 0 : code.toInteger());
                }
            }
        }
        return known;
    }

    /** Says why there is no room for some values of traits, by the traits' names, if there is none. */
    public Optional<String> objection(App app, Map<String, ? extends Collection<String>> values) {
        Map<String, Trait> traits = all(app).stream().collect(Collectors.toMap(Trait::name, trait -> trait));
        if (SetUtils.union(traits.keySet(), values.keySet()).size() > MAX_TRAITS) {
            return Optional.of("an app has at most %d traits; delete some to make room for %s"
                    .formatted(
                            MAX_TRAITS,
                            Ask.listed(List.copyOf(SetUtils.difference(values.keySet(), traits.keySet())))));
        }
        for (var wanted : values.entrySet()) {
            Trait trait = traits.get(wanted.getKey());
            Response held = trait == null
                    ? null
                    : calls.await(Call.of(Command.HGET, trait.valuesKey()).arg("count"));
            long count = wanted.getValue().size() + (held == null ? 0 : held.toLong());
            if (trait != null && count > MAX_VALUES) {
                count -= known(trait, wanted.getValue()).values().stream()
                        .filter(code -> code > 0)
                        .count();
            }
            if (count > MAX_VALUES) {
                return Optional.of(noRoom(wanted.getKey()));
            }
        }
        return Optional.empty();
    }

    /** The codes of some values, made where they are new and there is room. They are on a replica before they are used. */
    public Map<String, Trait.Code> admit(App app, String name, Collection<String> values) {
        version.require();
        Map<String, Trait.Code> codes = new HashMap<>();
        for (List<String> some : ListUtils.partition(List.copyOf(values), VALUES_AT_ONCE)) {
            Call call = CODES.on(Partitions.HOME)
                    .arg(app.prefix(Partitions.HOME))
                    .arg(name)
                    .arg(Stamps.random())
                    .arg(MAX_TRAITS)
                    .arg(MAX_VALUES);
            some.forEach(value -> call.arg(value).arg(digest(value)));
            Response reply = calls.awaitDurably(call);
            for (int i = 0; reply != null && i < some.size(); i++) {
                Response code = reply.get(i + 1);
                if (code != null) {
                    codes.put(
                            some.get(i),
                            new Trait.Code(new Trait(app, name, reply.get(0).toString()), code.toInteger()));
                }
            }
        }
        return codes;
    }

    /**
     * Brings back those of some admitted values that an erasure has retired meanwhile, since nobody had them yet. A writer
     * calls it afterwards. It is false if the codes no longer hold, as when their trait was deleted.
     */
    public boolean confirm(Map<String, Trait.Code> codes) {
        Trait trait = codes.values().stream().map(Trait.Code::trait).findAny().orElse(null);
        if (trait == null) {
            return true;
        }
        Map<String, Integer> now = known(trait, codes.keySet());
        return now.size() == codes.size()
                && (codes.entrySet().stream()
                                .allMatch(code -> code.getValue().number() == now.getOrDefault(code.getKey(), 0))
                        || admit(trait.app(), trait.name(), codes.keySet()).equals(codes));
    }

    /** Forgets the values that nobody has, since they may be personal. One who was given one meanwhile keeps it. */
    void retire(Trait trait, UnaryOperator<Set<Integer>> unusedAmong) {
        Map<Integer, String> values = values(trait);
        values.keySet().retainAll(unusedAmong.apply(values.keySet()));
        values.forEach((code, value) -> retire(new Trait.Code(trait, code), value, false));
        values.keySet().removeAll(unusedAmong.apply(values.keySet()));
        values.forEach((code, value) -> retire(new Trait.Code(trait, code), value, true));
    }

    void delete(Trait trait) {
        calls.awaitAll(List.of(
                Call.of(Command.UNLINK, trait.valuesKey()).irreplaceable(),
                Call.of(Command.HDEL, key(trait.app())).arg(trait.name()).irreplaceable()));
    }

    public static String noRoom(String name) {
        return ("trait %s has no room for more values: an app has at most %d traits, of %d values each;"
                        + " keep ids and addresses out of traits, or delete one")
                .formatted(quote(name), MAX_TRAITS, MAX_VALUES);
    }

    static NotFound unknown(App app, String trait) {
        return new NotFound("app %s has no trait %s; GET /v1/apps/%s/traits lists its traits"
                .formatted(quote(app.name()), quote(trait), app.name()));
    }

    private void retire(Trait.Code code, String value, boolean back) {
        calls.await(RETIRE.on(Partitions.HOME)
                .arg(code.trait().valuesKey())
                .arg(value)
                .arg(code.number())
                .arg(digest(value))
                .arg(back ? 1 : 0));
    }

    private static String digest(String value) {
        return DigestUtils.sha256Hex(value).substring(0, 8);
    }

    private static String key(App app) {
        return app.key(Partitions.HOME, "traits");
    }
}
