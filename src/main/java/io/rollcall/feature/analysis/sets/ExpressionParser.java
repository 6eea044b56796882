package io.rollcall.feature.analysis.sets;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.feature.analysis.sets.Expression.Combined;
import io.rollcall.feature.analysis.sets.Expression.Named;
import io.rollcall.feature.analysis.sets.Expression.Operator;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.ids.UserId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks one request's expression. A message names the place of a mistake, such as {@code $.and[1].active.from}. */
final class ExpressionParser {
    private static final int MAX_LISTED = 10_000;
    private static final int MAX_LISTED_IN_ALL = 100_000;

    /** Each reads all the calendars. */
    private static final int MAX_STREAKS = 8;

    private final RangeParser ranges;
    private final Limits limits;
    private final Function<String, ExpressionBody> audiences;

    /** The audiences that are being read, each inside the one before it. */
    private final List<String> inside = new ArrayList<>();

    private final Set<Expression> streaks = new HashSet<>();

    private EventFilter fallback = EventFilter.ANY;
    private int nodes;
    private int listed;

    ExpressionParser(RangeParser ranges, Limits limits, Function<String, ExpressionBody> audiences) {
        this.ranges = ranges;
        this.limits = limits;
        this.audiences = audiences;
    }

    Expression parse(QueryRequest request, ExpressionBody body) {
        fallback = EventFilter.parse(request.event(), request.tag());
        Expression whole = node(body, "$", 1);
        String flag = request.flag();
        String audience = request.audience();
        String exclude = request.exclude();
        if (flag != null) {
            whole = new Combined(Operator.AND, List.of(named("flag", flag), whole));
        }
        for (var trait :
                new Audience.Names(null, null, null, request.trait()).traits().entrySet()) {
            whole = new Combined(
                    Operator.AND, List.of(new Expression.WithTrait(trait.getKey(), trait.getValue()), whole));
        }
        if (audience != null) {
            whole = new Combined(Operator.AND, List.of(parseAudience(audience), whole));
        }
        return exclude == null ? whole : new Combined(Operator.MINUS, List.of(whole, parseAudience(exclude)));
    }

    Expression parseAudience(String name) {
        return audience(name, 1);
    }

    private Expression audience(String name, int level) {
        if (inside.contains(name)) {
            throw new BadInput("audience %s would be made of itself, in the cycle %s -> %1$s; take one of them out"
                    .formatted(
                            quote(name),
                            inside.subList(inside.indexOf(name), inside.size()).stream()
                                    .map(Refusal::quote)
                                    .collect(Collectors.joining(" -> "))));
        }
        inside.add(name);
        Expression users = node(audiences.apply(name), inside.size() == 1 && level == 1 ? "$" : quote(name), level);
        inside.remove(name);
        return new Expression.Saved(users);
    }

    private Expression node(ExpressionBody body, String path, int level) {
        if (++nodes > limits.expressionNodes() || level > limits.expressionLevels()) {
            throw new BadInput(
                    "The expression is too large; use at most %d nodes, in at most %d levels, with those of the audiences that it names"
                            .formatted(limits.expressionNodes(), limits.expressionLevels()));
        }
        ExpressionBody.Active active = body.active();
        ExpressionBody.Arm arm = body.arm();
        ExpressionBody.FirstSeen firstSeen = body.firstSeen();
        ExpressionBody.Streak streak = body.streak();
        List<String> users = body.users();
        ExpressionBody not = body.not();
        List<Expression> given = Stream.of(
                        active == null ? null : active(active, path + ".active"),
                        body.flag() == null ? null : named("flag", name(body.flag(), path + ".flag")),
                        body.trait() == null || body.trait().isEmpty() ? null : traits(body.trait(), path + ".trait"),
                        body.field() == null ? null : field(body.field(), path + ".field"),
                        body.online() == null ? null : online(body.online(), path + ".online"),
                        body.anonymous() == null ? null : anonymous(body.anonymous(), path + ".anonymous"),
                        body.list() == null ? null : named("list", name(body.list(), path + ".list")),
                        arm == null ? null : arm(arm, path + ".arm"),
                        firstSeen == null ? null : ranges.firstSeen(firstSeen, path + ".firstSeen"),
                        streak == null ? null : streak(streak, path + ".streak"),
                        users == null || users.isEmpty() ? null : listed(users, path + ".users"),
                        body.audience() == null ? null : audience(name(body.audience(), path + ".audience"), level + 1),
                        combined(Operator.AND, body.and(), path + ".and", level),
                        combined(Operator.OR, body.or(), path + ".or", level),
                        combined(Operator.XOR, body.xor(), path + ".xor", level),
                        combined(Operator.MINUS, body.minus(), path + ".minus", level),
                        not == null ? null : complement(node(not, path + ".not", level + 1)))
                .filter(Objects::nonNull)
                .toList();
        // Erasure can empty a list of users. Beside another set, an empty one was just not set.
        if (given.isEmpty() && users != null) {
            return listed(users, path + ".users");
        }
        if (given.size() != 1) {
            throw new BadInput(
                    "%s names %d sets (an empty list is none); give it exactly one of".formatted(path, given.size())
                            + " active, flag, trait, field, online, anonymous, list, arm, firstSeen, streak, users, audience, and, or, xor, minus or not");
        }
        return given.get(0);
    }

