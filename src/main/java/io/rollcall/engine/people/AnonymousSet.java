package io.rollcall.engine.people;

import io.rollcall.engine.query.ComputedSet;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.IntFunction;

/** The visitors who were ever active, and are not linked. */
@Singleton
record AnonymousSet(Dictionary dictionary, MergeBacklog backlog, Persons persons) implements ComputedSet {
    @Override
    public String kind() {
        return "anonymous";
    }

    @Override
    public Opened open(App app, List<String> terms) {
        IntFunction<Bits> active = persons.everActive(app);
        return segment -> {
            Bits visitors = Bits.fromRedis(dictionary.anonymous(app, segment));
            return visitors.isEmpty()
                    ? visitors
                    : visitors.minus(backlog.merged(app, segment)).and(active.apply(segment));
        };
    }
}
