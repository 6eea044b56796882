package io.rollcall.feature.structures.filters;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.Definitions;
import io.rollcall.feature.structures.Kind;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.errors.NotFound;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An app's Bloom filters. Every method blocks. */
@Singleton
record Filters(Definitions definitions, Batches batches, FillLevels levels, Limits limits) {
    private static final Kind<Shape> KIND = new Kind<>("filter", Shape.class);

    record Filter(String name, long capacity, double errorRate, int hashes, long bits, long bytes) {
        static Filter of(Definition<Shape> filter) {
            Shape shape = filter.spec();
            return new Filter(
                    filter.name(),
                    shape.capacity(),
                    shape.errorRate(),
                    shape.hashes(),
                    shape.bytes() * Byte.SIZE,
                    shape.bytes());
        }
    }

    record Filling(@JsonUnwrapped Filter filter, long estimatedItems, double presentErrorRate, List<String> warnings) {}

    /** What every answer of a filter that is over its capacity adds. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Overfull(
            @Nullable Double presentErrorRate, @Nullable List<String> warnings) {
        static Overfull of(FillLevels.Level level) {
            return level.overfull() ? new Overfull(level.errorRate(), level.warnings()) : new Overfull(null, null);
        }
    }

    record Added(int accepted, @JsonUnwrapped Overfull overfull) {}

    @SuppressWarnings("ArrayRecordComponent") // It is only written out, and may have 100,000 entries.
    record Checked(boolean[] present, @JsonUnwrapped Overfull overfull) {}

    Defined<Filter> define(String app, String name, long capacity, double errorRate) {
        Shape wanted = Shape.of(capacity, errorRate, limits.filter().asLongValue());
        return definitions
                .define(app, KIND, name, before -> {
                    Shape shape = before.orElse(wanted);
                    if (shape.capacity() != capacity || Double.compare(shape.errorRate(), errorRate) != 0) {
                        throw new Conflict(("filter %s has capacity %d and errorRate %s, and cannot be resized;"
                                        + " fill one under another name, and replace this one with it")
                                .formatted(quote(name), shape.capacity(), shape.errorRate()));
                    }
                    return shape;
                })
                .map(Filter::of);
    }

    List<Filter> list(String app) {
        return definitions.all(app, KIND).stream().map(Filter::of).toList();
    }

    Filling describe(String app, String name) {
        Definition<Shape> filter = definitions.get(app, KIND, name);
        FillLevels.Level level = levels.whole(filter);
        return new Filling(Filter.of(filter), level.items(), level.errorRate(), level.warnings());
    }

    void delete(String app, String name) {
        Optional<Definition<Shape>> filter = definitions.all(app, KIND).stream()
                .filter(each -> each.name().equals(name))
                .findAny();
        definitions.delete(app, KIND, name);
        filter.ifPresent(levels::forget);
    }

    Filter replace(String app, String name, String successor) {
        if (name.equals(successor)) {
            throw new BadInput(
                    "with is %s, the filter itself; name the one that takes its place".formatted(quote(name)));
        }
        Definition<Shape> replaced = definitions.get(app, KIND, name);
        Filter filter = Filter.of(definitions.replace(app, KIND, name, successor, shape -> shape.leaving(successor)));
        levels.forget(replaced);
        return filter;
    }

    Added add(String app, String name, List<String> items) {
        return using(app, name, filter -> {
            batches.add(filter, items);
            return new Added(items.size(), Overfull.of(levels.after(filter, items.size())));
        });
    }

    Checked check(String app, String name, List<String> items) {
        return using(
                app, name, filter -> new Checked(batches.check(filter, items), Overfull.of(levels.after(filter, 0))));
    }

    /** If the filter is replaced during a request, the request starts again on its successor. */
    private <T> T using(String app, String name, Function<Definition<Shape>, T> request) {
        Definition<Shape> filter = definitions.get(app, KIND, name);
        try {
            return request.apply(filter);
        } catch (NotFound e) {
            return request.apply(definitions.get(app, KIND, name));
        }
    }
}