    private @Nullable Expression combined(
            Operator operator, @Nullable List<ExpressionBody> bodies, String path, int level) {
        // Generated clients send an empty list for each one that was not set.
        if (bodies == null || bodies.isEmpty()) {
            return null;
        }
        if (operator == Operator.MINUS && bodies.size() != 2) {
            throw new BadInput("%s holds %d sets; give it two".formatted(path, bodies.size()));
        }
        List<Expression> operands = new ArrayList<>();
        for (ExpressionBody body : bodies) {
            operands.add(node(body, path + "[" + operands.size() + "]", level + 1));
        }
        return new Combined(operator, operands);
    }

    /** The URL's event and tag fill in for absent ones, but an audience means the same wherever it is used. */
    private Expression active(ExpressionBody.Active body, String path) {
        EventFilter own = EventFilters.parse(body.event(), body.tag());
        EventFilter filled = new EventFilter(
                own.events().isEmpty() ? fallback.events() : own.events(),
                own.tags().isEmpty() ? fallback.tags() : own.tags());
        return ranges.active(body, inside.isEmpty() ? filled : own, path);
    }

    private Expression streak(ExpressionBody.Streak body, String path) {
        Expression streak = ranges.streak(body, path);
        streaks.add(streak);
        if (streaks.size() > MAX_STREAKS) {
            throw new BadInput(
                    "%s is one streak too many; use at most %d different ones, with those of the audiences that the expression names"
                            .formatted(path, MAX_STREAKS));
        }
        return streak;
    }

    private Expression listed(List<String> users, String path) {
        listed += users.size();
        if (users.size() > MAX_LISTED || listed > MAX_LISTED_IN_ALL) {
            throw new BadInput("%s has %d ids, and the most is %d in one list and %d in all; keep more in a flag"
                    .formatted(path, users.size(), MAX_LISTED, MAX_LISTED_IN_ALL));
        }
        try {
            return new Expression.Listed(users.stream().map(UserId::parse).toList());
        } catch (BadInput e) {
            throw new BadInput("%s: %s".formatted(path, e.detail()));
        }
    }

    private static Expression traits(Map<String, JsonNode> traits, String path) {
        List<Expression> all = new ArrayList<>();
        traits.forEach((name, given) -> {
            List<JsonNode> values = given.isArray() ? given.valueStream().toList() : List.of(given);
            if (values.isEmpty() || values.stream().anyMatch(value -> value.isNull() || value.isContainerNode())) {
                throw new BadInput(
                        "%s has no value for %s; give one, or an array of them".formatted(path, quote(name)));
            }
            all.add(new Expression.WithTrait(
                    name, values.stream().map(JsonNode::asText).toList()));
        });
        if (all.size() > TraitCodes.MAX_TRAITS) {
            throw new BadInput(
                    "%s names %d traits, and an app has at most %d".formatted(path, all.size(), TraitCodes.MAX_TRAITS));
        }
        return new Combined(Operator.AND, all);
    }

    /** A field is 0 for everyone until it is set, so a range with 0 also holds the known users who have no other value. */
    private static Expression field(ExpressionBody.Field field, String path) {
        String name = name(field.name(), path + ".name");
        long min = Objects.requireNonNullElse(field.min(), Long.MIN_VALUE);
        long max = Objects.requireNonNullElse(field.max(), Long.MAX_VALUE);
        if (min > max) {
            throw new BadInput("%s has min %d above max %d; swap them".formatted(path, min, max));
        }
        Expression within = nonZero(name, min, max);
        return min > 0 || max < 0
                ? within
                : new Combined(Operator.OR, List.of(within, complement(nonZero(name, Long.MIN_VALUE, Long.MAX_VALUE))));
    }

    private static Expression nonZero(String field, long min, long max) {
        return new Expression.Computed("field", List.of(field, Long.toString(min), Long.toString(max)));
    }

    private static Expression online(boolean online, String path) {
        if (!online) {
            throw new BadInput("%s is false; for the users who are offline, write".formatted(path)
                    + " {\"not\": {\"online\": true}}");
        }
        return named("online");
    }

    private static Expression anonymous(boolean anonymous, String path) {
        if (!anonymous) {
            throw new BadInput("%s is false; for the users who have logged in, write".formatted(path)
                    + " {\"not\": {\"anonymous\": true}}");
        }
        return new Expression.Computed("anonymous", List.of());
    }

    private static Expression arm(ExpressionBody.Arm arm, String path) {
        return named("arm", name(arm.experiment(), path + ".experiment"), name(arm.name(), path + ".name"));
    }

    private static Expression complement(Expression set) {
        return new Combined(Operator.MINUS, List.of(new Expression.Known(), set));
    }

    private static Expression named(String kind, String... names) {
        return new Named(kind, List.of(names));
    }

    private static String name(@Nullable String name, String path) {
        if (name == null || name.isEmpty()) {
            throw new BadInput("%s is missing or empty; give a name".formatted(path));
        }
        return name;
    }
}
